"""Git processes and time of `stale`, with no cache and again: `python -m benchmarks.stale.speed`."""

import os
import random
import shutil
import subprocess
import time
from pathlib import Path

from benchmarks import corpus, timing

FILES, COMMITS, RUNS = 500, 5000, 5
STALE = [*corpus.PROGRAM, "stale", "--json"]


def build(folder: Path, memories: int) -> None:
    """Each commit edits a file, one in fifty renames one or a function, and memories arrive all along."""
    chance, stream = random.Random(0), []

    def line() -> str:
        return f"    {'_'.join(corpus.words(chance, 2))} = {'.'.join(corpus.words(chance, 3))}()\n"

    def put(path: str, text: str) -> None:
        stream.append(f"M 100644 inline {path}\ndata {len(text.encode())}\n{text}\n")

    files = {
        f"src/part{n % 25}/file{n}.py": [f"def handle_{n}():\n", *(line() for _ in range(120))]
        for n in range(FILES)
    }
    for number in range(COMMITS):
        moment = 1_700_000_000 + number * 3600
        stream.append(
            f"commit refs/heads/main\ncommitter B <bench@example.com> {moment} +0000\ndata 4\nWork\n"
        )
        path = chance.choice(list(files))
        if number % 100 == 49:
            stream.append(f"D {path}\n")
            files[f"src/moved/file{number}.py"] = files.pop(path)
            path = f"src/moved/file{number}.py"
        elif number % 100 == 99:
            files[path][0] = f"def process_{number}():\n"
        else:
            for _ in range(3):
                files[path][chance.randint(1, 120)] = line()
        for changed in [path] if number else files:
            put(changed, "".join(files[changed]))
        if number % (COMMITS // memories) == 0:
            rel, text = corpus.topic(number)
            cited = chance.choice(list(files))
            put(f".claude/memory/{rel}", f"{text}\nSee `{files[cited][0][4:-2]}` in `{cited}`.\n")
    folder.mkdir()
    for command, given in (
        ("init -qb main", ""),
        ("fast-import --quiet", "".join(stream)),
        ("reset -q --hard", ""),
    ):
        subprocess.run(["git", *command.split()], cwd=folder, input=given.encode(), check=True)
    time.sleep(1.1)  # git rereads every file that is as new as its index
    subprocess.run(["git", "status"], cwd=folder, check=True, capture_output=True)


def processes(folder: Path) -> int:
    trace = folder.with_suffix(".trace")
    trace.write_text("")
    subprocess.run(STALE, cwd=folder, env={**os.environ, "GIT_TRACE": str(trace)}, capture_output=True)
    return trace.read_text().count("built-in: git ")


def main() -> None:
    rows = []
    with corpus.throwaway_home() as folder:
        for memories in (10, 100, 1000):
            repo = folder / f"repo{memories}"
            build(repo, memories)
            counts = processes(repo), processes(repo)
            costs = []
            for _ in range(RUNS):
                shutil.rmtree(os.environ["XDG_CACHE_HOME"])
                costs.append([timing.once(STALE, repo, ok=(0, 1)) for _ in range(2)])
            first, second = (min(cost.cpu for cost in column) for column in zip(*costs, strict=True))
            rows.append((memories, *counts, f"{first:.2f} s", f"{second:.2f} s", f"{first / second:.1f}x"))
    headers = ("Memories", "Git processes, first", "Second", "First run", "Second run", "Ratio")
    timing.print_table(headers, rows)


if __name__ == "__main__":
    main()
