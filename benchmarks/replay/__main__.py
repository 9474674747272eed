"""Warnings and resume over scripted conversations, one process for each hook call."""

import argparse

from benchmarks import corpus, timing
from benchmarks.replay.host import through_processes
from benchmarks.replay.play import Replay
from local_memory.hooks.agent import respond


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=40)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument(
        "--in-process", action="store_true", help="call the entrance without starting processes"
    )
    options = parser.parse_args()
    entrance = respond if options.in_process else through_processes
    with corpus.throwaway_home() as folder:
        played = [
            Replay(entrance, folder / f"repo-{s}", s).play(options.conversations) for s in options.seeds
        ]
    total = played[0]
    for other in played[1:]:
        total.score.update(other.score)
        total.misses.update(other.misses)
    score = total.score
    measures = {
        "Repeated failures warned of": ("warned", "repeats"),
        "Harmless commands warned of": ("alarmed", "harmless"),
        "Right decision and next step": ("right", "resumes"),
    }
    rows = [
        (name, f"{score[a]} of {score[b]}", f"{score[a] / score[b]:.1%}") for name, (a, b) in measures.items()
    ]
    timing.print_table(("Measure", "Count", "Share"), rows)
    for miss, times in total.misses.most_common():
        print(f"{times}x {miss}")


main()
