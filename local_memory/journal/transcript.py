"""The agent's last message, from the end of a host's transcript, for hosts whose hooks do not carry it."""

import json
import os

_TAIL = 512 * 1024


def last_answer(path: str) -> str:
    """Reads the JSON Lines of Claude Code, Cursor and Codex. Empty if there is no such message."""
    try:
        if not os.path.isfile(path):
            return ""
        with open(path, "rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL))
            lines = file.read().split(b"\n")
    except (OSError, ValueError):
        return ""
    answers = (_answer(line) for line in reversed(lines) if b'"assistant"' in line)
    return next(filter(None, answers), "")


def _answer(line: bytes) -> str:
    try:
        row = json.loads(line)
        message = row.get("message") or row.get("payload") or row
        if "assistant" not in (message.get("role"), row.get("role"), row.get("type")) or row.get(
            "isSidechain"
        ):
            return ""
        content = message["content"]
        if isinstance(content, str):
            return content
        return "\n".join(part["text"] for part in content if part.get("type") in ("text", "output_text"))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return ""
