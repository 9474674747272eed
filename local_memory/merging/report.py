"""What a pull left to settle, in a few lines. It changes no file in the repo."""

from local_memory.checks import index_rules
from local_memory.git import Repo, merges
from local_memory.merging import detection
from local_memory.store import layout
from local_memory.store.project import Project
from local_memory.store.store import Store
from local_memory.text import count, inert

_LISTED = 5


def after_pull(project: Project, since: str | None) -> list[str]:
    """The lines to print about what has changed since the commit `since`; None looks at everything."""
    store = project.team
    if not store.exists:
        return []
    changed = merges.changed_since(Repo(store.root), since) if since and project.places.top else None
    if changed == []:
        return []
    proposals = [case.proposal for case in detection.cases(project, changed) if case.store is store]
    lines = []
    if proposals:
        lines.append(f"local-memory: {count(len(proposals), 'thing')} to settle. Run `local-memory merge`.")
        lines += [f"  {proposal.kind}: {proposal.summary}" for proposal in proposals[:_LISTED]]
        lines += [f"  and {len(proposals) - _LISTED} more"] * (len(proposals) > _LISTED)
    if faults := _index_faults(store):
        lines.append(f"local-memory: {'; '.join(faults)}. Run `local-memory sync`.")
    return [inert(line) for line in lines]


def _index_faults(store: Store) -> list[str]:
    """What a merge that sees one file at a time can do to the indexes."""
    dead: dict[str, None] = {}
    doubled: dict[str, None] = {}
    faults = []
    for name in (*layout.TEAM_HOT_CACHES, layout.INDEX):
        seen: set[str] = set()
        for line in store.lines(name):
            if line.kind == "heading":  # under two headings, a person meant it
                seen = set()
            elif line.plain and not line.wiki:
                if not store.target(line) and not store.path(line.target).exists():
                    dead[layout.stem(line.target)] = None
                elif line.target in seen:
                    doubled[layout.stem(line.target)] = None
                seen.add(line.target)
        if name != layout.INDEX and index_rules.is_too_large(store.read(name) or b""):
            faults.append(f"{name} is over its limit")
    for what, found in (("dead", dead), ("doubled", doubled)):
        if found:
            more = " and more" * (len(found) > _LISTED)
            faults.append(f"{what} pointers to {', '.join(list(found)[:_LISTED])}{more}")
    return faults
