"""Other words for the same thing: the built-in vocabulary and the project's own groups."""

import re
from collections.abc import Sequence

from local_memory.search import wordlists, words
from local_memory.search.languages import fold, stem

Phrase = tuple[str, ...]  # terms that follow each other
OWN, ALIKE, KIND = 0.9, 0.6, 0.5  # what a match through each relation is worth


def phrase(text: str) -> Phrase:
    return tuple(stem(part) for token in words.tokens(text) for part in words.split(token).parts)


class Synonyms:
    def __init__(self, own_groups: Sequence[str] = ()) -> None:
        self._lines = [(line, ALIKE) for line in wordlists.lines("synonyms.txt")]
        self._lines += [(line, OWN) for line in own_groups]
        # Stemming the whole vocabulary would cost more than the search, so members wait under their first letters.
        self._members: dict[str, list[tuple[str, int]]] = {}
        for number, (line, _) in enumerate(self._lines):
            for member in self._split(line):
                self._members.setdefault(self._initials(member), []).append((member, number))

    @staticmethod
    def _split(line: str) -> list[str]:
        return [member for member in map(str.strip, line.replace(": ", ",").split(",")) if member]

    @staticmethod
    def _initials(member: str) -> str:
        first = member if member.isalpha() and member.islower() else re.split(r"\W", member)[0]
        if not (first.isascii() and first.isalpha() and first.islower()):
            return "".join(phrase(member)[:1])[:2]
        return fold(wordlists.irregular_forms().get(first, first))[:2]

    def of(self, wanted: Phrase) -> dict[Phrase, float]:
        found: dict[Phrase, float] = {}
        for member, number in self._members.get(wanted[0][:2], ()):
            line, worth = self._lines[number]
            if worth != OWN and not member.startswith(wanted[0][:-2]) and len(wanted[0]) > 5:
                continue
            if phrase(member) != wanted:
                continue
            others = self._split(line)
            if ": " in line:
                others, worth = others[1:] if member == others[0] else others[:1], min(worth, KIND)
            for other in map(phrase, others):
                if other and other != wanted:
                    found[other] = max(found.get(other, 0.0), worth)
        return found
