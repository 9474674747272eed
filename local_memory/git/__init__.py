"""The only package that builds git command lines. Its modules are small named questions put to a `Repo`."""

import os
from _thread import allocate_lock
from collections.abc import Iterable

from local_memory.errors import LocalMemoryError

# Git sets these for its hooks. They describe the commit at hand and mislead any other question.
_HOOK_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
)
# A user's settings and variables that would change what git prints, or which paths it takes us to mean.
_SETTINGS = (
    "core.quotePath=false",
    "i18n.commitEncoding=UTF-8",
    "i18n.logOutputEncoding=UTF-8",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
)
_VARIABLES = {
    "GIT_DIFF_OPTS": "",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    **{f"GIT_{kind}_PATHSPECS": "0" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")},
}
_environment = allocate_lock()


class Repo:
    """Runs git in `folder` through GitPython, whose own readers lag behind git's formats.

    `in_hook` keeps the variables that git gave a hook, so that the index of the commit at hand is read.
    """

    def __init__(self, folder: "str | os.PathLike[str]", *, in_hook: bool = False) -> None:
        self.folder = os.fspath(folder)
        self.in_hook = in_hook

    def call(self, *args: str, input: bytes | None = None) -> tuple[int, bytes, bytes]:
        """Exit status, output and error output of `git ARGS`."""
        from subprocess import PIPE

        # `-C`, because GitPython falls back on the working directory when a folder is missing.
        options = ["-C", self.folder, *(word for setting in _SETTINGS for word in ("-c", setting))]
        with _environment:  # GitPython can add variables to a child's environment but not take one out
            hidden = (
                {} if self.in_hook else {n: os.environ.pop(n) for n in _HOOK_VARIABLES if n in os.environ}
            )
            try:
                from git.cmd import Git

                started = Git().execute(  # type: ignore[call-overload,unused-ignore]
                    [Git.GIT_PYTHON_GIT_EXECUTABLE or "git", *options, *args],
                    istream=PIPE,
                    as_process=True,
                    env=_VARIABLES,
                )
            except ImportError as error:  # how GitPython says that there is no git
                raise LocalMemoryError("no-git", "Git is not on the PATH.", "Install git.") from error
            finally:
                os.environ.update(hidden)
        out, err = started.communicate(input or b"")
        return started.returncode, out, err

    def run(self, *args: str, input: bytes | None = None, check: bool = True) -> bytes:
        """The output of `git ARGS`. With `check`, a failure is an error in git's own words."""
        status, out, err = self.call(*args, input=input)
        if status and check:
            said = err.decode("utf-8", "replace").strip().splitlines() or [f"exit status {status}"]
            cause = next((line for line in said if line.startswith(("fatal:", "error:"))), said[-1])
            raise LocalMemoryError("git", f"git {args[0]} failed: {cause.rstrip('.')}.")
        return out

    def text(self, *args: str, input: bytes | None = None, check: bool = True) -> str:
        """Like `run`, as text without the last line end."""
        return self.run(*args, input=input, check=check).decode("utf-8", "surrogateescape").rstrip("\r\n")

    def words(self, *args: str, input: bytes | None = None, check: bool = True) -> list[str]:
        """Like `run`, for a command that was given `-z`: each piece of its output."""
        return self.run(*args, input=input, check=check).decode("utf-8", "surrogateescape").split("\0")[:-1]


def request(words: Iterable[str], end: str = "\0") -> bytes:
    """The input of a command that reads paths or names, each followed by `end`."""
    return "".join(word + end for word in words).encode("utf-8", "surrogateescape")
