"""What the upkeep verbs return. The attributes are the keys that `--json` prints."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class HotCacheSize:
    name: str
    path: str
    lines: int
    bytes: int
    tokens: int  # an estimate
    budget_lines: int
    budget_bytes: int


@dataclass(frozen=True, kw_only=True)
class StoreStatus:
    scope: str
    path: str
    exists: bool
    active: int
    hot: int
    superseded: int
    archived: int
    expired: int
    hot_caches: list[HotCacheSize]


@dataclass(frozen=True, kw_only=True)
class Attention:
    """One thing that wants a person, and the command that mends it or shows more."""

    kind: str
    message: str
    command: str
    memories: list[str] = field(default_factory=list)  # ids


@dataclass(frozen=True, kw_only=True)
class Status:
    root: str
    in_git: bool
    context_tokens: int  # what the hot caches add to every conversation
    stores: list[StoreStatus]
    attention: list[Attention]
