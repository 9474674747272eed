"""Files that an agent is given whole: CLAUDE.md and its kin, Cline's memory bank, Serena's and Cursor's."""

import posixpath
import re
from contextlib import suppress

from local_memory import folders
from local_memory.exchange.readers import documents
from local_memory.exchange.reading import Reading, words
from local_memory.store import fences, values

_SHORT = 1500  # a memory or rule this short is one topic, whatever its headings
_OURS = re.compile(r"<!-- local-memory:(?:\w+:)?(begin|end)\b.*")
_INCLUDE = re.compile(r"@[\w~./-]+\.\w+")


def instructions(reading: Reading, paths: list[str]) -> None:
    for path in paths:
        place = reading.source.on_disk(path)
        usual = "personal" if ".local." in posixpath.basename(path).lower() else "team"
        if folders.within(place, folders.claude_home()) or reading.source.place(path).endswith(
            "/.codex/AGENTS.md"
        ):
            usual = "personal" if "/projects/" in reading.source.place(path) else "global"
        document = documents.load(reading, path, "markdown", usual, _without_wiring(reading, path))
        scoped = bool(document.fields.get("paths"))  # a rule for some files, as Cursor's are
        documents.add(reading, document, above=_SHORT if scoped else 0, items=not scoped)


def cline(reading: Reading, paths: list[str]) -> None:
    for path in paths:
        documents.add(reading, documents.load(reading, path, "cline"), above=0)


def serena(reading: Reading, paths: list[str]) -> None:
    for path in paths:
        documents.add(reading, documents.load(reading, path, "serena"), above=_SHORT)


def cursor(reading: Reading, paths: list[str]) -> None:
    """A rule's `globs` say what it is about, and one that always applies stays in the hot cache."""
    for path in paths:
        document = documents.load(reading, path, "cursor")
        note, found = document
        rule = {re.sub("[-_]", "", key.lower()): value for key, value in found.items()}
        globs = [glob for part in words(rule.get("globs")) for glob in values.to_list(part)]
        note.fields["paths"] = [*found.get("paths", ()), *globs]
        with suppress(ValueError):
            if values.to_flag(str(rule.get("alwaysapply"))):
                note.fields["pinned"] = True
        documents.add(reading, document, above=_SHORT if note.head else 0, items=not note.head)


def _without_wiring(reading: Reading, path: str) -> str:
    """The text with our own block and its `@file` lines blanked: they say nothing outside that file."""
    text = reading.source.text(path)
    lines = text.split("\n")
    closed = "local-memory:" in text and re.search(r"local-memory:(?:\w+:)?end", text)
    fence, ours = "", False
    for number, line in enumerate(lines):
        marker = _OURS.fullmatch(line.strip()) if closed and not fence else None
        if marker or ours:
            ours = marker[1] == "begin" if marker else ours
            reason = "local-memory's own set-up"
        elif not fence and _INCLUDE.fullmatch(line.strip()):
            reason = "it includes another file: import that one too"
        elif line.startswith("This file provides guidance to") and line.rstrip().endswith(
            "in this repository."
        ):
            reason = "boilerplate about the file itself"
        else:
            fence = fences.after(fence, line)
            continue
        lines[number] = ""
        if line.strip():
            reading.leave_out(path, number + 1, reason, line if "<private" not in text.lower() else "")
    return "\n".join(lines)
