"""Append-only files of events, which many processes write and any of which may be killed."""

import os
import sys
import time
from collections.abc import Callable, Iterator

from local_memory import folders
from local_memory.journal.event import Event

_PATIENCE = 0.5  # seconds: a hook must not keep its host waiting


class Turn:
    """One process at a time in `folder`. The system frees the lock of one that dies.

    `with` gives whether it was had in time. filelock does the same, but its import alone would take
    a hook several times its whole budget.
    """

    def __init__(self, folder: str, wait: float = _PATIENCE) -> None:
        self._folder, self._wait = folder, wait

    def __enter__(self) -> bool:
        folders.make_private(self._folder)
        self._descriptor = os.open(os.path.join(self._folder, ".lock"), os.O_RDWR | os.O_CREAT, 0o600)
        deadline = time.monotonic() + self._wait
        while not _try_lock(self._descriptor):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.002)
        return True

    def __exit__(self, *error: object) -> None:
        os.close(self._descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def append(path: str, event: Event, *, durable: bool = False) -> None:
    """Add one line in one write. A line that a crash tore is closed first, so it costs only itself."""
    data = event.line()
    with Turn(os.path.dirname(path)) as alone, open(path, "a+b", buffering=0, opener=_private) as file:
        if file.seek(0, os.SEEK_END):
            file.seek(-1, os.SEEK_END)
            if not alone or file.read(1) != b"\n":  # out of turn, the end may change before we write
                data = b"\n" + data
        if file.write(data) != len(data):
            from errno import ENOSPC

            raise OSError(ENOSPC, os.strerror(ENOSPC), path)
        if durable:
            os.fsync(file.fileno())


def read(path: str, on_unread: Callable[[str], None] = lambda note: None) -> list[Event]:
    """The events in one file, in the order of their writing. `on_unread` hears of lines that are none."""
    try:
        with open(path, "rb") as file:
            parsed = [(number, Event.parse(line)) for number, line in enumerate(file, 1) if line.strip()]
    except FileNotFoundError:
        return []
    if unread := [str(number) for number, event in parsed if not event]:
        which = ", ".join(unread[:5]) + (" and more" if unread[5:] else "")
        on_unread(f"Skipped line {which} of {path}: torn, or not in this version's format.")
    return [event for _, event in parsed if event]


def located(path: str, start: int = 0) -> Iterator[tuple[int, Event]]:
    """Each event from the offset `start` on, with the offset of its line."""
    try:
        with open(path, "rb") as file:
            file.seek(start)
            for line in file:
                if event := Event.parse(line):
                    yield start, event
                start += len(line)
    except FileNotFoundError:  # rotated out, or purged, since it was listed
        return


def listed(folder: str) -> list[str]:
    """The names of the event files in `folder`, sorted."""
    try:
        return sorted(name for name in os.listdir(folder) if name.endswith(".jsonl") and name[0] != ".")
    except (FileNotFoundError, NotADirectoryError):
        return []


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
