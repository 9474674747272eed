"""Times search, recall and a first index build as whole processes, beside the peers that are installed.

python -m benchmarks.search_speed [SIZE ...] [--runs N] [--basic-memory PROGRAM] [--chart FILE]
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import corpus, timing
from benchmarks.timing import Command, Cost
from local_memory.store.places import Places
from local_memory.store.project import Project

QUERY = "webhook retry timeout"
BARE_BUILD = """
import pathlib, tempfile
from whoosh import analysis, fields, index
schema = fields.Schema(path=fields.ID(stored=True), text=fields.TEXT(analysis.StemmingAnalyzer()))
with tempfile.TemporaryDirectory() as folder, index.create_in(folder, schema).writer() as writer:
    for path in pathlib.Path(".claude/memory").glob("*/*.md"):
        writer.add_document(path=str(path), text=path.read_text("utf-8"))
"""


def prompt() -> str:
    """200 words: 190 as a store uses them, and one memory's description, so that recall has work to do."""
    description = corpus.topic(7)[1].split("description: ")[1].split("\n")[0].split()
    return " ".join(corpus.words(random.Random(1), 200 - len(description)) + description)


def basic_memory(program: str, repo: Path) -> Command:
    """Its search of a copy of the store, which it may rewrite: words only, like ours, and nothing sent anywhere."""
    copy = shutil.copytree(repo / ".claude" / "memory", repo.with_name(f"{repo.name}-copy"))
    os.environ.update(
        BASIC_MEMORY_HOME=str(copy),
        BASIC_MEMORY_CONFIG_DIR=f"{copy}-config",
        BASIC_MEMORY_DEFAULT_SEARCH_TYPE="text",
        BASIC_MEMORY_AUTO_UPDATE="false",
        BASIC_MEMORY_NO_PROMOS="1",
    )
    # On a busy machine it gives up on a few files and exits 1. A smaller index can only make it faster.
    built = timing.once([program, "reindex", "--search"], repo, ok=(0, 1))
    print(f"basic-memory indexed {repo.name} memories in {built.cpu:.0f} s of CPU", file=sys.stderr)
    command = [program, "tool", "search-notes", QUERY, "--json"]
    if b"webhook" not in subprocess.run(command, capture_output=True, check=True).stdout:
        raise SystemExit("basic-memory found nothing, so its time would mean nothing.")
    return command


def answers(repo: Path, options: argparse.Namespace, size: int) -> dict[str, Cost]:
    commands: dict[str, Command] = {
        "floor": timing.FLOOR,
        "search": [*corpus.PROGRAM, "search", QUERY, "--json"],
        "recall": [*corpus.PROGRAM, "recall", prompt(), "--json"],
    }
    if ripgrep := shutil.which("rg"):
        commands["ripgrep"] = [ripgrep, "-il", "--hidden", QUERY.replace(" ", "|"), ".claude/memory"]
    if options.basic_memory and size <= 1000:  # it takes minutes to index 1,000
        commands["basic-memory"] = basic_memory(options.basic_memory, repo)
    return timing.compare(commands, repo, options.runs)


def builds(repo: Path) -> dict[str, Cost]:
    def from_nothing(_: int) -> list[str]:
        shutil.rmtree(Project(Places(repo)).team.cache, ignore_errors=True)
        return [*corpus.PROGRAM, "search", QUERY, "--json"]

    bare = [sys.executable, "-W", "ignore", "-c", BARE_BUILD]
    return timing.compare({"bare Whoosh loop": bare, "first search": from_nothing}, repo, runs=2)


def rows(size: int, costs: dict[str, Cost]) -> Iterator[list[str]]:
    """Each cost beside the first."""
    base_name, base = next(iter(costs.items()))
    for name, cost in costs.items():
        ratio = "" if name == base_name else f"{cost.cpu / base.cpu:.2f}x the {base_name}"
        yield [f"{size:,}", name, f"{cost.cpu * 1000:,.0f}", f"{cost.megabytes:.0f}", ratio]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[100, 1000, 10_000])
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--basic-memory", default=shutil.which("basic-memory"), metavar="PROGRAM")
    parser.add_argument("--no-builds", action="store_true", help="leave out the first index build")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the times at 1,000 memories as SVG")
    options = parser.parse_args()
    by_size: dict[int, dict[str, Cost]] = {}

    def measured(scratch: Path) -> Iterator[list[str]]:
        for size in options.sizes:
            repo = corpus.project(scratch / str(size), size)
            by_size[size] = answers(repo, options, size)
            yield from rows(size, by_size[size])
            if not options.no_builds:
                yield from rows(size, builds(repo))

    with corpus.throwaway_home() as scratch:
        timing.print_table(("memories", "process", "CPU ms", "MB", "ratio"), measured(scratch))
    if options.chart and 1000 in by_size:  # last: a child's peak memory starts from ours
        draw(by_size[1000], options.chart)


def draw(costs: dict[str, Cost], path: Path) -> None:
    from matplotlib import rcParams
    from matplotlib.figure import Figure

    names = {
        "search": "local-memory search",
        "recall": "local-memory recall",
        "floor": "Python, imports only",
    }
    times = sorted(((cost.cpu * 1000, name) for name, cost in costs.items()), reverse=True)
    rcParams["svg.fonttype"] = "none"
    figure = Figure(figsize=(7, 2.4), layout="constrained")
    axes = figure.subplots()
    colours = ["#0969da" if name in ("search", "recall") else "#afb8c1" for _, name in times]
    bars = axes.barh([names.get(name, name) for _, name in times], [ms for ms, _ in times], color=colours)
    axes.bar_label(bars, fmt="{:,.0f} ms", padding=4)
    axes.set(title="One query over 1,000 memories: CPU time of the whole process", xticks=[])
    axes.margins(x=0.15)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(path, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))


if __name__ == "__main__":
    main()
