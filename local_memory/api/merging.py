"""Finding and settling what merges leave behind."""

from typing import TYPE_CHECKING

from local_memory.api.base import Base

if TYPE_CHECKING:
    from local_memory.merging.proposal import Proposal
    from local_memory.merging.settling import Resolution


class Merging(Base):
    """A proposal is named by its id, or by a memory that no other proposal is about."""

    def merge_proposals(self, id: str | None = None) -> "list[Proposal]":
        """Everything that waits to be settled, conflicts first, or the one proposal `id`. It changes nothing."""
        from local_memory.merging import detection, settling

        project = self._project()
        return [
            case.proposal for case in ([settling.lookup(project, id)] if id else detection.cases(project))
        ]

    def merge(
        self, id: str, choose: str, *, body: str | None = None, commit: bool = False, dry_run: bool = False
    ) -> "Resolution":
        """Settle one proposal with one of its `choices`, verify the result and stage it.

        `body` is the text to end up with, if no side has it. Whatever loses is archived.
        """
        from local_memory.merging import settling

        return settling.choose(self._project(), id, choose, body, commit=commit, dry_run=dry_run)

    def merge_safe(self, *, commit: bool = False, dry_run: bool = False) -> "Resolution":
        """Settle every proposal that is `safe`."""
        from local_memory.merging import settling

        return settling.safe(self._project(), commit=commit, dry_run=dry_run)
