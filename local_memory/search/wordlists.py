"""The word lists in data/, read when first needed."""

import os
from functools import cache


def lines(name: str) -> list[str]:
    with open(os.path.join(os.path.dirname(__file__), "data", name), encoding="utf-8") as file:
        return [line for line in file.read().splitlines() if line and not line.startswith("#")]


@cache
def stop_words() -> frozenset[str]:
    return frozenset(" ".join(lines("stop-words.txt")).split())


@cache
def everyday_words() -> frozenset[str]:
    return frozenset(" ".join(lines("everyday-words.txt")).split())


@cache
def irregular_forms() -> dict[str, str]:
    """`wrote` -> `write`: the forms that no suffix rule reaches."""
    groups = [group.split() for line in lines("irregular-forms.txt") for group in line.split(",")]
    return {form: base for base, *forms in groups for form in forms}
