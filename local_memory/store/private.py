"""`<private>…</private>` marks text that must never reach the team store, the journal or an export.

When in doubt the text is private: an unclosed tag runs to the end, and a code fence hides nothing, since
a pasted log is just what people mark. A tag is a mere mention when it is in a code span and
encloses no words there.
"""

import re

_TAG = r"<(/?)private(?:\s{1,20}[\w-]{1,40}=[^<>]{0,200})?\s{0,20}>"
_CODE_SPAN = r"`[^`\n]{1,200}`"
_ROUNDS = 5


def strip(text: str) -> str:
    """`text` without its private parts.

    Taking one out may join the halves of another tag, so it is repeated. Nothing is left of a text that
    keeps doing that.
    """
    for _ in range(_ROUNDS):
        if not (spans := _spans(text)):
            return text
        starts, ends = zip(*spans, strict=True)
        text = "".join(text[at:until] for at, until in zip((0, *ends), (*starts, len(text)), strict=True))
    return ""


def find(text: str) -> list[int]:
    """The line, counted from 1, on which each private part opens."""
    lines, line, counted = [], 1, 0
    for start, _ in _spans(text):
        line += text.count("\n", counted, start)
        counted = start
        lines.append(line)
    return lines


def _spans(text: str) -> list[tuple[int, int]]:
    if "<private" not in text.lower():
        return []
    spans, depth, start = [], 0, 0
    for match in re.finditer(_TAG, re.sub(_CODE_SPAN, _blank_mention, text), re.IGNORECASE):
        if not match[1]:
            start = start if depth else match.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                spans.append((start, match.end()))
    return [*spans, (start, len(text))] if depth else spans


def _blank_mention(span: re.Match[str]) -> str:
    encloses_words = re.search(r"(?i)<private[^<>]*>.*\w.*</private", span[0])
    return span[0] if encloses_words else " " * len(span[0])
