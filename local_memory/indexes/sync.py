"""Planning the changes that bring a store's index files in line with its topic files."""

import os

from local_memory.changes.plan import ChangeSet, relative
from local_memory.folders import within
from local_memory.indexes import hot, page
from local_memory.indexes.mending import Mender, combined, is_conflicted
from local_memory.indexes.wording import Wording, own_words, says
from local_memory.shipped import shipped
from local_memory.store import layout, pointers
from local_memory.store.entry import Entry
from local_memory.store.pointers import Line
from local_memory.store.project import Project
from local_memory.store.store import Store
from local_memory.text import Style, decode, encode

_PASSES = 4


def skeleton(scope: str, name: str) -> bytes:
    """An index file with no pointers."""
    prefix = "" if name != layout.INDEX else "team-" if scope == "team" else "personal-"
    return shipped(f"templates/store/{prefix}{name}").read_bytes()


def plan_sync(project: Project, store: Store, changes: ChangeSet) -> Store:
    """Add to `changes` what the indexes of `store` need once they have landed, and return that store."""
    sync = _Sync(project, store, changes)
    # Carrying a summary to INDEX.md can change what fits, so go on until there is nothing left to do.
    for _ in range(_PASSES):
        if not sync.run():
            break
    return sync.finish()


class _Sync:
    def __init__(self, project: Project, store: Store, changes: ChangeSet) -> None:
        self.base = store
        self.changes = changes
        self.budget = hot.budget(project.settings, store.scope)
        planned = changes.under(store.root)
        self.store = store.after(planned)
        moves = {new: old for old, new in changes.moves.items() if within(old, store.root)}
        came_from = {self._rel(new): self._rel(old) for new, old in moves.items() if within(new, store.root)}
        self.moved = set(came_from)
        self.wording = Wording(project, store, changes, came_from)
        self.mender = Mender(
            self.store, changes, self.wording, {rel for rel in planned if planned[rel] is None}
        )
        self.pages: dict[str, list[Line]] = {}
        self.styles: dict[str, Style] = {}
        self.read: dict[str, list[str]] = {}
        self.caches = layout.hot_caches(store.scope)
        for name in (layout.INDEX, *self.caches):
            self._open(name)
        self.entries = self.store.entries
        self.active = {rel: entry for rel, entry in self.entries.items() if not self.store.retired(entry)}
        self.was_hot = {
            line.target for name in self.caches for line in self.pages.get(name, ()) if line.plain
        }
        self.hints = {
            self._rel(path): text for path, text in changes.summaries.items() if within(path, store.root)
        }
        self.fresh = {rel for rel in planned if rel not in store.entries and rel not in came_from}
        self.fresh |= {self._rel(path) for path in changes.fresh if within(path, store.root)}
        if layout.INDEX in self.read:  # then a file that it does not list was added by hand
            listed = {line.target for line in self.pages[layout.INDEX]}
            self.fresh |= self.active.keys() - listed - self.was_hot

    def _rel(self, path: str) -> str:
        return relative(path, self.base.root)

    def _open(self, name: str) -> None:
        path = self.base.path(name)
        if not within(os.path.realpath(path), self.base.root):
            self.changes.note(f"{path} is a link that leads out of the store, so it is left alone.")
            return
        data = self.changes.read(path)
        text, self.styles[name] = decode(skeleton(self.base.scope, name) if data is None else data)
        lines = pointers.scan(text)
        if is_conflicted(lines):
            self.changes.note(
                f"{name} holds conflict markers, so it is left alone: run `local-memory merge`."
            )
            return
        if data is not None:
            self.read[name] = [line.text for line in lines]
        lines = self.mender.mend(name, lines)
        self.pages[name] = page.resorted(lines, self.moved) if self.moved else lines

    def run(self) -> bool:
        """One pass. Returns whether a summary or a pointer moved, which calls for another."""
        index = self.pages.get(layout.INDEX, [])
        written = {
            line.target: line.summary
            for line in reversed(index)
            if line.kind == "pointer" and line.summary != self.entries[line.target].description
        }
        offers = hot.Offers(written | self.hints)
        homes = self._homes()
        carried: dict[str, str] = {}
        for name in (name for name in self.caches if name in self.pages):
            style = self.styles[name]
            cache = hot.HotCache(
                self.pages[name], self.budget, style.newline, len(" ".encode(style.encoding))
            )
            members = hot.ranked(self.store, homes[name])
            chosen = cache.choose(members, self.fresh, offers)
            for line in self.pages[name]:
                if line.plain and chosen.get(line.target) != line and self._unique(line):
                    carried[line.target] = combined(carried.get(line.target, ""), line.summary)
            left_out = any(entry.rel not in chosen and entry.rel not in cache.fixed for entry in members)
            if layout.INDEX in self.pages or not carried:  # else they would have nowhere to go
                self.pages[name] = cache.holding(chosen, overflow=left_out)
        unsettled = bool(carried)
        if layout.INDEX in self.pages:
            index, regrouped = self._listing(index, carried)
            unsettled |= regrouped
            self.pages[layout.INDEX] = self.mender.mend(layout.INDEX, index) if regrouped else index
        self.fresh &= self._hot_now()
        return unsettled

    def _homes(self) -> dict[str, list[Entry]]:
        """Each hot cache's memories. A pointer stays where a person put it, unless the type field disagrees."""
        placed = {line.target: name for name in self.caches for line in self.pages.get(name, ())}
        homes: dict[str, list[Entry]] = {name: [] for name in self.caches}
        by_type: dict[str, str] = {}
        for rel, entry in self.active.items():
            if entry.type not in by_type:
                by_type[entry.type] = layout.hot_cache_for(entry.scope, entry.type)
            name = by_type[entry.type]
            if rel in placed and placed[rel] != name:
                if entry.typed and entry.type in layout.TEAM_TYPES:
                    self.fresh.add(rel)
                else:
                    name = placed[rel]
            homes[name].append(entry)
        return homes

    def _unique(self, line: Line) -> bool:
        return bool(line.summary) and not says(line.summary, own_words(self.entries[line.target]))

    def _hot_now(self) -> set[str]:
        return {
            line.target for name in self.caches for line in self.pages.get(name, ()) if line.kind == "pointer"
        }

    def _listing(self, index: list[Line], carried: dict[str, str]) -> tuple[list[Line], bool]:
        """INDEX.md with a pointer to every memory, the retired ones apart, and the `carried` summaries;
        and whether a pointer changed section."""
        index, carried = list(index), dict(carried)
        listed: set[str] = set()
        mixed = {heading for _, line, heading in page.headed(index) if line.target in self.active}
        misplaced: dict[int, Line] = {}
        for number, line, heading in page.headed(index):
            rel = line.target
            listed.add(rel)
            if rel in carried:
                summary = combined(line.summary if self._unique(line) else "", carried.pop(rel))
                index[number] = line = pointers.with_summary(line, summary)
            if rel in self.active:
                elsewhere = rel in self.moved and heading.endswith("/") and not rel.startswith(heading)
                stray = elsewhere or heading == "Archived"
            else:
                stray = not page.is_archive(heading) and (heading in mixed or heading.endswith("/"))
            if stray and line.plain:
                misplaced[number] = line
        known = self.hints | carried
        new = [
            pointers.make(rel, known.get(rel) or pointers.summarise(self.entries[rel].description))
            for rel in self.entries.keys() - listed
        ]
        index = page.without(index, set(misplaced)) if misplaced else index
        index = page.with_sections(index, [*new, *misplaced.values()], lambda rel: rel not in self.active)
        return index, bool(misplaced)

    def finish(self) -> Store:
        for name, lines in self.pages.items():
            texts = [line.text for line in lines]
            if texts != self.read.get(name):
                data = encode("\n".join(texts) + "\n" if texts else "", self.styles[name])
                self.changes.write(self.base.path(name), data, role="index")
        ignore = self.base.path(".gitignore")
        if (
            self.base.scope == "team"
            and self.changes.under(self.base.root)
            and not self.changes.exists(ignore)
        ):
            self.changes.write(ignore, shipped("templates/store/gitignore").read_bytes(), role="index")
        self.wording.remember(self.entries)
        self._report()
        return self.base.after(self.changes.under(self.base.root))

    def _report(self) -> None:
        now = self._hot_now()
        left = sorted(layout.stem(rel) for rel in self.was_hot - now if rel in self.active)
        if left:
            who = left[0] if len(left) == 1 else f"{len(left)} pointers"
            self.changes.note(f"{who} left the full hot cache; INDEX.md and search still lead there.")
        surplus = sum(entry.pinned and rel not in now for rel, entry in self.active.items())
        if surplus and all(name in self.pages for name in self.caches):
            self.changes.note(f"The hot cache has no room for {surplus} of the pinned memories: unpin some.")
        for name in self.caches:
            lines = self.pages.get(name, [])
            if not hot.LIMIT.holds(hot.HotCache(lines, self.budget).size(lines)):
                self.changes.note(f"The prose in {name} alone passes the limit: see `local-memory tidy`.")
