"""The files of a store that holds no memory yet."""

from local_memory.shipped import shipped
from local_memory.store import layout
from local_memory.text import decode


def index(scope: str, name: str) -> bytes:
    """An index file with no pointers."""
    prefix = "" if name != layout.INDEX else "team-" if scope == "team" else "personal-"
    return shipped(f"templates/store/{prefix}{name}").read_bytes()


def lines(scope: str, name: str) -> set[str]:
    """The lines of that file, which no person wrote. The empty line is one of them."""
    return set(decode(index(scope, name))[0].split("\n"))


def every_line() -> set[str]:
    """The same for any index file of any store."""
    return {
        line for scope in ("team", "personal") for name in layout.INDEX_FILES for line in lines(scope, name)
    }


def gitignore() -> bytes:
    return shipped("templates/store/gitignore").read_bytes()
