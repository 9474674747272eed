"""`local-memory add`."""

from typing import Annotated

import typer

from local_memory.cli import options, output
from local_memory.cli.reply import Reply
from local_memory.cli.writes import written
from local_memory.workspace import Workspace

GROUP = options.EVERYDAY
EXAMPLE = 'local-memory add "We use Postgres 16 for row-level security" --tag db --path db/schema.sql'


def command(
    ws: Workspace,
    description: Annotated[str, typer.Argument(metavar="DESCRIPTION", help="What was learned, in one line.")],
    name: Annotated[
        str | None, typer.Option("--name", help="The file's name; else made from the description.")
    ] = None,
    type: options.Type = None,
    scope: options.Scope = None,
    body: options.Body = None,
    body_file: options.BodyFile = None,
    confidence: options.Confidence = None,
    tags: options.Tags = None,
    paths: options.Paths = None,
    guards: options.Guards = None,
    supersedes: options.Supersedes = None,
    pin: Annotated[bool, typer.Option("--pin", help="Keep it in the hot cache.")] = False,
    expires: options.Expires = None,
    dry_run: options.DryRun = False,
) -> Reply:
    """Write down something learned.

    The type picks the scope: project and reference are the team's, user and feedback are personal.
    """
    outcome = ws.add(
        description,
        name=name,
        type=type,
        scope=scope,
        body=options.read_body(body, body_file) or "",
        confidence=confidence,
        pin=pin,
        expires=expires,
        tags=tags or (),
        paths=paths or (),
        guards=guards or (),
        supersedes=supersedes or (),
        dry_run=dry_run,
    )
    reply = written(outcome, dry_run, "Added {id}")

    def show() -> None:
        reply.show()
        for other in outcome.similar:
            output.say(("Similar: ", "yellow"), (other.name, "bold"), f" — {other.description}")
        if outcome.similar and outcome.memory and not dry_run:
            old, new = outcome.similar[0].name, outcome.memory.name
            output.say((f"If this replaces it: local-memory supersede {old} --by {new}", "dim"))

    return Reply({**(reply.data or {}), "similar": outcome.similar}, show)
