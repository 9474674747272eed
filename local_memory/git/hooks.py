"""What git knows of a clone's hooks and settings, and changing those of this clone alone."""

from typing import NamedTuple

from local_memory.git import Repo
from local_memory.git.files import literal


class Setting(NamedTuple):
    scope: str  # system, global, local, worktree or command
    value: str


def hooks_paths(repo: Repo) -> list[Setting]:
    """Every value of `core.hooksPath`. The last one is in force."""
    arguments = ("config", "-z", "--show-scope", "--path", "--get-all", "core.hooksPath")
    words = repo.words(*arguments, check=False)
    return [Setting(*pair) for pair in zip(words[::2], words[1::2], strict=False)]


def local_config(repo: Repo) -> dict[str, str]:
    """The clone's own settings, without includes. Git gives section and key names in lower case."""
    entries = repo.words("config", "--local", "-z", "--list")
    return dict(entry.partition("\n")[::2] for entry in entries)


def set_config(repo: Repo, key: str, value: str | None) -> None:
    """Set, or with None remove, one of the clone's own settings."""
    if value is None:
        repo.run("config", "--local", "--unset-all", key)
    else:
        repo.run("config", "--local", "--replace-all", key, value)


def keeps_modes(repo: Repo) -> bool:
    """Whether git notices executable bits here. On Windows it does not."""
    return repo.text("config", "--bool", "core.fileMode", check=False) != "false"


def modes(repo: Repo, *paths: str) -> dict[str, str]:
    """The mode that the index has for each tracked file at or below `paths`."""
    rows = repo.words("ls-files", "-z", "--stage", "--", *map(literal, paths))
    return {row.partition("\t")[2]: row[:6] for row in rows}


def stage_executable_bit(repo: Repo, path: str) -> None:
    """Mark `path` executable in the index, without staging any change to its content."""
    blob = repo.text("rev-parse", f":0:./{path}")
    prefix = repo.text("rev-parse", "--show-prefix")
    repo.run("update-index", "--cacheinfo", "100755", blob, prefix + path)


def untrack(repo: Repo, paths: list[str]) -> None:
    """Stage the removal of `paths`, and leave the files where they are."""
    repo.run("update-index", "--force-remove", "--", *paths)


def attribute(repo: Repo, name: str, path: str) -> str:
    return repo.words("check-attr", "-z", name, "--", path)[2]


def shell(repo: Repo, command: str, *arguments: str) -> tuple[int, str]:
    """Status and output of `command` in the shell that git gives its hooks, on Windows too."""
    status, out, err = repo.call("-c", f"alias.local-memory-try=!{command}", "local-memory-try", *arguments)
    return status, (out + err).decode("utf-8", "replace").strip()


def scratch(folder: str, program: str | None) -> Repo:
    """`folder` as a new repository with all its files staged, which finds the program where we do."""
    repo = Repo(folder)
    repo.run("init", "--quiet", "--template=")
    repo.run("add", "--all", "--force")
    if program:
        set_config(repo, "local-memory.program", program)
    return repo
