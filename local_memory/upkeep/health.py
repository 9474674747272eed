"""The state of a project's memory at a glance. It only reads."""

import os
import shlex
from collections import Counter
from collections.abc import Iterator

from local_memory.indexes import hot
from local_memory.store import layout
from local_memory.store.places import Places
from local_memory.store.project import Project
from local_memory.store.store import Store
from local_memory.text import decode
from local_memory.upkeep.results import Attention, HotCacheSize, Status, StoreStatus
from local_memory.writing import write


def status(project: Project) -> Status:
    stores = [_store(project, store) for store in project.stores if store.exists or store.scope != "global"]
    attention = [*_setting(project), *_files(project), *_indexes(project, stores)]
    return Status(
        root=project.places.root,
        in_git=bool(project.places.top),
        context_tokens=sum(cache.tokens for store in stores for cache in store.hot_caches),
        stores=stores,
        attention=attention,
    )


def tokens(text: str) -> int:
    plain = len(text.encode("ascii", "ignore"))
    return -(-plain * 2 // 7) + len(text) - plain


def _store(project: Project, store: Store) -> StoreStatus:
    counts = Counter(store.status(entry) for entry in store.entries.values())
    budget = hot.budget(project.settings, store.scope)
    caches = []
    for name in () if store.origin else layout.hot_caches(store.scope):
        if (data := store.read(name)) is not None:
            size = HotCacheSize(
                name=name,
                path=str(store.path(name)),
                lines=len(store.lines(name)),
                bytes=len(data),
                tokens=tokens(decode(data)[0]),
                budget_lines=budget.lines,
                budget_bytes=budget.bytes,
            )
            caches.append(size)
    return StoreStatus(
        scope="linked" if store.origin else store.scope,
        path=str(store.root),
        exists=store.exists,
        active=counts["active"],
        hot=0 if store.origin else len(store.hot),
        superseded=counts["superseded"],
        archived=counts["archived"],
        expired=counts["expired"],
        hot_caches=caches,
    )


def _setting(project: Project) -> Iterator[Attention]:
    places = project.places
    if not project.team.exists and not project.team.refusal:
        if parent := _parent_with_store(places):
            message = f"This repo has no team store. The repo around it has one: {parent.team}."
            command = f"local-memory -C {shlex.quote(parent.root)} status"
            yield Attention(kind="parent-store", message=message, command=command)
        else:
            yield Attention(
                kind="no-store", message="There is no team store yet.", command="local-memory init"
            )
    if not places.top:
        message = "This is not a git repo: no sharing, merging, history, `diff` or checks against the code."
        yield Attention(kind="no-git", message=message, command="git init")


def _parent_with_store(places: Places) -> Places | None:
    """The nearest repo around this one, such as a submodule's parent, that has a team store."""
    while places.top and os.path.dirname(places.top) != places.top:
        places = Places(os.path.dirname(places.top))
        if places.top and os.path.isdir(places.team) and not places.team_refusal:
            return places
    return None


def _files(project: Project) -> Iterator[Attention]:
    skipped = [
        f"{store.path(rel)} ({why})" for store in project.own for rel, why in store.files.skipped.items()
    ]
    if skipped:
        more = f", and {len(skipped) - 3} more" if len(skipped) > 3 else ""
        message = f"Not read: {', '.join(skipped[:3])}{more}."
        yield Attention(kind="skipped", message=message, command="local-memory lint")
    entries = [entry for store in project.own for entry in store.entries.values()]
    if flawed := sorted(entry.id for entry in entries if entry.flawed):
        message = "Frontmatter that cannot be read"
        yield Attention(kind="unreadable", message=message, command="local-memory lint", memories=flawed)


def _indexes(project: Project, stores: list[StoreStatus]) -> Iterator[Attention]:
    scopes = {store.scope for store in project.own if store.exists}
    quiet = Project(project.places).with_stores({store.scope: store for store in project.own})
    pending = write(quiet, "sync", lambda _, changes: changes.syncs.update(scopes), dry_run=True).changes
    if names := sorted({os.path.basename(change.path) for change in pending} - {".gitignore"}):
        message = f"Out of line with the memories: {', '.join(names)}."
        yield Attention(kind="indexes", message=message, command="local-memory sync")
    for cache in (cache for store in stores for cache in store.hot_caches):
        over = cache.lines > cache.budget_lines or cache.bytes > cache.budget_bytes
        if over and all(change.path != cache.path for change in pending):
            message = f"Prose takes {cache.name} over its budget."
            yield Attention(kind="over-budget", message=message, command="local-memory tidy")
