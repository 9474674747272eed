"""What the last check against the code found broken, kept so that a search or a hook need not ask git."""

from local_memory.store import cache
from local_memory.store.entry import Entry
from local_memory.store.store import Store


def remember(store: Store, findings: dict[Entry, str]) -> None:
    """Replace the record: each broken memory with a short account of what broke."""
    cache.save(store.cache / "broken", {entry.rel: (entry.digest, why) for entry, why in findings.items()})


def recalled(store: Store) -> dict[str, str]:
    """That account by path, for the memories that have not been edited since."""
    record = cache.load(store.cache / "broken") or {}
    entries = store.entries
    return {
        rel: why for rel, (digest, why) in record.items() if rel in entries and entries[rel].digest == digest
    }
