"""How `--help` looks. Typer groups commands only when it draws with rich; piped help is grouped here."""

from itertools import groupby
from typing import Any

from typer.core import TyperCommand, TyperGroup


class Grouped(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _named(super().get_params(ctx))

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        shown = [(name, command) for name, command in self.commands.items() if not command.hidden]
        for group, members in groupby(shown, key=lambda pair: getattr(pair[1], "rich_help_panel", "")):
            with formatter.section(group):
                formatter.write_dl(
                    [(f"{name:<9}", command.get_short_help_str(100)) for name, command in members]
                )


class Plain(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [piece.replace("{", "").replace("}", "") for piece in super().collect_usage_pieces(ctx)]

    def get_params(self, ctx: Any) -> list[Any]:
        return _named(super().get_params(ctx))


def _named(parameters: list[Any]) -> list[Any]:
    """Names an option's value after the option, not after its Python type. A flag shows none."""
    for parameter in parameters:
        if parameter.param_type_name == "option" and not parameter.is_flag:
            parameter.metavar = parameter.metavar or parameter.opts[0].lstrip("-").upper()
        else:
            vars(parameter)["display_type_rich"] = lambda ctx: None
    return parameters
