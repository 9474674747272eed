"""The journal, by day."""

from collections.abc import Callable
from datetime import datetime

from local_memory.journal.event import KINDS, SUMMARY
from local_memory.web.visit import Answer, Visit

PAGE = 50


def timeline(visit: Visit) -> Answer:
    return visit.render("timeline.html", kinds=[*KINDS, SUMMARY])


def events(visit: Visit) -> Answer:
    query, kind = visit.get("q"), visit.get("kind")
    found = visit.ws.timeline(query, kinds=[kind] if kind else [], limit=PAGE * visit.number() + 1)
    page = visit.page(found[::-1], PAGE, "/timeline", whole=False)
    days: dict[str, list[tuple[str, object]]] = {}
    for event in page.rows:
        day, hour = _local(event.time)
        days.setdefault(day, []).append((hour, event))
    return visit.render("events.html", page=page, days=days, filtered=bool(query or kind))


def _local(time: str) -> tuple[str, str]:
    """The journal is in UTC, and the browser is on this machine."""
    try:
        moment = datetime.fromisoformat(time).astimezone()
    except (ValueError, OverflowError, OSError):
        return time[:10], ""
    return f"{moment:%Y-%m-%d}", f"{moment:%H:%M}"


VIEWS: dict[str, Callable[[Visit], Answer]] = {"timeline": timeline, "events": events}
