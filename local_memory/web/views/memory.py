"""One memory, and the small things that can be done to it."""

from collections.abc import Callable
from datetime import datetime

from local_memory.checks import markers
from local_memory.errors import LocalMemoryError
from local_memory.git.authors import Commit
from local_memory.web import graph, prose
from local_memory.web.rendering import address
from local_memory.web.visit import Answer, Visit, touched


def memory(visit: Visit) -> Answer:
    around = visit.ws.neighbours(visit["id"])
    shown = around.memory
    pages = {target: address("/memory", id=other.id) for target, other in around.links.items()}
    newer = {new for old, new in around.replacements if old == shown.id}
    return visit.render(
        "memory.html",
        memory=shown,
        body=prose.to_html(shown.body or "", pages),
        conflicted=bool(markers.find(shown.body or "")),
        observations=visit.ws.observations(shown.id),
        links=list({other.id: other for other in around.links.values()}.values()),
        backlinks=around.backlinks,
        successors=[other for other in around.chain if other.id in newer],
        graph=graph.draw(around),
        box=(graph.WIDTH, graph.HEIGHT),
        root=visit.folder,
    )


def history(visit: Visit) -> Answer:
    chain = visit.ws.history(visit["id"])
    changed: dict[str, tuple[Commit, list[str]]] = {}
    for revision in chain:
        for commit in revision.commits:
            changed.setdefault(commit.hash, (commit, []))[1].append(revision.memory.id)
    commits = sorted(changed.values(), key=lambda pair: datetime.fromisoformat(pair[0].date))
    missing = [name for revision in chain for name in revision.missing]
    return visit.render("history.html", commits=commits[::-1], chain=chain, missing=missing)


def confirm(visit: Visit) -> Answer:
    return visit.done("Confirmed.", visit.ws.confirm(visit["id"]))


def keep(visit: Visit) -> Answer:
    return visit.done("It no longer expires.", visit.ws.update(visit["id"], expires="never"))


def archive(visit: Visit) -> Answer:
    outcome = visit.ws.archive(visit["id"])
    return visit.done("Archived.", outcome, moved=outcome.memory and outcome.memory.id)


def restore(visit: Visit) -> Answer:
    outcome = visit.ws.restore(visit["id"])
    return visit.done("Restored.", outcome, moved=outcome.memory and outcome.memory.id)


def undo(visit: Visit) -> Answer:
    if touched(visit.ws.undo(dry_run=True)) != visit["undo"]:
        message = "Something else was written since, so nothing was undone."
        raise LocalMemoryError("conflict", message, "`local-memory undo` goes back one write at a time.")
    visit.ws.undo()
    return visit.done("Undone.")


VIEWS: dict[str, Callable[[Visit], Answer]] = {"memory": memory, "history": history}
ACTIONS = {"confirm": confirm, "keep": keep, "archive": archive, "restore": restore, "undo": undo}
