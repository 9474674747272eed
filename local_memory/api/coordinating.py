"""Leases and signals, for agents that work side by side in one clone or its worktrees."""

from collections.abc import Iterable
from datetime import timedelta
from typing import TYPE_CHECKING

from local_memory.api.base import Base
from local_memory.store.values import each

if TYPE_CHECKING:
    from local_memory.coordination.leases import Lease
    from local_memory.coordination.signals import Signal

Span = str | float | timedelta


class Coordinating(Base):
    """`holder` is the caller's own name. A `ttl` is seconds, or a span such as `15m`."""

    def acquire_lease(
        self, name: str, *, holder: str | None = None, ttl: Span | None = None, dry_run: bool = False
    ) -> "Lease":
        """Claim `name`, for 15 minutes unless told. Raises the error `held` if someone has it."""
        from local_memory.coordination import leases

        return leases.acquire(self._project().places, name, holder, ttl, dry_run)

    def renew_lease(
        self, name: str, *, holder: str | None = None, ttl: Span | None = None, dry_run: bool = False
    ) -> "Lease":
        """Start a lease's time afresh."""
        from local_memory.coordination import leases

        return leases.renew(self._project().places, name, holder, ttl, dry_run)

    def release_lease(
        self, name: str, *, holder: str | None = None, force: bool = False, dry_run: bool = False
    ) -> "Lease":
        """Give a lease up or, with `force`, take it from whoever holds it."""
        from local_memory.coordination import leases

        return leases.release(self._project().places, name, holder, force, dry_run)

    def leases(self) -> "list[Lease]":
        """The leases that are held."""
        from local_memory.coordination import leases

        return leases.held(self._project().places)

    def send_signal(
        self,
        text: str,
        *,
        to: str | None = None,
        holder: str | None = None,
        ttl: Span | None = None,
        dry_run: bool = False,
    ) -> "Signal":
        """Leave a message for a holder, a branch or everyone, for a day unless told."""
        from local_memory.coordination import signals

        return signals.send(self._project().places, text, to, holder, ttl, dry_run)

    def signals(self, *, holder: str | None = None) -> "list[Signal]":
        """The signals that wait for `holder`, for this branch or for this worktree."""
        from local_memory.coordination import signals

        return signals.waiting(self._project().places, holder)

    def acknowledge_signals(
        self, ids: str | Iterable[str], *, holder: str | None = None, dry_run: bool = False
    ) -> "list[Signal]":
        """Stop seeing these signals."""
        from local_memory.coordination import signals

        return signals.acknowledge(self._project().places, each(ids), holder, dry_run)
