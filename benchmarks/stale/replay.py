"""Every `broken` finding at any commit of a real repo: `python -m benchmarks.stale.replay PATH...`.

It works on a clone of its own and prints each finding once, with the memory's line, for a reader to judge.
"""

import subprocess
import sys
from pathlib import Path

from benchmarks import corpus
from local_memory import Workspace
from local_memory.text import decode, inert


def replay(source: Path, clone: Path) -> None:
    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=clone, capture_output=True, text=True).stdout

    clone.mkdir()
    git("clone", "-q", "--shared", str(source), ".")
    seen: set[tuple[str, str]] = set()
    commits = git("rev-list", "--first-parent", "--reverse", "HEAD").split()
    for commit in commits:
        git("read-tree", "--reset", "-u", commit)
        git("update-ref", "--no-deref", "HEAD", commit)
        git("read-tree", "--reset", commit)  # also where a file's content could not be fetched
        for item in Workspace(clone, on_note=lambda _: None).stale().stale:
            if item.state == "broken" and (item.name, item.citation) not in seen:
                seen.add((item.name, item.citation))
                line = decode(Path(item.path).read_bytes())[0].split("\n")[item.line - 1]
                at = max(line.find(item.citation) - 60, 0)
                print(
                    inert(
                        f"{commit[:7]} {item.name}: {item.citation}: {item.detail}\n    {line[at : at + 180]}"
                    )
                )
    print(f"{source.name}: {len(commits)} commits, {len(seen)} findings", flush=True)


if __name__ == "__main__":
    sources = [Path(argument).resolve() for argument in sys.argv[1:]]
    with corpus.throwaway_home() as folder:
        for number, source in enumerate(sources):
            replay(source, folder / str(number))
