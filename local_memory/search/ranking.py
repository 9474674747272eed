"""Ranking in two passes: a rough sum over the postings, then a close look at the best candidates.

The close look is BM25 over weighted fields, for the whole file and for its best section, plus a bonus for
query words that stand together.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from local_memory.search.corpus import Corpus
from local_memory.search.documents import BODY, HEAD_WEIGHTS, OFFSET_BITS, Shape
from local_memory.search.query import Concept, Query
from local_memory.search.sources import Postings, unpack
from local_memory.search.synonyms import Phrase

K1 = 1.2
B = 0.75
SECTION_WORDS = 80
SECTION_SHARE = 0.5  # the rest of the score is the whole file's
NEARNESS = 0.5
NEAR = 6  # words apart


class Form(NamedTuple):
    """One way of saying a concept, with the documents that do."""

    phrase: Phrase
    how: str
    worth: float
    value: float  # worth, times the concept's weight and rarity
    postings: Postings


class Match(NamedTuple):
    concept: Concept
    form: Form
    positions: Sequence[int]
    points: float


class Hit(NamedTuple):
    score: float
    matches: list[Match]
    nearness: float
    section: int | None  # the best one in the body, counted from 0
    sections: int


class Ranking:
    def __init__(self, corpus: Corpus, query: Query) -> None:
        self.corpus, self.query = corpus, query
        self._forms = [(concept, self._weigh(concept)) for concept in query.concepts]

    def _weigh(self, concept: Concept) -> list[Form]:
        held = {phrase: found for phrase in concept.forms if (found := self.corpus.postings(phrase))}
        # A rare synonym must not outweigh the common word that was asked for.
        own = len(held.get((concept.term,), ()))
        anyhow = len(set().union(*held.values())) if len(held) > 1 else own
        forms = []
        for phrase, postings in held.items():
            worth, how = concept.forms[phrase]
            holders = own if phrase == (concept.term,) else max(len(postings), own, anyhow // 2)
            value = worth * concept.weight * self.corpus.rarity(holders)
            forms.append(Form(phrase, how, worth, value, postings))
        return forms

    def candidates(self) -> Iterator[tuple[int, int, Shape]]:
        """Every document that matches at all, most promising first: its number, source and shape."""
        totals: dict[int, float] = {}
        for _, forms in self._forms:
            best: dict[int, float] = {}
            for form in forms:
                value = form.value
                points = {number: value * posting[0] for number, posting in form.postings.items()}
                points.update({n: best[n] for n in points.keys() & best.keys() if best[n] > points[n]})
                best.update(points)
            for number, gain in best.items():
                totals[number] = totals.get(number, 0.0) + gain
        for number in sorted(totals, key=totals.__getitem__, reverse=True):
            yield number, *self.corpus.locate(number)

    def judge(self, number: int, shape: Shape) -> Hit:
        file_norm = _norm(sum(shape.lengths[BODY:]), self.corpus.mean_length)
        typical = min(self.corpus.mean_length, SECTION_WORDS)
        rows = []
        gains: dict[int, float] = {}
        for concept, forms in self._forms:
            held = [
                _Counts(form, unpack(form.postings[number][1])) for form in forms if number in form.postings
            ]
            if not held:
                continue
            best = max(held, key=lambda counts: counts.points(counts.in_body / file_norm))
            rows.append((concept, best))
            for section, count in best.sections.items():
                norm = _norm(shape.lengths[section], typical)
                gains[section] = gains.get(section, 0.0) + best.points(count / norm) - best.points(0)
        bonus = _nearness([(concept, counts.form, counts.positions) for concept, counts in rows])
        in_head = sum(bonus.pop(field, 0.0) for field in range(BODY))
        top = max(gains, key=lambda section: gains[section] + bonus.get(section, 0.0), default=None)
        matches = []
        for concept, counts in rows:
            in_section = 0.0 if top is None else counts.sections[top] / _norm(shape.lengths[top], typical)
            points = SECTION_SHARE * counts.points(in_section)
            points += (1 - SECTION_SHARE) * counts.points(counts.in_body / file_norm)
            matches.append(Match(concept, counts.form, counts.positions, points))
        nearness = in_head + (0.0 if top is None else bonus.get(top, 0.0))
        score = sum(match.points for match in matches) + nearness
        return Hit(score, matches, nearness, None if top is None else top - BODY, len(shape.lengths) - BODY)


def _norm(length: int, typical: float) -> float:
    """BM25's length norm, with a floor: a word in a very short body must not outweigh one in a description."""
    return 1 - B + B * max(length / typical, 0.6)


class _Counts:
    """How often one form stands in each part of one document."""

    def __init__(self, form: Form, positions: Sequence[int]) -> None:
        self.form, self.positions = form, positions
        self.sections = Counter(position >> OFFSET_BITS for position in positions)
        self.in_head = sum(weight * self.sections.pop(field, 0) for field, weight in enumerate(HEAD_WEIGHTS))
        self.in_body = self.sections.total()

    def points(self, in_body: float) -> float:
        count = self.in_head + in_body
        return self.form.value * count * (K1 + 1) / (count + K1)


def _nearness(found: list[tuple[Concept, Form, Sequence[int]]]) -> dict[int, float]:
    """For each section, a bonus for words that are neighbours both in the query and there."""
    bonus: dict[int, float] = {}
    plain = [(concept, form, positions[:40]) for concept, form, positions in found if not concept.is_whole]
    for (first, first_form, here), (second, second_form, there) in combinations(plain, 2):
        apart = second.place - first.place
        if apart > NEAR:
            continue
        best: dict[int, float] = {}
        for a in here:
            for b in there:
                if 0 < abs(b - a) <= NEAR:
                    closeness = 1.0 if b - a == apart else 0.7 / abs(b - a) ** 0.5
                    best[a >> OFFSET_BITS] = max(best.get(a >> OFFSET_BITS, 0.0), closeness)
        worth = NEARNESS * min(first_form.value, second_form.value) / max(apart, 1) ** 0.5
        for section, closeness in best.items():
            bonus[section] = bonus.get(section, 0.0) + worth * closeness
    return bonus
