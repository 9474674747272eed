"""Moving a memory (rename, share, archive) so that every link, pointer and chain follows it."""

import posixpath
import re
from contextlib import suppress

from local_memory.changes.plan import ChangeSet
from local_memory.errors import LocalMemoryError
from local_memory.indexes.mending import combined
from local_memory.indexes.wording import own_words, says
from local_memory.store import chains, layout, links, names, private
from local_memory.store.entry import Entry
from local_memory.store.links import Link
from local_memory.store.names import fold
from local_memory.store.project import Project
from local_memory.store.store import Store
from local_memory.text import decode, encode
from local_memory.topics import planned
from local_memory.topics.given import Given

_CHAIN_FIELDS = ("supersedes", "superseded-by", "distinct-from")


def refuse_taken(store: Store, name: str, but: Entry | None = None) -> None:
    for other in store.named(name, aliases=False):
        if not but or other.id != but.id:
            hint = f"Choose another name, or change that one with `local-memory update {other.name}`."
            raise LocalMemoryError("name-taken", f"The name {name!r} is taken by {other.id}.", hint)


def topic_path(folder: str, name: str) -> str:
    rel = posixpath.join(folder, f"{name}.md")
    if not layout.is_topic(rel):
        raise LocalMemoryError("bad-name", f"{rel} is the name of an index file.", "Choose another name.")
    return rel


def archive(project: Project, changes: ChangeSet, entry: Entry) -> Entry:
    """Move a memory to the `archive` folder beside it, unless it is in one."""
    here = planned.now(project, changes, entry)
    return here if here.archived else _to_free_name(project, changes, entry, layout.archived_path(here.rel))


def unarchive(project: Project, changes: ChangeSet, entry: Entry) -> Entry:
    here = planned.now(project, changes, entry)
    if here.archived:
        here = _to_free_name(project, changes, entry, layout.active_path(here.rel))
    changes.fresh.add(str(planned.path_of(project, changes, entry)))
    return here


def _to_free_name(project: Project, changes: ChangeSet, entry: Entry, rel: str) -> Entry:
    store = project.store(planned.now(project, changes, entry).scope)
    folder = posixpath.dirname(rel)

    def taken(name: str) -> bool:
        there = posixpath.join(folder, name + rel[-3:])
        return changes.exists(store.path(there)) or not layout.is_topic(there)

    return move(
        project,
        changes,
        entry,
        store,
        posixpath.join(folder, names.numbered(layout.stem(rel), taken) + rel[-3:]),
    )


def move(project: Project, changes: ChangeSet, entry: Entry, store: Store, rel: str) -> Entry:
    """Move `entry` to `rel` in `store`, and return it as it will be there."""
    if store.refusal:
        raise store.refusal
    old = planned.now(project, changes, entry)
    source = project.store(old.scope)
    if source is store and old.rel == rel:
        return old
    changes.move(source.path(old.rel), store.path(rel))
    script = source.path(layout.script_of(old.rel))
    if changes.exists(script):
        changes.move(script, store.path(layout.script_of(rel)))
    move = _Move(project, changes, entry, old, store, rel)
    move.own_text()
    move.inbound_links()
    move.pointers()
    if old.name != move.name:
        move.chains()
    return planned.now(project, changes, entry)


class _Move:
    def __init__(
        self, project: Project, changes: ChangeSet, entry: Entry, old: Entry, store: Store, rel: str
    ) -> None:
        self.project, self.changes = project, changes
        self.entry, self.old = entry, old
        self.source, self.store = project.store(old.scope), store
        self.rel, self.name = rel, layout.stem(rel)

    def own_text(self) -> None:
        """Its own links start from another folder now, and private text stays out of the team store."""
        path = self.store.path(self.rel)
        text, style = decode(self.changes.read(path) or b"")
        if self.source is self.store:
            after = links.retarget(text, self._rebased)
        else:
            after = Given(self.project, self.changes, self.store).file(text)
        after = links.retarget(after, self._script_link)
        if after != text:
            self.changes.write(path, encode(after, style))
        named = planned.topic_of(self.project, self.changes, self.entry).fields.get("name", "")
        if self.old.name != self.name and fold(named) == fold(self.old.name):
            planned.set_fields(self.project, self.changes, self.entry, {"name": self.name})

    def _is_script(self, link: Link) -> bool:
        return link.target.removeprefix("./") == f"{self.old.name}.sh" and not link.wiki

    def _script_link(self, link: Link) -> str | None:
        return (
            "./" + links.spell(f"{self.name}.sh")
            if self._is_script(link) and self.name != self.old.name
            else None
        )

    def _rebased(self, link: Link) -> str | None:
        if self._is_script(link):
            return None
        if link.wiki:
            return self._followed(self.old.rel, link)
        target = links.resolve(self.old.rel, link.target)
        if target == self.old.rel:
            target = self.rel
        elif posixpath.dirname(self.old.rel) == posixpath.dirname(self.rel):
            return None
        elif not self.source.path(target).exists() and not self._planned(target):
            return None  # it led nowhere from here, so it is probably meant from the repo's root
        slash = "/" if link.target.endswith("/") else ""
        return links.between(self.rel, target, dotted=link.target.startswith("./")) + slash

    def _planned(self, target: str) -> bool:
        return str(self.source.path(target)) in self.changes.moves.values()

    def _followed(self, holder: str, link: Link) -> str | None:
        """The new target for a link in the file `holder`, if it leads to the moved memory."""
        if link.wiki:
            word = fold(link.target).removesuffix(".md")
            by_name = f"/{fold(self.old.rel[:-3])}".endswith("/" + word)
            if not by_name or self.source.linked("[[" + word) not in (self.entry.rel, None):
                return None
            if "/" in word and self.source is self.store:
                return self.rel[:-3]
            return self.name if fold(self.name) != word else None
        if self.source is not self.store or fold(links.resolve(holder, link.target)) != fold(self.old.rel):
            return None
        return links.between(holder, self.rel, dotted=link.target.startswith("./"))

    def _relink(self, holder: str, role: str) -> None:
        path = self.source.path(holder)
        text, style = decode(self.changes.read(path) or b"")
        # An index can be long, and few of its lines can be about this memory.
        if role == "index" and "```" not in text and "~~~" not in text:
            rows = text.split("\n")
            after = "\n".join(
                self._relinked(holder, row) if "%" in row or fold(self.old.name) in fold(row) else row
                for row in rows
            )
        else:
            after = self._relinked(holder, text)
        if after != text:
            self.changes.write(path, encode(after, style), role=role)

    def _relinked(self, holder: str, text: str) -> str:
        if self.source is not self.store and holder not in layout.INDEX_FILES:
            return self._as_wikilinks(holder, text)
        text = links.retarget(text, lambda link: self._followed(holder, link))
        label = (
            rf"\[{re.escape(self.old.name)}(\.md|)\](?=\([^()]*{re.escape(links.spell(self.name))}\.md[)#])"
        )
        return re.sub(label, lambda found: f"[{self.name}{found[1]}]", text)

    def _as_wikilinks(self, holder: str, text: str) -> str:
        """No relative path leads from one store to another, so such a link goes by name."""
        for link in reversed(links.find(text)):
            start, end = text.rfind("[", 0, link.start), text.find(")", link.end) + 1
            if (
                not link.wiki
                and links.resolve(holder, link.target) == self.old.rel
                and text[link.start - 1] == "("
            ):
                label = text[start + 1 : link.start - 2]
                text = f"{text[:start]}[[{self.name}{'' if label == self.old.name else '|' + label}]]{text[end:]}"
        return links.retarget(text, lambda link: self._followed(holder, link))

    def inbound_links(self) -> None:
        home = self.project.store(self.entry.scope)
        for rel in sorted(home.backlinks.get(self.entry.rel, ())):
            with suppress(LocalMemoryError):  # it was removed by an earlier step
                holder = planned.now(self.project, self.changes, home.entries[rel])
                if holder.scope == self.source.scope:
                    self._relink(holder.rel, "content")

    def pointers(self) -> None:
        for name in (*layout.INDEX_FILES, "README.md"):
            if name in self.source.files.stamps:
                self._relink(name, "index" if name in layout.INDEX_FILES else "content")
        if self.source is not self.store:
            summary = summary_of(self.source, self.entry)
            if summary and not private.find(summary):
                self.changes.summaries[str(self.store.path(self.rel))] = summary
            self.changes.fresh.add(str(self.store.path(self.rel)))

    def chains(self) -> None:
        for store in self.project.own:
            for other in store.entries.values():
                lists = zip(
                    _CHAIN_FIELDS, (other.supersedes, other.superseded_by, other.distinct_from), strict=True
                )
                for field, listed in (
                    lists if other.supersedes or other.superseded_by or other.distinct_from else ()
                ):
                    stale = [name for name in listed if self._means_it(other, field, name)]
                    if stale:
                        current = planned.topic_of(self.project, self.changes, other).fields.get(field, [])
                        renamed = [self.name if name in stale else name for name in current]
                        planned.set_fields(self.project, self.changes, other, {field: renamed}, touch=False)

    def _means_it(self, other: Entry, field: str, name: str) -> bool:
        if fold(name).rpartition("/")[2] != fold(self.old.name):
            return False
        meant = chains.meant(self.project, other, name, older=field == "supersedes")
        return meant is not None and meant.id == self.entry.id


def summary_of(store: Store, entry: Entry) -> str:
    """What the indexes say of `entry` that its file does not."""
    lines = (store.pointed(name).get(entry.rel) for name in (*layout.hot_caches(store.scope), layout.INDEX))
    return combined(
        *(
            line.summary
            for line in lines
            if line and line.summary and not says(line.summary, own_words(entry))
        )
    )
