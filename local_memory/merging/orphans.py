"""Edits to a memory that somebody else archived or superseded meanwhile, where nobody would read them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from local_memory.changes.plan import ChangeSet
from local_memory.git.merges import Commit
from local_memory.merging import case, documents, pieces, statements
from local_memory.merging.alignment import align
from local_memory.merging.case import Case
from local_memory.merging.documents import gist
from local_memory.merging.origins import Origins, Sides
from local_memory.merging.pieces import Run
from local_memory.merging.proposal import Proposal, Side, short_hash
from local_memory.merging.statements import Statement
from local_memory.store import chains, layout
from local_memory.store.entry import Entry
from local_memory.store.project import Project
from local_memory.topics import planned, superseding


class Edit(NamedTuple):
    old: Run  # what it replaced
    new: Run


def edits_between(before: str, after: str, seen: Callable[[str], bool] | None = None) -> list[Edit]:
    """What `after` says that `before` does not, less the statements whose gist was `seen`."""
    seen = seen or documents.said(before).__contains__
    old, new = (statements.split(documents.cut(text)[1]) for text in (before, after))
    changes = [(tuple(old[start:end]), run) for start, end, run in align(old, new).changes]
    if reworded := documents.description(after):
        changes.insert(0, ((), (Statement(reworded + "\n", "prose"),)))
    found = (Edit(was, tuple(s for s in run if not seen(gist(s.text)))) for was, run in changes)
    return [edit for edit in found if edit.new]


def propose(
    project: Project,
    entry: Entry,
    edits: list[Edit],
    sides: Sides,
    editor: int,
    prepare: Callable[[ChangeSet], object] | None = None,
    paths: tuple[str, ...] = (),
    what: str = "edited",
) -> Case:
    """The case for `edits` in the archived `entry`. `editor` says which of `sides` made them.

    For a conflict, `prepare` plans the step that leaves all the text in the archived file.
    """
    store = project.store(entry.scope)
    heirs = {new.name: new for new in chains.current(project, entry) if not store.retired(new)}
    heirs.pop(entry.name, None)
    stranded = [statement for edit in edits for statement in edit.new]
    fate = f"superseded by {' and '.join(heirs)}" if heirs else "archived"
    texts = [f"({fate})\n"] * 2
    texts[editor] = pieces.text_of(stranded) or f"({what})\n"
    restore, leave = f"Restore {entry.name}, with the edit.", "Leave the edit in the archive."
    effects = {name: f"Carry the edit over to {name}." for name in heirs} | {entry.name: restore}
    if prepare:
        effects |= {sides[editor].label: restore, sides[1 - editor].label: leave}
    effects |= {"distinct": leave} | ({"both": next(iter(effects.values()))} if len(heirs) == 1 else {})
    proposal = Proposal(
        id=short_hash(entry.id, texts[editor]),
        kind="orphaned-edit",
        memories=(entry.name, *heirs),
        summary=f"{entry.name} was {what} on one side, and {fate} on the other.",
        sides=(replace(sides[0], text=texts[0]), replace(sides[1], text=texts[1])),
        effects=effects,
        draft=next((_carried(project.store(new.scope).body(new), edits) for new in heirs.values()), ""),
        blocking=bool(prepare),
    )

    def apply(changes: ChangeSet, choice: str, written: str | None) -> None:
        if prepare:
            prepare(changes)
        target = next((new for name, new in heirs.items() if effects[name] == effects[choice]), entry)
        if effects[choice] == restore:
            superseding.reinstate(project, changes, entry)
            planned.set_fields(project, changes, entry, {"superseded-by": None})
        else:
            keys = [short_hash(gist(statement.text)) for statement in stranded]
            case.add_to_list(project, changes, entry, case.SETTLED, keys)
        if written is not None:
            case.rewrite(project, changes, target, written)
        elif target is not entry:
            body = _carried(planned.topic_of(project, changes, target).body, edits)
            planned.set_fields(project, changes, target, {}, body)

    return Case(proposal, store, apply, paths)


def _carried(body: str, edits: list[Edit]) -> str:
    """`body` with each edit made where it has the statement that was edited, else at its end."""
    run = statements.split(body)
    for old, new in edits:
        gists = [gist(statement.text) for statement in run]
        fresh = [s for s in new if gist(s.text) not in gists]
        if fresh and len(old) == 1 and gist(old[0].text) in gists:
            at = gists.index(gist(old[0].text))
            run[at : at + 1] = [fresh[0]._replace(gap=run[at].gap, after=run[at].after), *fresh[1:]]
        elif fresh:
            run += [fresh[0]._replace(gap="", after="", opens=True), *fresh[1:]]
    return statements.join(run)


def find(project: Project, origins: Origins, entries: list[Entry]) -> Iterator[Case]:
    """Compare each archived file with what it was when it was archived."""
    store = origins.store
    archivals = {entry: found for entry in entries if (found := _archivals(origins, entry.rel))}
    names = [f"{commit.id}:./{entry.rel}" for entry, commits in archivals.items() for commit in commits]
    texts = iter(origins.texts(names))
    for entry, commits in archivals.items():
        versions = [next(texts) or "" for _ in commits]
        text, unseen = store.text(entry.rel), _unseen(origins, entry.rel, commits)
        if not unseen and text in versions:
            continue
        seen = set().union(*map(documents.said, versions))
        before = versions[0]
        for commit in unseen:
            rel = layout.active_path(entry.rel)
            before, after = (
                t or "" for t in origins.texts([f"{commit.id}^:./{rel}", f"{commit.id}:./{rel}"])
            )
            seen -= documents.said(after) - documents.said(before)
        answered = case.settled(store, entry)
        seen |= {said for said in documents.said(text) if short_hash(said) in answered}
        if edits := edits_between(before, text, seen.__contains__):
            edited = (_changed(origins, entry.rel) + _changed(origins, layout.active_path(entry.rel)))[:1]
            sides = [Side(label, "") for label in ("archived", "edited")]
            for n, commit in enumerate([commits[0], *edited]):
                sides[n] = replace(sides[n], author=commit.author, commit=commit.id[:7])
            yield propose(project, entry, edits, (sides[0], sides[1]), editor=1)


def _archivals(origins: Origins, rel: str) -> list[Commit]:
    """The commits that put the file in the archive: two, if two branches did."""
    found = []
    for status, commit in origins.history.get(rel, ()):
        if status == "D":  # it was restored then, and what came before is another stay
            break
        if status == "A":
            found.append(commit)
    return found


def _changed(origins: Origins, rel: str) -> list[Commit]:
    return [commit for status, commit in origins.history.get(rel, ()) if status == "M"]


def _unseen(origins: Origins, rel: str, archivals: list[Commit]) -> list[Commit]:
    """Edits that come before the archiving only because it was rebased: it was written earlier than they."""
    return [
        commit
        for commit in _changed(origins, layout.active_path(rel))
        if all(a.written < commit.committed <= a.committed and a.author != commit.author for a in archivals)
    ]
