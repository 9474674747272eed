"""Looking into a host's transcript, a JSON Lines file that may be huge, missing or half written."""

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def head(path: str, size: int = 8192) -> bytes:
    return _part(path, size, from_end=False)


def rows_with(path: str, wanted: bytes, *, last: int) -> "Iterator[dict[str, object]]":
    """The rows in the `last` bytes whose text holds `wanted`, newest first."""
    data = _part(path, last, from_end=True)
    end = len(data)
    while (at := data.rfind(wanted, 0, end)) >= 0:
        start, stop = data.rfind(b"\n", 0, at) + 1, data.find(b"\n", at)
        end = start
        try:
            row = json.loads(data[start : stop if stop >= 0 else None])
        except (ValueError, RecursionError):
            continue
        if isinstance(row, dict):
            yield row


def _part(path: str, size: int, *, from_end: bool) -> bytes:
    try:
        if not os.path.isfile(path):
            return b""
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - size) if from_end else 0)
            return file.read(size)
    except OSError:
        return b""
