"""Applies the rules for a single file to its bytes, and the waivers that it carries to any finding."""

from collections.abc import Callable, Iterable, Iterator

from local_memory.checks import text_rules, topic_rules
from local_memory.checks.problem import Finding
from local_memory.errors import LocalMemoryError
from local_memory.store import layout, secrets, topic
from local_memory.store.waivers import waived
from local_memory.text import decode

# These are about a file, not a line of it, so any of its lines may waive them.
_WHOLE_FILE = frozenset(
    ("missing-field", "missing-pointer", "several-topics", "index-content", "hot-cache-size", "unread-file")
)


def check(rel: str, data: bytes, *, team: bool, unmerged: bool = False) -> Iterator[Finding]:
    """A file that is no memory is committed all the same, so its text is checked too."""
    text = decode(data)[0]
    if "\0" in text and not layout.is_topic(rel):
        return
    found = list(text_rules.check(rel, text, team=team, unmerged=unmerged))
    yield from found
    if not layout.is_topic(rel):
        return
    if len(data) > layout.MAX_TOPIC_BYTES:
        yield Finding("unread-file", rel, 1, "This file is larger than 1 MB, so it is not read as a memory.")
        return
    try:
        parsed = topic.parse(text)
    except LocalMemoryError as error:
        yield Finding("frontmatter", rel, 1, f"This file is not read: {error.message}.", error.message)
        return
    if not any(finding.rule == "conflict-marker" and finding.line < parsed.body_line for finding in found):
        yield from topic_rules.check(rel, text, parsed, team=team)


def unwaived(findings: Iterable[Finding], read: Callable[[str], bytes | None]) -> list[Finding]:
    """`findings` in the order of files and lines, less the waived ones, and safe to print."""
    kept, rel, lines = [], None, [""]
    for finding in sorted(findings, key=lambda finding: (finding.rel, finding.line)):
        if finding.rel != rel:
            rel, lines = finding.rel, decode(read(finding.rel) or b"")[0].split("\n")
        scope = lines if finding.rule in _WHOLE_FILE else lines[finding.line - 1 : finding.line]
        if not any(waived(line, finding.rule) for line in scope):
            kept.append(finding._replace(message=secrets.mask(finding.message)))
    return kept
