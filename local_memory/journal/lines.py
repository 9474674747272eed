"""Append-only files of events, which many processes write and any of which may be killed."""

import os
from collections.abc import Callable, Iterator

from local_memory import folders
from local_memory.journal.event import Event
from local_memory.locking import Lock

PATIENCE = 0.5  # seconds: a hook must not keep its host waiting


def turn(folder: str, wait: float = PATIENCE) -> Lock:
    """One process at a time in `folder`, which is made if it is missing."""
    folders.make_private(folder)
    return Lock(os.path.join(folder, ".lock"), wait)


def append(path: str, event: Event, *, durable: bool = False, wait: float = PATIENCE) -> bool:
    """Add one line in one write. A line that a crash tore is closed first, so it costs only itself.

    False if another process kept the lock for all of `wait`. The line is then written out of turn.
    """
    data = event.line()
    with turn(os.path.dirname(path), wait) as alone, open(path, "a+b", buffering=0, opener=_private) as file:
        if file.seek(0, os.SEEK_END):
            file.seek(-1, os.SEEK_END)
            if not alone or file.read(1) != b"\n":  # out of turn, the end may change before we write
                data = b"\n" + data
        if file.write(data) != len(data):
            from errno import ENOSPC

            raise OSError(ENOSPC, os.strerror(ENOSPC), path)
        if durable:
            os.fsync(file.fileno())
    return alone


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
