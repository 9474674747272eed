"""Typer checks every value with pydantic, whose import adds half to our start-up. Plain text needs no check.

This reaches into typer, which is why pyproject.toml holds it to one minor version.
"""

from typing import Any

import typer.core

_checked = getattr(typer.core, "build_runtime_param", None)


class _Plain:
    """Stands in for typer's coercion of one parameter, and calls on it for whatever is not plainly right."""

    def __init__(self, descriptor: Any) -> None:
        self._descriptor = descriptor

    def coerce(self, value: Any, *, param: Any, ctx: Any) -> Any:
        kind, info = self._descriptor.validation_annotation, self._descriptor.parameter_info
        if value is None or (kind is str and isinstance(value, str)):
            return value
        if kind == list[str] and isinstance(value, list | tuple):
            return list(value)
        if (
            kind is int
            and info.min is None
            and info.max is None
            and str(value).isdecimal()
            and len(str(value)) < 10
        ):
            return int(value)
        assert _checked
        return _checked(self._descriptor).coerce(value, param=param, ctx=ctx)


def spare_pydantic() -> None:
    if _checked:  # a typer that works another way is left alone
        vars(typer.core)["build_runtime_param"] = _Plain
