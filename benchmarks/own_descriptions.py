"""On copies of real stores: does a search for each active memory's description find it in the first five?

python -m benchmarks.own_descriptions STORE [STORE ...]
"""

import argparse
import shutil
from pathlib import Path

from benchmarks import corpus
from benchmarks.timing import print_table
from local_memory import Workspace


def row(store: Path, scratch: Path) -> list[object]:
    shutil.copytree(store, scratch / ".claude" / "memory", copy_function=shutil.copyfile)
    ws = Workspace(scratch)
    answers = [
        (memory.id, [result.id for result in ws.search(memory.description, limit=5)]) for memory in ws.list()
    ]
    first, among = (
        sum(found[:1] == [own] for own, found in answers),
        sum(own in found for own, found in answers),
    )
    return [store.resolve().parent.name, len(answers), first, among]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", nargs="+", type=Path)
    stores = parser.parse_args().stores
    with corpus.throwaway_home() as scratch:
        rows = (row(store, scratch / str(number)) for number, store in enumerate(stores))
        print_table(("store", "active memories", "found first", "in the first five"), rows)


if __name__ == "__main__":
    main()
