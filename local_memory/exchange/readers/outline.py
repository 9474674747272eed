"""Seeing the headings and bullets that were typed for the eye, and are not Markdown."""

import re

from local_memory.store import links

_HEADING = re.compile(r"(?m)^#{1,6}[ \t]")
_BOLD = re.compile(r"(\*\*|__)([^*_.!?]{1,80})\1:?[ \t]*")
_UNSPACED = re.compile(r"(#{1,6})([^\W\d_a-z].{0,80})")  # a small letter would make it a tag or `#include`
_BULLET = re.compile(r"[•▪●◦–][ \t]+")


def tidied(body: str) -> str:
    """`body` with Markdown's own marks, line for line. Only a text without sections gains headings."""
    lines, shown = body.split("\n"), links.without_code(body)
    flat = len(_HEADING.findall(shown)) < 2
    for number, line in enumerate(shown.split("\n")):
        if bullet := _BULLET.match(line):
            lines[number] = f"- {line[bullet.end() :]}"
        elif flat and (heading := _UNSPACED.fullmatch(line)):
            lines[number] = f"{heading[1]} {heading[2]}"
        elif flat and (heading := _BOLD.fullmatch(line)) and not (number and lines[number - 1].strip()):
            lines[number] = f"###### {heading[2].rstrip(':')}"
    return "\n".join(lines)
