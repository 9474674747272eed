"""A plain scan of descriptions for those that resemble one claim. For a few questions it beats any index."""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence

from local_memory.similarity.claims import LIGHT, Claim
from local_memory.similarity.lexicon import fold
from local_memory.store.entry import Entry

_PROBES = 10  # words of a claim that are looked for
_ROOT = 5  # letters of a word that its other forms share


class Descriptions:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._texts = [
            text.lower() if text.isascii() else fold(text)
            for text in (entry.description for entry in entries)
        ]
        self._holders: dict[str, list[int]] = {}

    def closest(self, claim: Claim, limit: int) -> list[Entry]:
        """Those that hold most of the claim's words, rare words counting most; then the nearest in length."""
        words = [word for word in claim.terms.values() if word.weight > LIGHT] or list(claim.words)
        scores = defaultdict[int, float](float)
        for word in words[:_PROBES]:
            holders = {at for form in (fold(word.text), word.term) for at in self._holding(_root(form))}
            weight = math.log(1 + len(self._texts) / (len(holders) or 1))
            for at in holders:
                scores[at] += weight
        ranked = ((-score, abs(len(self._texts[at]) - len(claim.text)), at) for at, score in scores.items())
        return [self._entries[at] for _, _, at in heapq.nsmallest(limit, ranked)]

    def _holding(self, root: str) -> list[int]:
        if root not in self._holders:
            self._holders[root] = [at for at, text in enumerate(self._texts) if root in text]
        return self._holders[root]


def _root(word: str) -> str:
    """An identifier is looked for whole: its opening letters are shared by all its neighbours."""
    if not word.isalpha():
        return word.lstrip("#")
    return word.removesuffix("s")[:_ROOT] if len(word) > 3 else word
