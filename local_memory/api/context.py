"""What an agent is told at the start of a conversation."""

from dataclasses import dataclass

from local_memory.api.base import Base
from local_memory.store.memory import Memory


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """`text` is ready for a model, and points to `memories`. Both are empty when there is nothing to say."""

    memories: list[Memory]
    text: str


class Context(Base):
    def context(self, *, host: str | None = "claude") -> Snapshot:
        """The start-of-session snapshot, less what `host` loads by itself. With None, nothing is left out."""
        from local_memory.conversation.briefing import brief

        project = self._project()
        text, entries = brief(project, host)
        return Snapshot(memories=[project.describe(entry) for entry in entries], text=text)
