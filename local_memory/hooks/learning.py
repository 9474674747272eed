"""The journal's part in each event."""

from local_memory.hooks.event import Event, Reply


def before(event: Event, reply: Reply) -> None:
    """Runs first, so what it says is sure of its room."""


def after(event: Event, reply: Reply) -> None:
    """Runs last, when `reply.memories` names all that is handed over."""
