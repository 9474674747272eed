"""What the pre-commit hook costs: `python -m benchmarks.precommit [SIZE ...]`."""

import subprocess
import sys
from pathlib import Path

from benchmarks import corpus, timing

NEW = ".claude/memory/project/new.md"
ONE_SIDED = r"---\nsupersedes: [%s]\n---\n"
COLD = "the first in a clone that supersedes another"
HOOK = ["sh", ".githooks/pre-commit"]


def run(repo: Path, *command: str) -> None:
    subprocess.run(command, cwd=repo, check=True, capture_output=True)


def measure(repo: Path, size: int) -> list[list[object]]:
    (repo / "app.py").write_text("pass\n")
    run(repo, *corpus.PROGRAM, "init")
    run(repo, "git", "add", "-A")
    run(repo, "git", "commit", "-qnm", "Wire")
    old = Path(corpus.topic(1)[0]).stem
    add = [*corpus.PROGRAM, "add", "Deploys wait for the token service", "--body", "Its key rotates at noon."]
    cases = {
        "code only": ["sh", "-c", "echo pass >> app.py"],
        "a renamed code file": ["git", "mv", "app.py", "main.py"],
        "a new memory and its pointers": add,
        "one that supersedes another": [*add, "--supersedes", old],
        "the same, recorded at one end only": ["sh", "-c", f"printf -- '{ONE_SIDED}' {old} > {NEW}"],
    }
    cases[COLD] = cases["one that supersedes another"]

    def uncached(number: int) -> list[str]:
        return ["env", f"XDG_CACHE_HOME={repo}-cache-{number}", *HOOK]

    rows: list[list[object]] = []
    for name, command in cases.items():
        run(repo, *command)
        run(repo, "git", "add", "-A")
        costs = timing.compare({"floor": timing.FLOOR, "hook": uncached if name == COLD else HOOK}, repo)
        hook, floor = costs["hook"].cpu, costs["floor"].cpu
        rows.append([f"{size:,}", name, f"{hook * 1000:.0f}", f"{floor * 1000:.0f}", f"{hook / floor:.2f}x"])
        run(repo, "git", "reset", "-q", "--hard")
    return rows


def main() -> None:
    sizes = [int(size) for size in sys.argv[1:]] or [1000, 10_000]
    with corpus.throwaway_home() as home:
        rows = (row for size in sizes for row in measure(corpus.project(home / str(size), size), size))
        timing.print_table(["Memories", "Staged", "Hook, ms", "Floor, ms", "Ratio"], rows)


if __name__ == "__main__":
    main()
