"""A folder of events with one file for each day in UTC, so that retention removes whole files."""

import os
from collections.abc import Callable, Iterator

from local_memory.journal import lines
from local_memory.journal.event import DAY, Event, moment


class Days:
    """Days more than `kept` ago are not read, whether or not their files have been removed yet."""

    def __init__(self, folder: str, kept: int, on_note: Callable[[str], None] = lambda note: None) -> None:
        self._on_note = on_note
        self.folder = folder
        self.oldest = moment(-kept * DAY)[:10]

    def path(self, day: str) -> str:
        return f"{self.folder}{os.sep}{day}.jsonl"

    def on_disk(self) -> list[str]:
        days = (name.removesuffix(".jsonl") for name in lines.listed(self.folder))
        return [day for day in days if day[4::3] == "--" and day.replace("-", "").isdecimal()]

    def kept(self) -> list[str]:
        return [day for day in self.on_disk() if day >= self.oldest]

    def newest_first(self, since: str = "", until: str = "~") -> Iterator[Event]:
        """Files are opened as they are reached, so a caller that stops early pays for little."""
        for day in reversed(self.kept()):
            if since[:10] <= day <= until:
                events = lines.read(self.path(day), self._on_note)
                yield from sorted(events, key=lambda event: event.time)[::-1]
