"""Keeping memory true."""

from typing import TYPE_CHECKING

from local_memory.api.base import Base

if TYPE_CHECKING:
    from local_memory.upkeep.results import Status


class Upkeep(Base):
    def status(self) -> "Status":
        """The stores, what they cost in context, and what needs attention. It changes nothing."""
        from local_memory.upkeep import health

        return health.status(self._project())
