"""Which pairs of memories are worth judging, in time that grows with the store and not with its square.

Two statements about one thing share two of their rarest terms. Each description is filed under such pairs of
terms; each description and opening sentence then looks under its own, and keeps its few best finds.
"""

import heapq
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from local_memory.similarity import lexicon
from local_memory.similarity.claims import Claim
from local_memory.similarity.judge import Text

_RAREST = 5  # terms of a statement that make its keys
_WINDOW = 6  # descriptions seen on each side under a crowded key
_BEST = 6  # candidates that a description keeps; a sentence of a body keeps one
_SENTENCES = 8  # of a body

Terms = frozenset[str]


def propose(texts: Sequence[Text], wanted: Iterable[int] | None = None) -> set[tuple[int, int]]:
    """Pairs of positions in `texts`, the lower first; with `wanted`, those that involve one of these."""
    heads = [_solid(text.head) for text in texts]
    shelf = _Shelf(heads)
    found = set(_same_bodies(texts))
    for number, text in enumerate(texts):
        found.update((number, other) for other in shelf.nearest(heads[number], number, _BEST, 0.3))
        for claim in text.details[:_SENTENCES]:
            found.update((number, other) for other in shelf.nearest(_solid(claim), number, 1, 0.4))
    keep = set(range(len(texts)) if wanted is None else wanted)
    return {(min(pair), max(pair)) for pair in found if not keep.isdisjoint(pair)}


class _Shelf:
    def __init__(self, heads: list[Terms]) -> None:
        self.heads = heads
        self.counts = Counter(term for head in heads for term in head)
        self.under: defaultdict[tuple[str, ...], list[tuple[list[str], int]]] = defaultdict(list)
        # Filed in the order of their terms, so that under a crowded key the most alike are neighbours.
        for terms, number in sorted((self._by_rarity(head), n) for n, head in enumerate(heads)):
            for key in self._keys(terms):
                self.under[key].append((terms, number))

    def _by_rarity(self, terms: Terms) -> list[str]:
        """Without the terms that no description has: they can find nothing."""
        return [term for _, term in sorted((self.counts[t], t) for t in terms if self.counts[t])]

    def nearest(self, terms: Terms, own: int, limit: int, least_share: float) -> list[int]:
        ordered = self._by_rarity(terms)
        seen: set[int] = set()
        for key in self._keys(ordered):
            if filed := self.under.get(key):
                at = bisect_left(filed, (ordered, own))
                seen.update(number for _, number in filed[max(at - _WINDOW, 0) : at + _WINDOW + 1])
        seen.discard(own)
        shares = ((len(terms & self.heads[n]) / len(terms | self.heads[n]), -n) for n in seen)
        return [-number for _, number in heapq.nlargest(limit, [s for s in shares if s[0] >= least_share])]

    def _keys(self, terms: list[str]) -> Iterator[tuple[str, ...]]:
        repeated = [term for term in terms if self.counts[term] > 1]
        yield from combinations(repeated[:_RAREST], 2)
        yield from combinations(repeated[:2], 1)  # short statements may share a single term
        yield from combinations([term for term in terms if self.counts[term] == 1][:2], 1)  # for bodies


def _solid(claim: Claim) -> Terms:
    return frozenset(map(lexicon.family, claim.solid_terms or claim.terms))


def _same_bodies(texts: Sequence[Text]) -> Iterator[tuple[int, int]]:
    """A copied body gives a copy away whatever its description says."""
    last: dict[Terms, int] = {}
    for number, text in enumerate(texts):
        if text.body_terms in last:
            yield last[text.body_terms], number
        if text.body_terms:
            last[text.body_terms] = number
