"""Reading shell commands and their output. Nothing here ever runs one."""
