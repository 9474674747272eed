"""Stores that other people wrote: is everything listed, found and kept? Works on copies.

python -m benchmarks.wild FOLDER...      each FOLDER is a `.claude/memory` from some repo
"""

import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks import corpus, timing
from local_memory import Workspace

_INDEXES = ("INDEX.md", "project.md", "reference.md", "MEMORY.md", "README.md")


def contents(store: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in store.rglob("*") if path.is_file()}


def measure(source: Path) -> tuple[list[object], bool]:
    with corpus.throwaway_home() as folder:
        store = folder / "repo/.claude/memory"
        shutil.copytree(source, store, copy_function=shutil.copyfile)
        for path in (store, *store.rglob("*/")):
            path.chmod(0o755)
        subprocess.run(["git", "init", "-q", folder / "repo"], check=True)
        ws, before = Workspace(folder / "repo", on_note=lambda text: None), contents(store)
        topics = {p for p in before if p.suffix == ".md" and not (p.parent == store and p.name in _INDEXES)}
        active = ws.list()
        listed = {Path(memory.path) for memory in [*active, *ws.list(archived=True)]}
        found = sum(m.id in [result.id for result in ws.search(m.description, limit=5)] for m in active)
        read_only = contents(store) == before
        ws.sync()
        after = contents(store)
        lost = sum(
            len(set(data.splitlines()) - set(after[path].splitlines())) for path, data in before.items()
        )
        settled = not ws.sync().changes and contents(store) == after
    row = [f"{len(listed & topics)} of {len(topics)}", f"{found} of {len(active)}", read_only, lost, settled]
    return row, listed == topics and found >= 0.95 * len(active) and read_only and not lost and settled


def main() -> int:
    results = {path: measure(Path(path)) for path in sys.argv[1:]}
    headers = ("Store", "Listed", "In the top 5", "Reading changed nothing", "Lines lost", "Second sync idle")
    timing.print_table(
        headers, ([Path(path).resolve().parent.name, *row] for path, (row, _) in results.items())
    )
    return int(not all(passed for _, passed in results.values()))


if __name__ == "__main__":
    sys.exit(main())
