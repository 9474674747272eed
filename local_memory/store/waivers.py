"""A line waives a lint rule for itself with `local-memory: allow RULE[, RULE]`, usually in a comment."""

import re

_WAIVER = r"local-memory:[ \t]*allow[ \t]+([a-z][a-z-]*(?:[ \t]*,[ \t]*[a-z][a-z-]*)*)"


def waived(line: str, rule: str) -> bool:
    """Whether this line asks not to be held to `rule`."""
    if "local-memory:" not in line:
        return False
    names = ",".join(re.findall(_WAIVER, line)).split(",")
    return rule in (name.strip(" \t-") for name in names)
