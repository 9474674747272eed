"""Which language a text is in, its function words, and the stems of its words."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from local_memory.search import quiet  # noqa: F401
from local_memory.search.wordlists import irregular_forms, stop_words

ENGLISH = "en"
STEMMED = ("fr", "de", "es", "it", "pt", "nl", "sv", "da", "no", "fi", "hu", "ru")
_NO_DECOMPOSITION = str.maketrans({"đ": "d", "ø": "o", "ł": "l", "æ": "ae", "œ": "oe", "ı": "i"})
# How a word must end for the English stemmer to change it. Asking first saves most calls, which are slow.
_ENGLISH_ENDINGS = (
    *("s", "e", "y", "ed", "ing", "al", "ul", "ll", "er", "or", "ion", "ic", "ant", "ent", "ism"),
    *("li", "ci", "iti", "ogi"),
)


def fold(word: str) -> str:
    """Lower case without accents, so that `Échec` and `echec` are one word."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFD", word.casefold()).translate(_NO_DECOMPOSITION)
    return unicodedata.normalize("NFC", "".join(c for c in letters if not "\u0300" <= c <= "\u036f"))


@cache
def function_words(language: str) -> frozenset[str]:
    """The words of a language that say nothing about a subject, with their accents."""
    if language == ENGLISH:
        return stop_words()
    from whoosh.lang import stopwords_for_language

    return frozenset(stopwords_for_language(language))


def detect(words: Iterable[str]) -> str:
    """The language whose function words a text uses most; English unless another is clearly ahead."""
    seen = {word.lower() for word in words}
    english = function_words(ENGLISH)
    best, most = ENGLISH, len(seen & english)
    if most * 4 > len(seen):
        return ENGLISH
    seen -= english
    for language in STEMMED:
        count = len(seen & function_words(language))
        if count > max(most, 1):
            best, most = language, count
    return best


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    from whoosh.lang import stemmer_for_language

    stemmer: Callable[[str], str] = stemmer_for_language(language)
    return stemmer


@lru_cache(maxsize=1 << 16)
def stem(word: str, language: str = ENGLISH) -> str:
    """The folded stem of a lower-case word. Numbers, codes and very short words stay as they are."""
    if language == ENGLISH:
        word = fold(word)
        word = irregular_forms().get(word, word)
        if not word.endswith(_ENGLISH_ENDINGS):
            return word
    if len(word) < 3 or not word.isalpha():
        return fold(word)
    try:
        return fold(_stemmer(language)(word)) or fold(word)
    except IndexError:  # some Snowball ports run off the start of a word that is all suffix
        return fold(word)
