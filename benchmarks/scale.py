"""Every command at 1,000 and at 10,000 memories, and search at 100,000: nothing may grow faster than the store.

python -m benchmarks.scale [commands] [search]
"""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from benchmarks import corpus, timing

# In this order, each has work to do. The first search, stale and merge fill their caches.
SESSION = """
init
list
show a
search webhook timeout
recall "why does the webhook time out"
context --all
add "Uploads time out after 90 seconds" --name c
update c --append More.
edit c
rename c d
confirm d
contradict d
supersede b --by d
history d
archive d
restore d
share mine
forget mine
undo
sync
lint
stale
merge
status
tidy
diff
log decision "We use a queue"
timeline
resume
guard "make test"
about webhook
distill
journal
lease acquire build
signal send Hello
export --output ../all.zip
import ../notes.md
link ../sibling
config
activate
doctor
uninstall
"""


def session(size: int) -> dict[str, timing.Cost]:
    with corpus.throwaway_home() as folder:
        repo = corpus.project(folder / "repo", size)
        corpus.fill(folder / "sibling", 2, seed=1)
        (folder / "notes.md").write_text("# Notes\n\n## Releases\n\nTag on Fridays.\n")
        os.environ["EDITOR"] = "echo Edited. >>"
        for words in (
            '"Logs are kept a week" --name a',
            '"Uploads take 30 seconds" --name b',
            "Mine --type user",
        ):
            timing.once([*corpus.PROGRAM, "add", *shlex.split(words)], repo)
        lines = map(shlex.split, SESSION.strip().split("\n"))
        return {line[0]: timing.once([*corpus.PROGRAM, *line, "--json"], repo, ok=(0, 1)) for line in lines}


def commands() -> bool:
    small, large = session(1000), session(10_000)
    rows = [
        (
            name,
            f"{a.cpu:.2f}",
            f"{b.cpu:.2f}",
            f"{b.cpu / a.cpu:.1f}x",
            f"{a.megabytes:.0f}",
            f"{b.megabytes:.0f}",
        )
        for name, a, b in ((name, small[name], large[name]) for name in small)
    ]
    timing.print_table(("Command", "CPU s, 1,000", "10,000", "Growth", "Peak MB, 1,000", "10,000"), rows)
    return all(
        large[name].cpu <= 15 * small[name].cpu for name in small
    )  # 10x, and room for a single run's noise


def search(size: int = 100_000) -> None:
    with corpus.throwaway_home() as folder:
        repo = Path(folder, "repo")
        corpus.fill(repo, size)
        subprocess.run(["git", "init", "-q", repo], check=True)
        query = [*corpus.PROGRAM, "search", "--json", "webhook timeout retry"]
        costs = {
            "first search": timing.once(query, repo),
            **timing.compare({"floor": timing.FLOOR, "search": query}, repo, 3),
        }
    rows = [
        (name, f"{c.cpu:.2f}", f"{c.cpu / costs['floor'].cpu:.1f}x", f"{c.megabytes:.0f}")
        for name, c in costs.items()
    ]
    timing.print_table((f"At {size:,}", "CPU s", "Of the floor", "Peak MB"), rows)


def main() -> int:
    parts = sys.argv[1:] or ["commands", "search"]
    linear = "commands" not in parts or commands()
    if "search" in parts:
        search()
    return int(not linear)


if __name__ == "__main__":
    sys.exit(main())
