"""`kill -9` at random points of every writing command."""

import os
import random
import re
import signal
import sys
import time
from collections import Counter
from pathlib import Path

from benchmarks.faults import scenes

_CHANGES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "os.symlink")
_MOMENT = re.compile(rb"\d{4}-\d\d-\d\dT[\d:.]+Z?|\b[0-9a-f]{6,}\b")  # differs from run to run


def _die_at(point: int, tally: Path | None = None) -> None:
    """Have this process killed just before its `point`th change to the disk, caches aside."""
    seen = 0
    counter = os.open(tally, os.O_WRONLY | os.O_CREAT | os.O_TRUNC) if tally else None

    def audit(event: str, arguments: tuple) -> None:
        nonlocal seen
        writes = event in _CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if writes and "cache" not in str(arguments[0]):
            seen += 1
            if counter is not None:  # one mark a change: `!` for one that readers can see
                shows = event in ("os.rename", "os.remove") and not scenes.is_litter(
                    Path(arguments[event == "os.rename"])
                )
                os.write(counter, b"!" if shows else b".")
            if seen == point:
                os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(audit)


def _files(folder: Path) -> dict[str, bytes]:
    return {name: _MOMENT.sub(b"", data) for name, data in scenes.files(folder).items()}


def _settled(folder: Path) -> dict[str, bytes]:
    scenes.must("sync")
    return _files(folder)


def run(folder: Path, chance: random.Random, kills: int, commands: int) -> tuple[str, list[str]]:
    """A kill comes before a file is replaced or removed, before any change to the disk, or at a random time."""
    faults: list[str] = []
    outcomes: Counter[str] = Counter()
    lines = chance.sample(list(scenes.WRITES), min(commands, len(scenes.WRITES)))
    for number, line in enumerate(lines):
        scenes.stage(folder, line)
        before, not_at_all = _files(folder), _settled(folder)
        scenes.load(folder, "before")
        started = time.perf_counter()
        _, said = scenes.run(line, lambda: _die_at(0, folder / "tally"))
        took, marks = time.perf_counter() - started, (folder / "tally").read_text()
        after, whole = _files(folder), _settled(folder)
        if after == before:
            raise RuntimeError(f"`{line}` had nothing to write, so killing it would prove nothing: {said}")
        wanted = outcomes.total() + len(range(number, kills, len(lines)))
        while outcomes.total() < wanted:
            scenes.load(folder, "before")
            if kinds := chance.choice(["!", "!.", ""]):
                point = chance.choice([at for at, mark in enumerate(marks, 1) if mark in kinds])
                child = scenes.start(line, lambda point=point: _die_at(point))
            else:
                child = scenes.start(line)
                time.sleep(chance.uniform(0, took))
                os.kill(child, signal.SIGKILL)
                time.sleep(0.05)  # for a git process that it had started
            if scenes.wait(child) != -signal.SIGKILL:
                continue
            now = _files(folder)
            torn = [name for name, data in now.items() if data not in (before.get(name), after.get(name))]
            settled = _settled(folder)
            litter = [str(path) for path in (folder / "repo").rglob(".*") if scenes.is_litter(path)]
            if torn or litter or settled not in (whole, not_at_all):
                odd = [name for name in whole.keys() | settled.keys() if settled.get(name) != whole.get(name)]
                faults.append(f"`{line}`: torn {torn}, left behind {litter}, unlike a whole run {odd}")
            outcomes["untouched" if now == before else "landed" if now == after else "halfway"] += 1
    summary = (
        f"{outcomes.total()} kills in {len(lines)} commands: {outcomes['untouched']} before any file changed, "
        f"{outcomes['halfway']} halfway, {outcomes['landed']} after the last"
    )
    return summary, faults
