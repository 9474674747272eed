"""Builds the typer application for the one command that is called, and turns failures into exit codes."""

import inspect
import io
import os
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Annotated, Any

import typer

from local_memory import __version__
from local_memory.cli import coercion, failures, help, options, output
from local_memory.cli.reply import Reply

_ABOUT = "Long-term memory for coding agents, in plain Markdown and git."
_EVERYDAY = ("add", "search", "show", "update", "status")
_Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
_Folder = Annotated[
    str | None, typer.Option("-C", metavar="DIR", help="Run as if in DIR.", show_default=False)
]


def command_names() -> list[str]:
    files = os.listdir(os.path.join(os.path.dirname(__file__), "commands"))
    return sorted(name[:-3].rstrip("_") for name in files if name.endswith(".py") and name[0] != "_")


def build(names: list[str], session: output.Session) -> typer.Typer:
    """The application with these commands."""
    coercion.spare_pydantic()
    app = typer.Typer(
        name="local-memory",
        help=_ABOUT,
        cls=help.Grouped,
        add_completion=len(names) > 1,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown" if sys.stdout.isatty() else None,
        context_settings={"help_option_names": ["--help", "-h"]},
    )

    def tell_version(asked: bool) -> None:
        if asked:
            session.deliver(Reply({"version": __version__}, lambda: print(f"local-memory {__version__}")))
            raise typer.Exit

    @app.callback()
    def before(
        folder: _Folder = None,
        as_json: _Json = False,
        version: Annotated[
            bool, typer.Option("--version", callback=tell_version, is_eager=True, help="Print the version.")
        ] = False,
    ) -> None:
        session.folder = folder or session.folder

    modules = {
        name: import_module(f"local_memory.cli.commands.{name}{'_' * (name == 'import')}") for name in names
    }
    for name in sorted(
        names, key=lambda n: (options.GROUPS.index(modules[n].GROUP), (*_EVERYDAY, n).index(n))
    ):
        module = modules[name]
        epilog = "\n\n".join(f"Example: `{line}`" for line in module.EXAMPLE.split("\n"))
        app.command(name, cls=help.Plain, rich_help_panel=module.GROUP, epilog=epilog)(
            _wrapped(module.command, session)
        )
    return app


def main(arguments: list[str]) -> int:
    """Run one command line and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Left alone, Windows gives a pipe its code page, and turns a file's CRLF into CR CR LF.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace", newline="\n")
    if arguments[:1] == ["help"]:  # as in `git help add`
        arguments = [*arguments[1:], "--help"]
    flags = arguments[: arguments.index("--")] if "--" in arguments else arguments
    session = output.Session(as_json="--json" in flags)
    called = _called(arguments)
    try:
        names = command_names()
        command = typer.main.get_command(build([called] if called in names else names, session))
        status = command.main(arguments or ["--help"], "local-memory", standalone_mode=False)
        sys.stdout.flush()
        return status if isinstance(status, int) else 0
    except (Exception, KeyboardInterrupt) as error:
        return failures.explain(error, session, called)


def _called(arguments: list[str]) -> str:
    """The command's name: the first word that is neither an option nor the value of `-C`."""
    words = iter(arguments)
    for word in words:
        if word == "-C":
            next(words, "")
        elif word in ("--help", "-h") or not word.startswith("-"):
            return word if not word.startswith("-") else ""
    return ""


def _wrapped(command: Callable[..., Reply], session: output.Session) -> Callable[..., int]:
    """`command` with `--json` and `-C` in place of its workspace argument."""

    def run(*, as_json: bool, folder_: str | None, **given: Any) -> int:
        from local_memory.store.places import Places
        from local_memory.workspace import Workspace

        if folder_:
            session.folder = os.path.join(session.folder or "", os.path.expanduser(folder_))
        if session.folder:  # files named in options are relative to it too
            os.chdir(Places(session.folder).cwd)
        if "as_json" in own:
            given["as_json"] = session.as_json
        reply = command(Workspace(on_note=session.note), **given)
        session.deliver(reply)
        return reply.status

    own = inspect.signature(command).parameters
    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = [
        parameter.replace(kind=keyword) for name, parameter in own.items() if name not in ("ws", "as_json")
    ]
    parameters.append(inspect.Parameter("as_json", keyword, default=False, annotation=_Json))
    parameters.append(inspect.Parameter("folder_", keyword, default=None, annotation=_Folder))
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    run.__doc__ = command.__doc__
    return run
