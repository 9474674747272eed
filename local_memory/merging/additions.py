"""Statements that came into one memory by different commits, merged cleanly, and clash.

A rebase or a squash leaves no trace of which commits were concurrent, so any two commits count.
"""

from collections.abc import Iterator

from local_memory.git import files, merges
from local_memory.merging import case, disputes, documents, statements
from local_memory.merging.case import Case
from local_memory.merging.documents import Merged
from local_memory.merging.origins import Origins
from local_memory.merging.proposal import Side
from local_memory.merging.statements import Statement
from local_memory.store import cache
from local_memory.store.entry import Entry
from local_memory.store.project import Project

_MOST_STATEMENTS = 300  # the last ones of a file; this bounds the cost of comparing each with each


def find(project: Project, origins: Origins, entries: list[Entry]) -> Iterator[Case]:
    store, repo = origins.store, origins.repo
    if not repo or not entries:
        return
    known = cache.load(store.cache / "clashes") or {}
    fresh = {}
    suspects = []
    for entry in _reworked(origins, entries):
        digest, pairs = known.get(entry.rel, (None, []))
        if digest != entry.digest:
            run = statements.split(documents.cut(store.text(entry.rel))[1])
            start = max(len(run) - _MOST_STATEMENTS, 0)
            tail = run[start:]
            pairs = [(start + i, start + j) for i, j in disputes.clashes(tail, tail)]
            fresh[entry.rel] = (entry.digest, pairs)
        if pairs:
            suspects.append((entry, pairs))
    if fresh:
        cache.save(store.cache / "clashes", {r: v for r, v in (known | fresh).items() if r in store.entries})
    for entry, pairs in suspects:
        head, body = documents.cut(store.text(entry.rel))
        run, answered = statements.split(body), case.settled(store, entry)
        pairs = [(i, j) for i, j in pairs if j < len(run) and disputes.key(run[i], run[j]) not in answered]
        writers = _writers(merges.blame(repo, entry.rel), head, run) if pairs else []
        for i, j in pairs if writers else ():
            if writers[i] != writers[j]:
                pieces = disputes.opposed(run, [(run[i], run[j])])
                one, other = (
                    Side(label, "", author=author, commit=commit[:7])
                    for label, (commit, author) in (("ours", writers[i]), ("theirs", writers[j]))
                )
                merged = Merged(head, [], pieces, statements.blank_end(body))
                yield disputes.propose(project, store, entry.rel, merged, (one, other), blocking=False)


def _reworked(origins: Origins, entries: list[Entry]) -> list[Entry]:
    """Those that more than one commit can have written to: changed, added twice, or perhaps renamed."""
    history = origins.history
    removing = {commit.id for events in history.values() for status, commit in events if status == "D"}
    uncommitted = set(files.changed_since_commit(origins.repo)) if origins.repo else set()
    return [
        entry
        for entry in entries
        if origins.among is not None
        or entry.rel in uncommitted
        or len(events := history.get(entry.rel, ())) > 1
        or any(commit.id in removing for _, commit in events)
    ]


def _writers(blamed: list[tuple[str, str]], head: str, run: list[Statement]) -> list[tuple[str, str]]:
    """The commit and author of each statement's first line; none if git does not know the file."""
    line, found = head.count("\n"), []
    for statement in run if blamed else ():
        line += statement.gap.count("\n")
        found.append(blamed[min(line, len(blamed) - 1)])
        line += statement.text.count("\n")
    return found
