"""Finding memories: by a query, or for an agent's prompt."""

from collections.abc import Callable, Collection, Sequence
from datetime import date
from typing import TYPE_CHECKING

from local_memory.api.base import Base

if TYPE_CHECKING:
    from local_memory.search.results import Recall, SearchResult


class Finding(Base):
    def search(
        self,
        query: str,
        *,
        scope: str | None = None,
        type: str | None = None,
        tags: Sequence[str] = (),
        limit: int = 10,
        archived: bool = False,
        as_of: date | str | None = None,
        explain: bool = False,
        progress: Callable[[str, int, int], None] | None = None,
    ) -> "list[SearchResult]":
        """The memories that match some plain words, best first.

        A match on a superseded memory gives its successor, unless `archived` asks for each as itself.
        `as_of` answers as on that day. While an index is built, `progress` hears a label, done and total.
        """
        from local_memory.search.searching import search

        return search(
            self._project(),
            query,
            scope=scope,
            type=type,
            tags=tags,
            limit=limit,
            archived=archived,
            as_of=as_of,
            explain=explain,
            progress=progress,
        )

    def recall(
        self,
        prompt: str,
        *,
        budget: int | None = None,
        paths: Sequence[str] = (),
        strict: bool = False,
        exclude: Collection[str] = (),
        progress: Callable[[str, int, int], None] | None = None,
    ) -> "Recall":
        """What is worth adding to an agent's prompt, in at most `budget` tokens: often nothing.

        `paths` are the files in play, `strict` keeps only sure matches, and `exclude` holds ids to leave out.
        """
        from local_memory.search.recalling import recall

        return recall(
            self._project(),
            prompt,
            budget=budget,
            paths=paths,
            strict=strict,
            exclude=exclude,
            progress=progress,
        )
