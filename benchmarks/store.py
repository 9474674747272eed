"""`search` and `add`, as whole processes, against the cost of importing typer and Whoosh.

python -m benchmarks.store [SIZE...]
"""

import random
import sys

from benchmarks import corpus, timing

TARGETS = {("search", 1000): 1.75, ("search", 10_000): 2.5, ("add", 1000): 2.5, ("add", 10_000): 5.0}
MEGABYTES = 150


def measure(size: int) -> dict[str, timing.Cost]:
    def query(run: int) -> list[str]:
        return [*corpus.PROGRAM, "search", "--json", " ".join(corpus.words(random.Random(run), 3))]

    def add(run: int) -> list[str]:
        words = corpus.words(random.Random(-run), 60)
        return [
            *corpus.PROGRAM,
            "add",
            " ".join(words[:10]),
            "--body",
            " ".join(words[10:]),
            "--tag",
            "cache",
        ]

    with corpus.throwaway_home() as folder:
        repo = corpus.project(folder / "repo", size)
        first = timing.once(query(0), repo)
        costs = timing.compare({"floor": timing.FLOOR, "search": query}, repo)
        writes = timing.compare({"floor": timing.FLOOR, "add": add, "search after an add": query}, repo)
        floor = min(costs["floor"], writes["floor"])
        return costs | writes | {"floor": floor, "first search, building the index": first}


def main() -> int:
    rows, missed = [], False
    for size in [int(word) for word in sys.argv[1:]] or [100, 1000, 10_000]:
        costs = measure(size)
        for name, cost in costs.items():
            ratio, target = cost.cpu / costs["floor"].cpu, TARGETS.get((name, size))
            missed |= ratio > (target or ratio) or cost.megabytes >= MEGABYTES
            figures = (f"{cost.cpu * 1000:,.0f}", f"{ratio:.2f}x", f"{target}x" if target else "")
            rows.append((f"{size:,}", name, *figures, f"{cost.megabytes:.0f}"))
    timing.print_table(("Memories", "Command", "CPU ms", "Of the floor", "Target", "Peak MB"), rows)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
