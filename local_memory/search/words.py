"""Cutting text into words the way that developers write them.

A token is whatever stands between spaces and punctuation: `retry`, `getUserById`, `src/api/auth.ts`, `C++`.
It yields its parts, which take one position each, and its whole spellings, which take none.
"""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from local_memory.search.languages import ENGLISH, fold, function_words, stem

_TOKEN = (
    r"(?:(?<![{0}.])\.(?=[a-z]))?[{0}]{{1,100}}(?:[-./\\'’][{0}]{{1,100}}){{0,12}}(?:(?:\+\+|#)(?![{0}]))?"
)
_ASCII_TOKEN = re.compile(_TOKEN.format(r"\w"))
_HUMPS = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_SEPARATORS = re.compile(r"[-./\\_'+#]+")
_CONTRACTION = re.compile(r"'(?:s|re|ve|ll|d|m)$", re.IGNORECASE)
_ELISION = re.compile(r"^(?:[cdjlmnst]|qu|un|dell|all|nell|sull|dall)'(?=\w\w)", re.IGNORECASE)
# Thai and Lao, kana, Han and Hangul: scripts that set no spaces, or glue particles to their words.
_UNSPACED = r"\u0e00-\u0eff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MARKS = r"\u0300-\u036f\u0900-\u0963\u0966-\u0dff"


class Token(NamedTuple):
    parts: tuple[str, ...]  # lower case, accents kept
    wholes: tuple[str, ...]  # ready to use as terms


@cache
def _any_token() -> re.Pattern[str]:
    """Compiled late: these character classes cost milliseconds, and most text never needs them."""
    return re.compile(_TOKEN.format(rf"\w{_MARKS}"))


@cache
def _unspaced_run() -> re.Pattern[str]:
    return re.compile(rf"([{_UNSPACED}]+)")


def is_unspaced(word: str) -> bool:
    return word >= "\u0e00" and bool(_unspaced_run().match(word))


def tokens(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    high = "".join(c for c in set(text) if c >= "\u0300" and unicodedata.category(c)[0] in "LM")
    if not high:
        return _ASCII_TOKEN.findall(text)
    found: list[str] = []
    for number, piece in enumerate(_unspaced_run().split(text)):
        found += [piece] if number % 2 else _any_token().findall(piece)
    return found


@lru_cache(maxsize=1 << 15)
def split(token: str) -> Token:
    if is_unspaced(token):
        pairs = tuple(token[i : i + 2] for i in range(max(len(token) - 1, 1)))
        # One Han character or Hangul syllable is often a word by itself.
        return Token(pairs, tuple(c for c in token if c >= "\u3400") if len(token) > 1 else ())
    if token.isalpha() and (token.islower() or token.istitle()):
        return Token((token.lower(),), ())
    if token[-1] in "+#" and token.rstrip("+#").isalpha():
        return Token((token.lower(),), ())  # C++ and C# are not C
    token = _ELISION.sub("", _CONTRACTION.sub("", token))
    if token.lower().endswith("n't"):
        return Token(("not",), ())
    if token.isupper() and token.lower() in function_words(ENGLISH) and len(token) > 1:
        return Token((token.lower(),), (token,))  # IT and US are not it and us
    pieces = [piece for piece in _SEPARATORS.split(token) if fold(piece)]
    parts = [hump.lower() for piece in pieces for hump in _humps(piece)]
    wholes = [token.lower()] if token[0] == "." else []
    if len(parts) > 1:
        segments = re.split(r"[/\\]", token)
        spellings = [token, *segments, *(p for s in segments for p in s.split(".")), *pieces]
        wholes += [whole(spelling) for spelling in spellings if len(_plain_parts(spelling)) > 1]
    return Token(tuple(parts), tuple(dict.fromkeys(wholes)))


def _plain_parts(token: str) -> list[str]:
    return [hump for piece in _SEPARATORS.split(token) if fold(piece) for hump in _humps(piece)]


def _humps(piece: str) -> list[str]:
    if not piece.isascii():
        return [piece]
    humps = _HUMPS.findall(piece)
    is_code = any(h.isdigit() for h in humps) and (len(piece) <= 3 or len(humps) > 4)  # s3, k8s, a hash
    return [piece] if is_code else humps


def whole(token: str) -> str:
    """One term for `user_id`, `userId` and `user-id`. A version keeps its dots: 1.10 is not 11.0."""
    if token[:1].isdigit():
        return fold(token)
    return stem(_SEPARATORS.sub("", token).lower())


def native(word: str, language: str) -> str:
    """A word's stem in a language other than English, marked so that it meets only text in that language."""
    return f"{stem(word, language)}:{language}"


@lru_cache(maxsize=1 << 15)
def terms(token: str, language: str) -> tuple[tuple[tuple[str, int], ...], int]:
    """What the index holds for a token: each term with its offset, and the positions that it takes.

    Outside English a word is also held by its English stem, which is what a query too short to show its
    language, or typed without accents, will ask for.
    """
    parts, wholes = split(token)
    found = [(stem(part), offset) for offset, part in enumerate(parts)]
    if language != ENGLISH:
        telling = [
            (offset, part) for offset, part in enumerate(parts) if part not in function_words(language)
        ]
        found += [(native(part, language), offset) for offset, part in telling if not is_unspaced(part)]
    found += [(term, 0) for term in wholes]
    return tuple(dict.fromkeys(found)), len(parts)
