"""Comparing a large store's memories in a process of its own, which leaves the answer in the cache.

In one of the server's threads it would hold the interpreter, and every other view would wait with it.
"""

import subprocess
import sys
import threading
from pathlib import Path

from local_memory.store.places import Places
from local_memory.store.project import Project

SMALL = 500  # memories that are compared in about a second
FEW = 20  # changed ones that are compared with the rest as quickly


class Comparer:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._seen: set[object] = set()

    def wait(self, folder: str) -> None:
        """Until little is left to compare. If the process fails, the view does the work and says what is wrong."""
        with self._lock:
            project = Project(Places(folder))
            now: set[object] = {(s.scope, *file) for s in project.own for file in s.files.stamps.items()}
            if len(now) > SMALL and len(now - self._seen) > FEW:
                # Not in the repo: `python -m` imports from its working directory.
                command, home = [sys.executable, "-m", __name__, folder], Path(__file__).parents[2]
                subprocess.run(command, cwd=home, stdin=subprocess.DEVNULL, capture_output=True)
            self._seen = now


if __name__ == "__main__":
    from local_memory.similarity import remembered

    remembered.find(Project(Places(sys.argv[1])))
