"""Starting a detached process that builds the indexes, for callers that must not wait."""

import os
import sys
import time
from contextlib import suppress

from local_memory.folders import make_private
from local_memory.store.project import Project
from local_memory.store.store import Store

FEW = 20  # changed files that are not worth a process of their own
MANY = 400  # changed files that can be read again in the time of a search
MARKER = "index-build"
PAUSE = 120  # seconds before a build that never finished is tried again


def ready(project: Project) -> list[Store]:
    """The stores whose fields can be had without parsing many files."""
    return [store for store in project.stores if store.unparsed() <= MANY]


def start_build(project: Project) -> None:
    """At most one at a time. Where the cache cannot be written there is nothing to build, and none starts."""
    marker = os.path.join(project.places.cache, MARKER)
    with suppress(OSError):
        make_private(project.places.cache)
        with suppress(FileNotFoundError):
            if abs(time.time() - os.stat(marker).st_mtime) > PAUSE:
                os.unlink(marker)
        os.close(os.open(marker, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        detach([sys.executable, "-m", "local_memory.search.builder", project.places.cwd])


def detach(command: list[str]) -> None:
    import subprocess

    # Not in the repo: `python -m` imports from its working directory, and a repo is not to be trusted.
    home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    # Not DETACHED_PROCESS: a venv's python.exe starts the real one, which would then open a console window.
    flags = getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    null = subprocess.DEVNULL
    process = subprocess.Popen(
        command, cwd=home, stdin=null, stdout=null, stderr=null, start_new_session=True, creationflags=flags
    )
    process.returncode = 0  # nobody will wait for it, and Python would warn about that
