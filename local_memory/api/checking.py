"""Lint."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from local_memory.api.base import Base, Outcome
from local_memory.errors import invalid

if TYPE_CHECKING:
    from local_memory.checks.problem import Problem


@dataclass(frozen=True, kw_only=True)
class Linted(Outcome):
    """`changes` are the repairs, if any were asked for, and `problems` what is left after them."""

    problems: "list[Problem]"


class Checking(Base):
    def lint(
        self, *, staged: bool = False, fix: bool = False, scope: str | None = None, dry_run: bool = False
    ) -> Linted:
        """Check the stores, or one `scope`; with `staged`, only what the next commit would bring in."""
        project = self._project()
        if staged:
            from local_memory.checks.staged import run

            if fix or scope not in (None, "team"):
                raise invalid(
                    "--staged only reads the team store as it is staged.", "Leave out --fix and --scope."
                )
            return Linted(problems=run(project.places), changes=[])
        from local_memory.checks import fixes, lint

        if not fix:
            return Linted(problems=lint.run(project, scope), changes=[])
        written = self._write(
            "lint --fix", lambda project, changes: fixes.plan(project, changes, scope), dry_run
        )
        return Linted(problems=lint.run(written.project, scope), changes=written.changes)
