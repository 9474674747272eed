"""The writers' locks. The system frees one when its process dies, so none is ever stale."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from local_memory.errors import LocalMemoryError

NAME = ".lock"


@contextmanager
def locked(folder: str, wait: float) -> Iterator[None]:
    """Hold the lock of `folder`, which exists, waiting up to `wait` seconds for another writer."""
    from filelock import FileLock, Timeout

    path = os.path.join(folder, NAME)
    if os.path.islink(path):  # a repo may bring one along
        os.unlink(path)
    lock = FileLock(path)
    try:
        lock.acquire(timeout=wait, poll_interval=0.02)
    except Timeout:
        message = f"Another process has been writing in {folder} for over {wait:g} seconds."
        raise LocalMemoryError("locked", message, "Try again when it has finished.") from None
    try:
        yield
    finally:
        # Leave no trace. It is safe while held: a waiter notices that the file it locked is gone.
        if os.name != "nt":
            with suppress(OSError):
                os.unlink(path)
        lock.release()
