"""`local-memory update`."""

from typing import Annotated

import typer

from local_memory.cli import options
from local_memory.cli.reply import Reply
from local_memory.cli.writes import written
from local_memory.errors import invalid
from local_memory.workspace import Workspace

GROUP = options.EVERYDAY
EXAMPLE = 'local-memory update postgres-over-mysql --append "New tables need a policy." --tag security'


def command(
    ws: Workspace,
    name: options.Name,
    description: Annotated[
        str | None, typer.Option("--description", metavar="TEXT", help="A new one-line description.")
    ] = None,
    append: Annotated[
        str | None, typer.Option("--append", metavar="TEXT", help="Add a paragraph to the body.")
    ] = None,
    body: options.Body = None,
    body_file: options.BodyFile = None,
    new_name: Annotated[str | None, typer.Option("--name", help="A new name.")] = None,
    type: options.Type = None,
    scope: options.Scope = None,
    confidence: options.Confidence = None,
    tags: options.Tags = None,
    untag: Annotated[list[str] | None, typer.Option("--untag", metavar="TAG", help="Remove a tag.")] = None,
    paths: options.Paths = None,
    unpath: Annotated[
        list[str] | None, typer.Option("--unpath", metavar="PATH", help="Remove a path.")
    ] = None,
    guards: options.Guards = None,
    unguard: Annotated[
        list[str] | None, typer.Option("--unguard", metavar="COMMAND", help="Remove a guarded command.")
    ] = None,
    supersedes: options.Supersedes = None,
    pin: Annotated[
        bool | None, typer.Option("--pin/--unpin", help="Keep it in the hot cache, or stop that.")
    ] = None,
    expires: options.Expires = None,
    dry_run: options.DryRun = False,
) -> Reply:
    """Change a memory's fields or body.

    No other byte of the file changes. Tags, paths and guards are added to; `--expires never` clears the date.
    """
    text = options.read_body(body, body_file)
    single = (description, append, text, new_name, type, scope, confidence, pin, expires)
    if all(value is None for value in single) and not any(
        (tags, untag, paths, unpath, guards, unguard, supersedes)
    ):
        raise invalid("Nothing to change was given.", "See `local-memory update --help`, or use `edit`.")
    outcome = ws.update(
        name,
        description=description,
        body=text,
        append=append,
        new_name=new_name,
        type=type,
        scope=scope,
        confidence=confidence,
        tags=tags or (),
        untag=untag or (),
        paths=paths or (),
        unpath=unpath or (),
        guards=guards or (),
        unguard=unguard or (),
        supersedes=supersedes or (),
        pin=pin,
        expires=expires,
        dry_run=dry_run,
    )
    return written(outcome, dry_run, "Updated {id}")
