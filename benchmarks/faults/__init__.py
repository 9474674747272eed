"""What a crash, a crowd, a full disk and damaged state do to a store. It needs a POSIX system."""
