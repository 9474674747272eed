"""Recognising which tool wrote each file of a source, and handing it to that tool's reader."""

import os
import posixpath
import re
from collections.abc import Callable

from local_memory.errors import LocalMemoryError, invalid
from local_memory.exchange.readers import assistants, decisions, harness, instructions, notes, records
from local_memory.exchange.reading import Reading
from local_memory.exchange.source import Source, unreadable
from local_memory.store import layout

READERS: dict[str, Callable[[Reading, list[str]], None]] = {
    "markdown": instructions.instructions,
    "claude": notes.claude,
    "cline": instructions.cline,
    "serena": instructions.serena,
    "cursor": instructions.cursor,
    "notes": notes.notes,
    "okf": notes.okf,
    "adr": decisions.decisions,
    "mcp": records.graph,
    "jsonl": records.jsonl,
    "openclaw": assistants.openclaw,
    "hermes": assistants.hermes,
    "hmpkg": harness.harness,
}
_ALIASES = {"obsidian": "notes", "basic-memory": "notes", "md": "markdown"}
_RECORDS = ("mcp", "jsonl", "hmpkg")
_MARKDOWN = (".md", ".mdc", ".markdown")
# Where tools keep their memory in a repository.
_HOMES = {
    "cline": r"/memory-bank/",
    "serena": r"/\.serena/memories/",
    "cursor": r"/\.cursor/rules/|\.mdc$|/\.cursorrules$",
    "adr": r"(?i)/(?:adrs?|decisions|decision-records)/(?:[^/]+/)?(?:adr[-_ ]?)?\d[^/]*$",
}
_ASSISTANT_FILES = r"(?i)(?:memories/|workspace/)?(?:(?:MEMORY|USER)\.md|memory/.*\.md)"


def named(format: str) -> str:
    word = format.strip().lower()
    if _ALIASES.get(word, word) not in ("archive", *READERS):
        raise invalid(
            f"There is no format {format!r} to import.", f"Use one of: archive, {', '.join(READERS)}."
        )
    return _ALIASES.get(word, word)


def read(reading: Reading, format: str | None) -> str:
    """Fill `reading`, and return the format; several, with commas, for a repository that holds several."""
    source = reading.source
    format = format or _recognise(source)
    groups: dict[str, list[str]] = {}
    for path in source.files:
        chosen = format or _by_place(source, path)
        if not chosen and not _is_markdown(path):
            continue  # a repository's code
        if reason := _objection(source, path, chosen):
            if source.single and len(source.files) == 1:
                raise LocalMemoryError("bad-source", f"{source.name} cannot be imported: {reason}.", _HINT)
            reading.leave_out(path, None, reason)
        else:
            groups.setdefault(chosen, []).append(path)
    if not groups:
        raise LocalMemoryError("bad-source", f"No memory was recognised in {source.name}.", _HINT)
    for name, paths in groups.items():
        READERS[name](reading, paths)
    return ", ".join(sorted(groups))


_HINT = "`local-memory import --help` lists the formats; --format names one."


def _objection(source: Source, path: str, format: str) -> str:
    if not format:
        return "not where a known tool keeps memory: import it by name"
    if format in _RECORDS:
        fits = source.single or path.endswith((".json", ".jsonl", harness.DATA))
        return "" if fits else "not JSON"
    if format in ("hermes", "openclaw") and not (source.single and not source.packed):
        if not re.fullmatch(_ASSISTANT_FILES, path) and not source.place(path).endswith(f"/memory/{path}"):
            return "not one of its memory files"
    elif not _is_markdown(path) and not (source.single and len(source.files) == 1):
        return "not Markdown"
    try:
        text = source.text(path)
    except OSError as error:
        return unreadable(error)
    return "not text" if text.count("\0") > 2 else ""  # a stray one does not make a file binary


def _recognise(source: Source) -> str:
    """The format of the whole source; empty for a repository, whose files are told apart by their places."""
    files = source.files
    if harness.DATA in files and "manifest.json" in files:
        return "hmpkg"
    if source.single and len(files) == 1:
        return _of_file(source, next(iter(files)))
    texts = [path for path in files if _is_markdown(path)]
    here = source.place("") + "/"
    if not texts:
        return next(
            (f for path in list(files)[:50] if "json" in path and (f := _of_records(source, path))), ""
        )
    if _is_hermes(
        source, [path for path in texts if re.fullmatch(r"(?:memories/)?(?:MEMORY|USER)\.md", path)]
    ):
        return "hermes"
    if not source.packed and os.path.isdir(os.path.join(source.folder, ".obsidian")):
        return "claude" if "/.claude/" in here else "notes"
    daily = any(re.fullmatch(r"memory/\d{4}-\d\d-\d\d.*", path) for path in texts)
    if daily or "/.openclaw/" in here or {"SOUL.md", "USER.md"} & files.keys():
        return "openclaw"
    if "MEMORY.md" in files and any(path.startswith("memory/") for path in texts):
        return "openclaw"
    if "okf_version" in (source.head("index.md") if "index.md" in files else ""):
        return "okf"
    if {"projectbrief.md", "activecontext.md"} & {path.lower() for path in texts}:
        return "cline"
    homes = [_by_place(source, path) for path in texts]
    if all(homes):
        return ""
    repository = not source.packed and os.path.lexists(os.path.join(source.folder, ".git"))
    if files.keys() & set(layout.INDEX_FILES) and not (repository and any(homes)):
        return "claude"
    if re.search(r"/projects/[^/]+/memory/+$", here):
        return "claude"
    sample = [path for path in texts if posixpath.basename(path) not in ("index.md", "log.md")][:20]
    heads = [source.head(path) for path in sample]
    if _mostly(heads, r"(?m)^permalink:"):
        return "notes"
    if (repository and any(homes)) or {"cline", "serena", "cursor"} & set(homes):
        return ""
    numbered = [path for path in sample if decisions.NUMBERED.match(posixpath.basename(path))]
    decided = "adr" in homes or _mostly(heads, r"(?im)^[#*\- ]*+(?:status|decision)")
    if len(numbered) * 2 >= len(sample) and decided:
        return "adr"
    listing = "index.md" in files or "log.md" in files
    return (
        "okf" if _mostly(heads, r"(?m)^type:" if listing else r"(?m)^(?:generated|stale_after):") else "notes"
    )


def _of_file(source: Source, path: str) -> str:
    head, place = source.head(path), source.place(path)
    if not _is_markdown(path) and (format := _of_records(source, path)):
        return format
    if not _is_markdown(path) and not path.lower().endswith((".txt", "rules")):
        if not head.strip():
            raise LocalMemoryError("bad-source", f"{source.name} is empty.")
        raise LocalMemoryError("bad-source", f"The format of {source.name} is not recognised.", _HINT)
    if _is_hermes(source, [path]):
        return "hermes"
    if "/.openclaw/" in place or re.search(r"/USER\.md$|/memory/\d{4}-\d\d-\d\d[^/]*$", place):
        return "openclaw"
    if format := _by_place(source, path):
        return format
    if decisions.NUMBERED.match(path) and re.search(r"(?im)^#+ +decision\b", head):
        return "adr"
    if re.search(r"/projects/[^/]+/memory/", place):
        return "claude"
    return "notes" if re.match(r"\s*---\s*\n", head) else "markdown"


def _of_records(source: Source, path: str) -> str:
    head = source.head(path)
    clues = {"hmpkg": "table", "mcp": "entityType|relationType", "jsonl": "description|body"}
    return next((format for format, keys in clues.items() if re.search(rf'"(?:{keys})"\s*:', head)), "")


def _by_place(source: Source, path: str) -> str:
    place = source.place(path)
    name = posixpath.basename(path).lower()
    if not _is_markdown(path):
        return ""
    home = next((format for format, pattern in _HOMES.items() if re.search(pattern, place)), "")
    instructs = name in layout.INSTRUCTION_FILES or "/.claude/rules/" in place
    return home or ("markdown" if instructs else "")


def _is_hermes(source: Source, paths: list[str]) -> bool:
    return any(
        assistants.SEPARATOR.search(source.head(path))
        or re.search(r"/memories/(?:MEMORY|USER)\.md$", source.place(path))
        for path in paths
    )


def _is_markdown(path: str) -> bool:
    return path.lower().endswith((*_MARKDOWN, ".cursorrules"))


def _mostly(texts: list[str], pattern: str) -> bool:
    return 2 * sum(bool(re.search(pattern, text)) for text in texts) > len(texts)
