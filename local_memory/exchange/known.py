"""Telling whether a note is in a store already, in time that does not grow with the store."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from local_memory.exchange import scrubbing
from local_memory.exchange.reading import Note
from local_memory.store.entry import Entry
from local_memory.store.store import Store
from local_memory.text import one_line


def fingerprint(description: str, body: str) -> str:
    """What the `imported` field holds, so that a memory is known again after it was edited or renamed.

    Private text is not part of it: the field is shared, and a digest of a short secret can be guessed.
    """
    text = "\n".join(one_line(scrubbing.without_private(part)) for part in (description, body))
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]


class Known:
    def __init__(self, stores: Iterable[Store]) -> None:
        self._by_print: dict[str, Entry] = {}
        self._by_words: dict[tuple[str, str], Entry] = {}
        self._by_source: dict[str, tuple[Entry, bool]] = {}
        self._sources: Counter[str] = Counter()
        for store in stores:
            for entry in store.entries.values():
                parsed = store.topic(entry)
                mark = fingerprint(entry.description, parsed.body)
                imported = str(parsed.fields.get("imported", ""))
                self._by_print |= {imported: entry, mark: entry}
                self._by_words[entry.name, one_line(parsed.body)] = entry
                if imported and not store.retired(entry):
                    self._by_source[parsed.fields.get("source", "")] = entry, imported == mark
                    self._sources[parsed.fields.get("source", "")] += 1

    def same(self, note: Note, mark: str, name: str) -> Entry | None:
        """The memory that says what `note` says, or said so when it was imported."""
        words = one_line(note.body)
        return self._by_print.get(mark) or (self._by_words.get((name, words)) if words else None)

    def earlier(self, source: str) -> tuple[Entry, bool] | None:
        """The one memory that came from `source`, and whether nobody has edited it since."""
        return self._by_source[source] if self._sources[source] == 1 else None
