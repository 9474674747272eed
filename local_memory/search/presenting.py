"""Turning what the finder found into results: the snippet, and the reasons for the score."""

from local_memory.search.documents import BODY, OFFSET_BITS
from local_memory.search.finder import Found
from local_memory.search.ranking import Match
from local_memory.search.results import Reason, SearchResult
from local_memory.search.sections import sections
from local_memory.search.snippets import snippet
from local_memory.store.project import Project

_PLACES = ("name", "description", "tags or paths", "body")
_WAYS = {
    "synonym": "the synonym",
    "typo": "a typo for",
    "prefix": "the related word",
    "compound": "the compound",
}


def best_section(found: Found, body: str) -> str | None:
    """The passage of the memory's own body that matched best; never one of a memory that it replaces."""
    number, passages = found.own.section if found.own else None, sections(body)
    return passages[number] if number is not None and number < len(passages) else None


def present(project: Project, found: Found, body: str, *, explain: bool = False) -> SearchResult:
    matches = found.own.hit.matches if found.own and found.own.hit else []
    passage = best_section(found, body) or (found.entry.description if matches else body[:1000].strip())
    terms = {term for match in matches for term in match.form.phrase}
    text, highlights = snippet(passage or found.entry.description, terms)
    return SearchResult(
        **vars(project.describe(found.entry)),
        score=round(found.score, 4),
        snippet=text,
        highlights=highlights,
        replaces=found.replaces,
        explanation=_reasons(found) if explain else None,
    )


def _reasons(found: Found) -> list[Reason]:
    best = found.best
    shares = []
    if best.hit:
        shares += [(match.points * best.word_scale, _told(match)) for match in best.hit.matches]
        shares.append((best.hit.nearness * best.word_scale, "the words stand together"))
    shares += [(points, reason) for reason, points in best.extras.items()]
    if best is not found.own:
        shares = [
            (points, f"{reason} (in {best.entry.name}, which it stands for)") for points, reason in shares
        ]
    shares.sort(reverse=True)
    shares.append((found.tie_break, "confidence and recency"))
    return [Reason(points=round(points, 4), reason=reason) for points, reason in shares if points]


def _told(match: Match) -> str:
    places = sorted({min(position >> OFFSET_BITS, BODY) for position in match.positions})
    way = _WAYS.get(match.form.how)
    how = f", as {way} '{' '.join(match.form.phrase)}'," if way else ""
    holders = len(match.form.postings)
    spread = "no other memory has it" if holders == 1 else f"{holders} memories have it"
    return f"'{match.concept.word}'{how} in the {', '.join(_PLACES[place] for place in places)}; {spread}"
