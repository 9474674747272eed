"""The journal's share of the start-of-session snapshot."""

import os

from local_memory.journal import plans
from local_memory.journal.journal import Journal
from local_memory.store.places import Places


def opening(places: Places, room: int) -> str:
    """`resume` in at most `room` characters, unwrapped. The same journal gives the same bytes."""
    journal = Journal(places)
    if not os.path.isdir(journal.folder) and not plans.find(places):
        return ""
    from local_memory.journal.resuming import resume

    return resume(journal).within(room)
