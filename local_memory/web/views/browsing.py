"""Listing and searching."""

from collections import Counter
from collections.abc import Callable, Sequence

from local_memory.store.memory import Memory
from local_memory.web.visit import Answer, Visit

PAGE = 40
_MOST_TAGS = 200


def memories(visit: Visit) -> Answer:
    known = [*visit.memories(), *visit.memories(linked=True)]
    tags = Counter(tag for memory in known for tag in memory.tags)
    offered = {
        "scope": {memory.scope for memory in known},
        "type": {memory.type for memory in known},
        "tag": {tag for tag, _ in tags.most_common(_MOST_TAGS)},
    }
    filters = {key: sorted((values | {visit.get(key)}) - {""}) for key, values in offered.items()}
    return visit.render("memories.html", filters=filters)


def results(visit: Visit) -> Answer:
    query, scope, kind, tag, show = map(visit.get, ("q", "scope", "type", "tag", "show"))
    archived = show == "archived"
    found: Sequence[Memory]
    if query:
        found = visit.ws.search(
            query,
            scope=scope or None,
            type=kind or None,
            tags=[tag] if tag else [],
            archived=archived,
            # What is hot or retired is picked from the answer, so the answer has to be longer.
            limit=PAGE * visit.number() + (500 if show else 1),
        )
    else:
        found = [
            memory
            for linked in (False, True)
            for memory in visit.memories(archived=archived, linked=linked)
            if scope in ("", memory.scope) and kind in ("", memory.type) and (not tag or tag in memory.tags)
        ]
    if show:
        found = [memory for memory in found if (memory.status != "active" if archived else memory.hot)]
    page = visit.page(found, PAGE, "/memories", whole=not query)
    return visit.render("results.html", page=page, query=query, filtered=any((scope, kind, tag, show)))


VIEWS: dict[str, Callable[[Visit], Answer]] = {"memories": memories, "results": results}
