"""Scores duplicate and contradiction detection on labelled pairs.

python -m benchmarks.similarity [FILE.jsonl ...] [--misses] [--semantic]

A line is `{"label": "duplicate" | "contradiction" | "distinct", "a": MEMORY, "b": MEMORY}`, and a memory is
`{"description": ..., "body": ...}`. All the memories of a file go into one store, so a pair counts as found
only if it is also picked from among the others.
"""

import argparse
import json
import os
from collections import Counter
from pathlib import Path

from benchmarks.corpus import throwaway_home
from local_memory.similarity import pairs
from local_memory.store.places import Places
from local_memory.store.project import Project

SETS = Path(__file__).parent / "pairs"
KINDS = ("duplicate", "contradiction")


def write_memory(repo, name, memory):
    folder = repo / ".claude" / "memory" / "project"
    folder.mkdir(parents=True, exist_ok=True)
    description = json.dumps(memory["description"], ensure_ascii=False)
    text = f"---\ndescription: {description}\n---\n\n{memory.get('body', '')}\n"
    (folder / f"{name}.md").write_text(text, encoding="utf-8")


def load(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]


def judge(labelled, repo):
    """What the detector says of each pair."""
    for number, pair in enumerate(labelled):
        for side in "ab":
            write_memory(repo, f"{number}{side}", pair[side])
    found = {(pair.a.name, pair.b.name): pair.kind for pair in pairs.find(Project(Places(repo), print))}
    return [found.get((f"{number}a", f"{number}b"), "distinct") for number in range(len(labelled))]


def scores(labelled, said, kinds=KINDS):
    """Precision and recall. A pair that is found as the wrong kind counts against both."""
    right = sum(pair["label"] == kind for pair, kind in zip(labelled, said, strict=True) if kind in kinds)
    proposed = sum(kind in kinds for kind in said)
    wanted = sum(pair["label"] in kinds for pair in labelled)
    return right / max(proposed, 1), right / max(wanted, 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(SETS.glob("*.jsonl")))
    parser.add_argument("--misses", action="store_true", help="print each pair that was judged wrongly")
    parser.add_argument("--semantic", action="store_true", help="use the embedding model too")
    options = parser.parse_args()
    for path in options.files:
        labelled = load(path)
        with throwaway_home() as folder:
            os.environ["LOCAL_MEMORY_SEMANTIC"] = str(int(options.semantic))
            said = judge(labelled, folder / "repo")
        print(f"{path.name}: {dict(Counter(pair['label'] for pair in labelled))}")
        for title, kinds in (*((kind, (kind,)) for kind in KINDS), ("both", KINDS)):
            print("  {:14} precision {:.3f}  recall {:.3f}".format(title, *scores(labelled, said, kinds)))
        for pair, kind in zip(labelled, said, strict=True):
            if options.misses and kind != pair["label"]:
                print(
                    f"  {pair['label']}, not {kind}: {pair['a']['description']} | {pair['b']['description']}"
                )


if __name__ == "__main__":
    main()
