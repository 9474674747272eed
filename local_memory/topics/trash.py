"""Forgetting a memory and bringing it back. The trash is in the user's state folder.

Format 1: one folder for each forgotten memory, holding the file as `memory.md`, a recipe's `script.sh`,
and `entry.json`, which says where it came from.
"""

import glob
import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from local_memory.changes import record
from local_memory.changes.plan import ChangeSet, Image
from local_memory.errors import LocalMemoryError
from local_memory.folders import within
from local_memory.store import chains, layout, values
from local_memory.store.entry import Entry, make_entry
from local_memory.store.names import fold
from local_memory.store.project import Project
from local_memory.store.store import Store
from local_memory.text import decode, encode
from local_memory.topics import moving, superseding

FORMAT = 1


class Trashed(NamedTuple):
    folder: Path
    scope: str
    rel: str
    summary: str
    forgotten: float  # seconds since the epoch


def contents(project: Project) -> list[Trashed]:
    """Newest first."""
    return sorted(
        _read_all(Path(project.places.state, "trash")), key=lambda item: item.forgotten, reverse=True
    )


def discard(changes: ChangeSet, item: Trashed) -> None:
    for name in ("memory.md", "script.sh", "entry.json"):
        changes.remove(item.folder / name, role="trash")
    changes.prunes.append(str(item.folder))


def forget(project: Project, changes: ChangeSet, entry: Entry) -> None:
    store = project.store(entry.scope)
    path, moment = store.path(entry.rel), time.time_ns()
    folder = Path(project.places.state, "trash", str(moment))
    about = {"format": FORMAT, "scope": entry.scope, "rel": entry.rel, "forgotten": moment / 1e9}
    about["summary"] = moving.summary_of(store, entry)
    for name, file in (("memory.md", path), ("script.sh", store.path(layout.script_of(entry.rel)))):
        if image := changes.image(file):
            changes.put(folder / name, Image(changes.read(file) or b"", image.mode), "trash")
    changes.write(folder / "entry.json", json.dumps(about).encode(), role="trash")
    _remove(project, changes, entry)


def purge(project: Project, changes: ChangeSet, name: str) -> list[tuple[Store, str]]:
    """Remove a memory from its store, the trash and the undo records. Returns each place where it was."""
    trashed = _matching(project, name)
    places = [(project.store(item.scope), item.rel) for item in trashed]
    if project.candidates(name) or not trashed:
        entry = project.resolve(name)
        _remove(project, changes, entry)
        trashed = [item for item in _matching(project, entry.name) if item.scope == entry.scope]
        places = [(project.store(entry.scope), entry.rel)]
    for item in trashed:
        discard(changes, item)
    # Any record of a write to that store may hold the text: under an older name, or in an index.
    every_project = any(store.scope == "global" for store, _ in places)
    state = project.places.state
    pattern = os.path.join(glob.escape(os.path.dirname(state)), "*") if every_project else glob.escape(state)
    for path in glob.glob(os.path.join(pattern, "worktrees", "*", "*.undo")):
        found = record.load(path)
        if not found or any(within(step.path, store.root) for step in found.steps for store, _ in places):
            changes.spends.append(path)
    return list(dict.fromkeys(places))


def after_purge(project: Project, places: list[tuple[Store, str]]) -> None:
    """Empty the caches, and say where git still has the text."""
    from local_memory.git import Repo, files

    for store, rel in places:
        shutil.rmtree(store.cache.parent, ignore_errors=True)
        if store.scope == "team" and project.places.top and store.exists:
            with suppress(LocalMemoryError):
                if files.in_history(Repo(store.root), rel):
                    project.note(f"Git history still has {rel}. If it held a secret, change that secret.")
    shutil.rmtree(project.places.cache, ignore_errors=True)


def restore(project: Project, changes: ChangeSet, name: str) -> Entry:
    """Bring a memory back from the archive or, if the store has none of that name, from the trash."""
    retired = [e for e in project.candidates(name) if project.store(e.scope).status(e) != "active"]
    trashed = _matching(project, name)
    if retired or not trashed:
        entry = retired[0] if len(retired) == 1 else project.resolve(name)
        if not retired:
            raise LocalMemoryError("refused", f"{entry.name} is active, so there is nothing to restore.")
        return superseding.reinstate(project, changes, entry)
    ids = dict.fromkeys(f"{item.scope}/{item.rel[:-3]}" for item in trashed)
    if len(ids) > 1:
        raise LocalMemoryError(
            "ambiguous", f"{name!r} could be any of: {', '.join(ids)}.", "Give more of the id."
        )
    item = trashed[0]
    store, image = project.store(item.scope), changes.image(item.folder / "memory.md")
    if changes.exists(store.path(item.rel)) or not image:
        message = f"{store.path(item.rel)} exists again, so the forgotten one stays in the trash."
        raise LocalMemoryError("name-taken", message, "Rename the new one first.")
    changes.put(store.path(item.rel), image)
    if script := changes.image(item.folder / "script.sh"):
        if changes.exists(place := store.path(layout.script_of(item.rel))):
            raise LocalMemoryError("name-taken", f"{place} exists again.", "Rename it first.")
        changes.put(place, script)
    if item.summary:
        changes.summaries[str(store.path(item.rel))] = item.summary
    discard(changes, item)
    return make_entry(store.scope, item.rel, image.data)


def _remove(project: Project, changes: ChangeSet, entry: Entry) -> None:
    store = project.store(entry.scope)
    changes.remove(store.path(entry.rel))
    changes.remove(store.path(layout.script_of(entry.rel)))
    if store.scope == "team" and entry.rel in store.pointed(layout.PERSONAL_HOT_CACHE):  # someone's own index
        text, style = decode(changes.read(store.path(layout.PERSONAL_HOT_CACHE)) or b"")
        lines = store.lines(layout.PERSONAL_HOT_CACHE)
        gone = {line.text for line in lines if line.plain and store.target(line) == entry.rel}
        kept = "\n".join(row for row in text.split("\n") if row not in gone)
        changes.write(store.path(layout.PERSONAL_HOT_CACHE), encode(kept, style))
    linking = sorted(layout.stem(rel) for rel in store.backlinks.get(entry.rel, ()))
    if linking:
        changes.note(f"Links to {entry.name} remain in: {', '.join(linking[:10])}.")
    for old in chains.predecessors(project, entry):
        changes.note(
            f"{entry.name} had replaced {old.name}; `local-memory restore {old.name}` brings that back."
        )


def _matching(project: Project, name: str) -> list[Trashed]:
    wanted = "/" + fold(values.to_name(name))
    return [item for item in contents(project) if fold(f"/{item.scope}/{item.rel[:-3]}").endswith(wanted)]


def _read_all(trash: Path) -> Iterator[Trashed]:
    for path in trash.glob("*/entry.json"):
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            about = json.loads(path.read_bytes())
            whole = about["scope"] in layout.SCOPES and (path.parent / "memory.md").is_file()
            if about["format"] == FORMAT and whole and layout.is_topic(about["rel"]):
                yield Trashed(
                    path.parent,
                    about["scope"],
                    about["rel"],
                    str(about["summary"]),
                    float(about["forgotten"]),
                )
