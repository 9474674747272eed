"""The words that carry a short text's meaning, for telling whether two are about one thing."""

from functools import lru_cache

from local_memory.search import languages, wordlists, words


@lru_cache(maxsize=4096)
def terms(text: str) -> frozenset[str]:
    """Stems, without stop words. Identifiers and paths count by their parts."""
    stop = wordlists.stop_words()
    parts = (part for token in words.tokens(text[:2000]) for part in _parts(token))
    return frozenset(_stem(part) for part in parts if part not in stop)


def _parts(token: str) -> list[str]:
    return "".join(c if c.isalnum() else " " for c in token.lower()).split()


@lru_cache(maxsize=65536)
def _stem(word: str) -> str:
    return languages.stem(word)
