"""The field cache: a store's entries, parsing only the files that changed since the last look."""

import os
from typing import Any

from local_memory.errors import LocalMemoryError
from local_memory.store import cache, layout
from local_memory.store.entry import Entry, digest, make_entry
from local_memory.store.scan import Scan

_VERSION = 1  # raise it when `Entry`, or the way a file is read, changes
_DIGEST = Entry._fields.index("digest")


def read_topic(path: "str | os.PathLike[str]") -> bytes:
    with open(path, "rb") as file:
        data = file.read(min(os.fstat(file.fileno()).st_size, layout.MAX_TOPIC_BYTES) + 1)
    if len(data) > layout.MAX_TOPIC_BYTES:
        raise LocalMemoryError("limit", "it is larger than 1 MB")
    return data


def entries(scope: str, root: str, found: Scan, cache_folder: str) -> dict[str, Entry]:
    """The entries by path, in path order. A file that cannot be read is added to `found.skipped`."""
    path, version = os.path.join(cache_folder, "fields"), f"{_VERSION} {scope!a}"
    stamps, rows = (found.stamps and cache.load(path, version)) or ({}, {})
    if stamps != found.stamps:
        trusted = {rel: stamp for rel, stamp in found.stamps.items() if rel not in found.recent}
        fresh: dict[str, tuple[Any, ...]] = {}
        for rel in sorted(found.stamps):
            if rel in rows and stamps.get(rel) == found.stamps[rel]:
                fresh[rel] = rows[rel]
            elif layout.is_topic(rel):
                if row := _read(scope, root, rel, rows.get(rel), found):
                    fresh[rel] = row
                else:  # so that it is tried, and reported, again
                    trusted.pop(rel, None)
        if trusted != stamps or fresh != rows:
            cache.save(path, (trusted, fresh), version)
        rows = fresh
    return {rel: tuple.__new__(Entry, row) for rel, row in rows.items()}


def _read(
    scope: str, root: str, rel: str, row: tuple[Any, ...] | None, found: Scan
) -> tuple[Any, ...] | None:
    try:
        if not rel.isprintable() and any(c < " " or "\ud800" <= c <= "\udfff" for c in rel):
            raise LocalMemoryError("bad-name", "its name holds a control character or is not UTF-8")
        data = read_topic(os.path.join(root, rel))
        return row if row and row[_DIGEST] == digest(data) else tuple(make_entry(scope, rel, data))
    except FileNotFoundError:
        pass
    except OSError as error:
        found.skipped[rel] = (error.strerror or "it cannot be read").lower()
    except LocalMemoryError as error:
        found.skipped[rel] = error.message
    return None
