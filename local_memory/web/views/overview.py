"""The first page, and what the frame asks for by itself."""

import os
from collections.abc import Callable
from contextlib import suppress

from local_memory.errors import LocalMemoryError
from local_memory.upkeep.health import COMPARED
from local_memory.upkeep.results import Status
from local_memory.web.views import conflicts, review
from local_memory.web.visit import CODE_SECONDS, Answer, Visit

_RECENT = 6
_PAGES = dict.fromkeys(("conflict", "contradiction", "duplicate"), "/conflicts") | dict.fromkeys(
    ("broken", "drifted", "expired", "outweighed", "over-budget"), "/review"
)


def status(visit: Visit) -> Status:
    keep = visit.compared if len(visit.memories()) <= COMPARED else visit.kept
    return keep("status", visit.ws.status, CODE_SECONDS)


def overview(visit: Visit) -> Answer:
    memories = visit.memories()
    retired = not memories and visit.memories(archived=True)
    return visit.render("overview.html", recent=memories[:_RECENT], total=len(memories), retired=retired)


def health(visit: Visit) -> Answer:
    found = status(visit)
    welcomed = () if visit.memories() else ("no-store",)  # the empty page already says how to begin
    attention = [(item, _PAGES.get(item.kind)) for item in found.attention if item.kind not in welcomed]
    return visit.render("health.html", status=found, attention=attention)


def pulse(visit: Visit) -> Answer:
    return {"fingerprint": visit.fingerprint, "project": os.path.basename(visit.folder)}


def count_conflicts(visit: Visit) -> Answer:
    return {"count": len(conflicts.proposals(visit))}


def count_review(visit: Visit) -> Answer:
    to_review = len(review.lessons(visit))
    with suppress(LocalMemoryError):  # the queue says why
        to_review += len(review.stale_memories(visit))
    return {"count": to_review}


def sync(visit: Visit) -> Answer:
    return visit.done("The indexes are in line.", visit.ws.sync())


VIEWS: dict[str, Callable[[Visit], Answer]] = {
    "": overview,
    "health": health,
    "pulse": pulse,
    "count/conflicts": count_conflicts,
    "count/review": count_review,
}
ACTIONS = {"sync": sync}
