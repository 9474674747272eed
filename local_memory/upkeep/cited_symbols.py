"""Checking the symbols that memories cite: defined in the code then, and nowhere in it now."""

import re
from collections.abc import Iterator
from fnmatch import translate
from functools import cache

from local_memory.git import past
from local_memory.git.past import Hunk
from local_memory.upkeep.baselines import Claim
from local_memory.upkeep.code import Code, Finding

# Prose goes on naming a symbol long after it has gone, and what is generated or locked defines none.
NOT_CODE = (
    *("*.md", "*.mdx", "*.mdc", "*.rst", "*.adoc", "*changelog", "*.log", "*.csv", "*.tsv", "*.jsonl"),
    *("*.lock", "*-lock.*", "*.min.*", "*.map", "*.svg", "*.snap", "*.patch", "*.diff"),
)
_NOT_CODE = re.compile("|".join(map(translate, NOT_CODE)), re.I)
_SPACED = bytes(c if chr(c).isascii() and (chr(c).isalnum() or c == 95) else 32 for c in range(256))
_COMMENT = re.compile(rb"\n[ \t]*+(?:# |//|/\*|\* |-- )[^\n]*+")
_WORD = re.compile(rb"(\w+)")
_DECLARES = (
    rb"(?:class|def|defp|defmodule|function\*?|func|fn|fun|sub|const|let|var|val|type|interface|enum|struct|trait"
    rb"|module|record|object|protocol|namespace|define|(?i:table|view|exists))"
)
_FUNCTION = (
    rb"\b(?:def|function\*?|func|fn|fun) +(?:\([^()]*\) *)?NAME\b|^(?:export +const +NAME\b|NAME *\(\) *\{)"
)
_DEFINITIONS = (
    rb"\b" + _DECLARES + rb" +(?:\([^()]*\) *|self\.|mut )?NAME\b",
    rb"^[ \t]*(?:[\w<>\[\],*&:?]+ +)*[*&]?(?:\w+::)?NAME *(?:<[^()]*>)?\((?:.*\)[^;=(]*\{.*|[^()]*\): .*|)\s*$",
    rb"^(?:[ \t]*(?:(?:export|readonly|public|private|protected|static|final|pub) +)+(?:[\w<>\[\]]+ +)?|)"
    rb"NAME *[?!]?(?::|=(?!=))",
    rb"^[ \t]+(?:self\.|this\.)?NAME *(?:\??: *[A-Za-z][\w<>\[\]| .]*(?:;| =|\s*$)|= )",
    rb"""(?:env|ENV|environ)(?:\.get|\.var|::var)?[.(\[]["']?NAME\b""",
)


def is_code(path: str) -> bool:
    return not _NOT_CODE.match(path)


def broken(code: Code, claims: list[Claim]) -> Iterator[Finding]:
    if not claims or not code.timeline.touched:
        return
    used = _words_in_use(code)
    missing = {claim.citation.text.encode() for claim in claims} - used
    missing = {name for name in missing if b"$" not in name}
    if not missing:
        return
    hunks = [h for h in past.hunks(code.repo, code.timeline.commits, NOT_CODE) if not code.is_memory(h.path)]
    removals: dict[bytes, list[Hunk]] = {}
    for hunk in hunks:
        for name in missing.intersection(_words(hunk.removed)):
            removals.setdefault(name, []).append(hunk)
    suspects = {}
    for claim in claims:
        name = claim.citation.text.encode()
        later = [hunk for hunk in removals.get(name, ()) if code.timeline.follows(claim.base, hunk.commit)]
        if defining := [hunk for hunk in later if _defines(name, hunk.removed)]:
            homes = {path: None for hunk in defining for path in code.timeline.names_of(hunk.path)}
            suspects[claim] = defining[-1], list(homes)
    then = code.read_at((claim.base, path) for claim, (_, paths) in suspects.items() for path in paths)
    for claim, (last, paths) in suspects.items():
        name = claim.citation.text.encode()
        if home := next((path for path in paths if _defines(name, then.get((claim.base, path), b""))), None):
            new = _successor(name, last, hunks, used)
            # A name that the file had already is another thing that took over, not this one renamed.
            new = "" if new.encode() in _words(then[claim.base, home]) else new
            what = f"renamed to {new}" if new else f"removed from {last.path}"
            yield Finding(
                claim, "broken", f"{what} {code.timeline.named(last.commit)}", last.commit, new, home
            )


def _words(data: bytes) -> list[bytes]:
    return _COMMENT.sub(b"", b"\n" + data).translate(_SPACED).split()


def _words_in_use(code: Code) -> set[bytes]:
    used: set[bytes] = set()
    absent = []  # a sparse checkout has them in git alone
    for path in code.now.files:
        if is_code(path) and not code.is_memory(path):
            if (data := code.read(path)) is None:
                absent.append(f":0:{path}")
            else:
                used.update(_words(data))
    return used.union(*map(_words, code.blobs(absent).values()))


@cache
def _definition(everyday: bool) -> re.Pattern[bytes]:
    """A plain lower-case word is a variable somewhere in any code, so it counts only as a function."""
    return re.compile((_FUNCTION if everyday else b"|".join(_DEFINITIONS)).replace(b"NAME", b"__NAME__"))


def _defines(name: bytes, text: bytes) -> bool:
    """Using a library's name and then dropping it breaks nothing: only the repo's own definitions count."""
    if name not in text:
        return False
    lines = (
        line for line in _COMMENT.sub(b"", b"\n" + text).split(b"\n") if name in line and len(line) < 400
    )
    return any(
        _definition(name.isalpha() and name.islower()).search(_swapped(line, name, b"__NAME__"))
        for line in lines
    )


def _swapped(line: bytes, old: bytes, new: bytes) -> bytes:
    return b"".join(new if word == old else word for word in _WORD.split(line))


def _successor(name: bytes, hunk: Hunk, hunks: list[Hunk], used: set[bytes]) -> str:
    """What `name`, whose definition `hunk` removes, is called today; empty if it was not renamed."""
    while new := _renamed(name, hunk):
        if new in used:
            return new.decode()
        later = [h for h in hunks[hunks.index(hunk) + 1 :] if _defines(new, h.removed)]
        if not later:
            break
        name, hunk = new, later[-1]
    return ""


def _renamed(name: bytes, hunk: Hunk) -> bytes:
    """The word that stands in the place of `name`, if that is most of what the hunk changed."""
    old, new = hunk.removed.split(b"\n"), hunk.added.split(b"\n")
    for before in (line for line in old if _defines(name, line)):
        for after in new[:200]:
            one, other = _WORD.split(before), _WORD.split(after)
            if len(one) == len(other) and name in one:
                word = other[one.index(name)]
                kept = {_swapped(line, name, word) for line in old}.intersection(new)
                if word != name and _swapped(before, name, word) == after and len(kept) * 2 > len(set(old)):
                    return word
    return b""
