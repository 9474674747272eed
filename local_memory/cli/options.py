"""The groups, arguments and options that several commands share."""

import sys
from contextlib import suppress
from typing import Annotated

import typer

from local_memory.errors import LocalMemoryError, invalid
from local_memory.store import layout
from local_memory.text import decode

GROUPS = EVERYDAY, MEMORIES, TEAM, UPKEEP, AGENTS, WORK, EXCHANGE, SETUP = (
    "Every day",
    "Change memories",
    "Merge and review",
    "Keep it true",
    "For agents",
    "Learn from work",
    "See it, move it",
    "Set up",
)


def complete_name(incomplete: str) -> list[str]:
    from local_memory.store.places import Places
    from local_memory.store.project import Project

    with suppress(LocalMemoryError, OSError):
        entries = [entry for store in Project(Places(".")).own for entry in store.entries.values()]
        words = {entry.id if "/" in incomplete else entry.name for entry in entries}
        return sorted(word for word in words if word.startswith(incomplete))
    return []


Name = Annotated[
    str,
    typer.Argument(
        metavar="NAME", help="A memory: its name, or more of its id.", autocompletion=complete_name
    ),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the diff and write nothing.")]
Scope = Annotated[
    str | None,
    typer.Option("--scope", help="team, personal or global.", autocompletion=lambda: layout.SCOPES),
]
Type = Annotated[
    str | None,
    typer.Option(
        "--type",
        help="project, reference, user, feedback, or your own word.",
        autocompletion=lambda: layout.TYPES,
    ),
]
Tags = Annotated[list[str] | None, typer.Option("--tag", help="A tag. Repeat it, or give a comma list.")]
Paths = Annotated[
    list[str] | None, typer.Option("--path", help="A file or glob that it is about. Repeat it.")
]
Guards = Annotated[
    list[str] | None,
    typer.Option("--guard", metavar="COMMAND", help="A command to stop once, with this as the reason."),
]
Supersedes = Annotated[
    list[str] | None,
    typer.Option(
        "--supersedes", metavar="NAME", help="A memory that this one replaces.", autocompletion=complete_name
    ),
]
Body = Annotated[
    str | None, typer.Option("--body", metavar="TEXT", help="The Markdown under the frontmatter.")
]
BodyFile = Annotated[
    str | None, typer.Option("--body-file", metavar="FILE", help="Read the body from FILE; - is stdin.")
]
Confidence = Annotated[
    str | None,
    typer.Option("--confidence", metavar="0..1", help="0.3 tentative, 0.7 confirmed, 0.9 settled."),
]
Expires = Annotated[
    str | None, typer.Option("--expires", metavar="DATE", help="The last day on which it is recalled.")
]


def read_body(body: str | None, file: str | None) -> str | None:
    """The text of `--body` or `--body-file`, in whatever encoding the file was saved."""
    if file is None:
        return body
    if body is not None:
        raise invalid("Give --body or --body-file, not both.")
    if file == "-":
        data = sys.stdin.buffer.read(layout.MAX_TOPIC_BYTES + 1)
    else:
        with open(file, "rb") as opened:
            data = opened.read(layout.MAX_TOPIC_BYTES + 1)
    if len(data) > layout.MAX_TOPIC_BYTES:
        raise LocalMemoryError(
            "limit", "The body is larger than 1 MB.", "Keep a memory short, and link to the rest."
        )
    return decode(data)[0]
