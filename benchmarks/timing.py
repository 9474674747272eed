"""Timing whole processes. Runs take turns, and the least CPU time counts, so other load matters little."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

FLOOR = [sys.executable, "-W", "ignore", "-c", "import typer, whoosh.index, whoosh.qparser"]
BARE = [sys.executable, "-c", "pass"]

Command = Sequence[str] | Callable[[int], Sequence[str]]  # a function gets the number of the run


class Cost(NamedTuple):
    cpu: float  # seconds, user and system, children included
    wall: float
    megabytes: float  # peak resident memory


def once(command: Sequence[str], cwd: Path, stdin: bytes = b"", ok: Sequence[int] = (0,)) -> Cost:
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as said:
        given.write(stdin)
        given.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdin=given, stdout=said, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in ok:
            said.seek(0)
            raise RuntimeError(f"{command} exited {process.returncode}: {said.read()[-2000:]!r}")
    unit = 1024 * 1024 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / unit)


def compare(
    commands: Mapping[str, Command], cwd: Path, runs: int = 9, stdin: Mapping[str, bytes] | None = None
) -> dict[str, Cost]:
    """The least time and the most memory of each command, after one run that warms its caches."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for run in range(runs + 1):
        for name, command in commands.items():
            cost = once(command(run) if callable(command) else command, cwd, (stdin or {}).get(name, b""))
            if run:
                costs[name].append(cost)
    return {
        name: Cost(min(c.cpu for c in found), min(c.wall for c in found), max(c.megabytes for c in found))
        for name, found in costs.items()
    }


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, ready for the docs."""
    for row in (headers, ["---"] * len(headers)):
        print("| " + " | ".join(row) + " |")
    for cells in rows:
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
