"""A disk that fills up, and folders that cannot be written."""

import json
import os
import random
import resource
import shlex
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from benchmarks import corpus
from benchmarks.faults import scenes

_SMALL = 256 * 1024 * 1024
# Root writes anywhere unless it gives that right up.
_AS_A_USER = (
    ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
)


def _fill(folder: Path, spare: int) -> None:
    with suppress(OSError), open(folder / "filler", "wb", buffering=0) as filler:
        while filler.write(bytes(1024 * 1024)):
            pass
    os.truncate(folder / "filler", max((folder / "filler").stat().st_size - spare, 0))


def full(folder: Path, chance: random.Random, commands: int, tries: int) -> tuple[str, list[str]]:
    """On a small file system, such as a tmpfs, the disk is really filled. Elsewhere file sizes are capped."""
    real = shutil.disk_usage(folder).total <= _SMALL
    faults, refused, lines = [], 0, chance.sample(list(scenes.WRITES), min(commands, len(scenes.WRITES)))
    for line in lines:
        scenes.stage(folder, line)
        before = scenes.files(folder)
        scenes.run(line)
        names = scenes.files(folder).keys()
        for _ in range(tries):
            scenes.load(folder, "before")
            if real:
                _fill(folder, 4096 * chance.randrange(12))
                status, said = scenes.run(line)
                (folder / "filler").unlink()
            else:
                cap = (chance.randrange(3000),) * 2
                status, said = scenes.run(
                    line, lambda cap=cap: resource.setrlimit(resource.RLIMIT_FSIZE, cap)
                )
            now = scenes.files(folder)
            refused += now == before
            clear = "bug" not in said and "Traceback" not in said
            if not clear or (now == before and not status) or (now != before and now.keys() != names):
                faults.append(f"`{line}` exited {status}: {said[-300:]}")
            scenes.must("sync")
    kind = "a full disk" if real else "a cap on file size"
    return f"{len(lines) * tries} writes under {kind}: {refused} refused whole, the others landed", faults


def read_only(folder: Path) -> tuple[str, list[str]]:
    if _AS_A_USER and not shutil.which(_AS_A_USER[0]):
        return "read-only folders: not tried, since this is root and there is no setpriv", []
    cases = [
        ("home", "search postgres", None),
        ("home", 'add "A new fact"', None),
        ("home", 'add "Mine" --type user', "io"),
        ("home", "forget db", "no-state"),
        ("repo", "search postgres", None),
        ("repo", 'add "A new fact"', "io"),
        ("repo", 'add "Mine" --type user', None),
        ("repo/.claude/memory/project", "rename db postgres", "io"),
        ("repo/.claude/memory/project", "share tabs", "io"),
    ]
    faults = []
    for place, line, code in cases:
        scenes.load(folder, "built")
        before = scenes.files(folder)
        subprocess.run(["chmod", "-R", "a-w", folder / place], check=True)
        done = subprocess.run(
            [*_AS_A_USER, *corpus.PROGRAM, *shlex.split(line), "--json"], capture_output=True
        )
        subprocess.run(["chmod", "-R", "u+w", folder / place], check=True)
        answer = json.loads(done.stdout)
        changed = scenes.files(folder) != before
        wrote_as_told = changed == (code is None and line.startswith("add"))
        if answer.get("error", {}).get("code") != code or not wrote_as_told or answer.get("results") == []:
            faults.append(f"`{line}` with {place} read-only: {answer}")
    return f"{len(cases)} commands with read-only folders", faults
