"""Showing how two texts differ, down to the word."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup, escape

Span = tuple[int, int]
_MOST_WORDS = 1500  # comparing is quadratic
_KINDS = {"+": "added", "-": "removed", "@": "gap"}


class Row(NamedTuple):
    kind: str  # added, removed, same or gap
    html: Markup


def marked(text: str, spans: Iterable[Span]) -> Markup:
    parts, at = [], 0
    for start, end in spans:
        parts += [escape(text[at:start]), Markup("<mark>%s</mark>") % text[start:end]]
        at = end
    return Markup().join([*parts, text[at:]])


def contrasted(one: str, other: str) -> tuple[Markup, Markup]:
    """Each text with the words marked that the other lacks. Texts with little in common are left plain."""
    words = [list(re.finditer(r"\w+|[^\w\s]", text)) for text in (one, other)]
    spans: tuple[list[Span], list[Span]] = [], []
    if max(map(len, words)) <= _MOST_WORDS:
        matcher = SequenceMatcher(None, [w[0] for w in words[0]], [w[0] for w in words[1]], autojunk=False)
        for tag, a, a_end, b, b_end in matcher.get_opcodes() if matcher.ratio() >= 0.4 else ():
            for found, run in zip(spans, (words[0][a:a_end], words[1][b:b_end]), strict=True):
                if tag != "equal" and run:
                    found.append((run[0].start(), run[-1].end()))
    return marked(one, spans[0]), marked(other, spans[1])


def rows(diff: str) -> list[Row]:
    """The lines of a unified diff, without its two header lines."""
    lines = diff.removesuffix("\n").split("\n")[3:]
    runs = [
        (kind, [line[1:] for line in run])
        for kind, run in groupby(lines, lambda line: _KINDS.get(line[:1], "same"))
    ]
    found = [[Row(kind, escape("⋯" if kind == "gap" else line)) for line in run] for kind, run in runs]
    for index, (kind, old) in enumerate(runs[:-1]):
        if kind == "removed" and runs[index + 1][0] == "added":
            for at, pair in enumerate(zip(old[:50], runs[index + 1][1], strict=False)):
                before, after = contrasted(*pair)
                found[index][at], found[index + 1][at] = Row("removed", before), Row("added", after)
    return [row for run in found for row in run]
