"""Precision and recall of `broken` on seeded histories: `python -m benchmarks.stale.accuracy [SEEDS]`."""

import sys
from collections import Counter

from benchmarks import corpus, timing
from benchmarks.stale import history
from local_memory import Workspace

STEPS = 30


def main(seeds: int) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    with corpus.throwaway_home() as folder:
        for seed in range(seeds):
            played = history.played(folder / str(seed), seed, STEPS)
            truth, ws = played.broken(), Workspace(played.folder)
            found = [item for item in ws.stale().stale if item.state == "broken"]
            for name, (kind, what) in played.cited.items():
                mine = [what in item.citation for item in found if item.name == name]
                right = name in truth and any(mine)
                for row in (kind, "all"):
                    counts.update({(row, "cited"): 1, (row, "broken"): name in truth, (row, "found"): right})
                    counts[row, "false"] += len(mine) - right
    rows = []
    for kind in ("path", "folder", "symbol", "script", "target", "all"):
        cited, broken, found, false = (counts[kind, what] for what in ("cited", "broken", "found", "false"))
        rates = found / max(found + false, 1), found / max(broken, 1)
        rows.append((kind, cited, broken, found, false, *(f"{rate:.3f}" for rate in rates)))
    timing.print_table(("Citation", "Memories", "Broken", "Found", "False", "Precision", "Recall"), rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
