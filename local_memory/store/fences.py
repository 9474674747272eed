"""Follows Markdown code fences line by line, for scanners that cannot afford a full parse."""

import re

_FENCE = re.compile(r"[ \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(`{3,}|~{3,})(.*)")


def after(fence: str, line: str) -> str:
    """The fence that is open after `line` (empty for none), given the one that was open before it."""
    match = _FENCE.match(line)
    if not match:
        return fence
    run, rest = match.groups()
    if fence:  # a list item can open one, but inside one it is code
        return "" if line.lstrip().startswith(fence) and not rest.strip() else fence
    return "" if run[0] == "`" and "`" in rest else run


def around(text: str) -> str:
    """A fence that nothing in `text` can close."""
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
