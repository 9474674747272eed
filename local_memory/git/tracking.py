"""Which files git tracks, and with which mode; and changing that without staging any content."""

from local_memory.git import Repo
from local_memory.git.files import literal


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
