"""The memories that a new one would repeat or contradict, quickly enough to ask on every `add`."""

import heapq
import math
import re
from collections import defaultdict

from local_memory.similarity import lexicon
from local_memory.similarity.claims import LIGHT
from local_memory.similarity.judge import Text, compare_memories
from local_memory.store.entry import Entry
from local_memory.store.project import Project

_PROBES = 10  # words of the description that are looked for
_JUDGED = 8  # files that are read
_SHOWN = 3
_ROOT = 5  # letters of a word that its other forms share


def similar(project: Project, description: str, body: str = "") -> list[Entry]:
    """At most three active memories, the most alike first. Only descriptions are scanned, with no index."""
    new = Text(description, body)
    entries = [entry for store in project.own for entry in store.entries.values() if not entry.archived]
    found = []
    for entry in _likeliest(new, entries):
        store = project.store(entry.scope)
        verdict = compare_memories(new, Text(entry.description, store.body(entry), entry.name))
        if verdict.kind and store.status(entry) == "active":
            found.append((-verdict.score, entry.id, entry))
    return [entry for _, _, entry in sorted(found)[:_SHOWN]]


def _likeliest(new: Text, entries: list[Entry]) -> list[Entry]:
    """Those whose descriptions hold most of the new one's words, the rare words counting most."""
    descriptions = [lexicon.fold(entry.description) for entry in entries]
    words = [word for word in new.head.terms.values() if word.weight > LIGHT] or list(new.head.words)
    probes = dict.fromkeys((_root(lexicon.fold(word.text)), _root(word.term)) for word in words[:_PROBES])
    scores = defaultdict[int, float](float)
    for written, usual in probes:
        holders = {at for root in {written, usual} for at, text in enumerate(descriptions) if root in text}
        weight = math.log(1 + len(entries) / len(holders)) if holders else 0
        for at in holders:
            scores[at] += weight
    length = len(new.description)
    best = heapq.nlargest(20 * _JUDGED, scores, key=scores.__getitem__)
    best.sort(key=lambda at: (-scores[at], abs(len(descriptions[at]) - length), entries[at].id))
    return [entries[at] for at in best[:_JUDGED]]


def _root(word: str) -> str:
    """An identifier is looked for whole: its opening letters are shared by all its neighbours."""
    return re.sub("(?<=...)s$", "", word)[:_ROOT] if word.isalpha() else word.lstrip("#")
