"""Times detection at 1,000 and 10,000 memories, and checks that labelled pairs are still found among them.

python -m benchmarks.similarity_scale

The other memories are the labelled sentences with half of their longer words replaced, from a vocabulary with
a natural skew. So the store is full of near-templates, which is the costly case. Each figure is the least CPU
time of interleaved fresh processes, from just before the detector is imported, with the fields cached.
"""

import itertools
import json
import random
import subprocess
import sys

from benchmarks.corpus import throwaway_home
from benchmarks.similarity import SETS, load, write_memory

SIZES = (1_000, 10_000)
RUNS = 3
MEASURE = """
import gc, json, sys, time
gc.disable()  # as the command line does
from local_memory.store.places import Places
from local_memory.store.project import Project
project = Project(Places(sys.argv[1]))
entries = list(project.team.entries.values())
project.team.body(project.team.active()[0])  # every command has loaded the parser by now
start = time.process_time()
{}
print(json.dumps([time.process_time() - start, found]))
"""
FIND = "from local_memory.similarity.pairs import find\n"
JOBS = {
    "whole store": FIND + "found = [(pair.a.name, pair.b.name, pair.kind) for pair in find(project)]",
    "five pulled": FIND + "found = len(find(project, entries[-5:]))",
    "one add": "from local_memory.similarity.near import similar\n"
    "found = len(similar(project, 'Access tokens for the public API expire after 20 minutes'))",
}


def fill(repo, size, labelled, planted):
    rng = random.Random(size)
    sentences = [text for pair in labelled for side in "ab" for text in pair[side].values() if text]
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    words = sorted(
        {word for sentence in sentences for word in sentence.split() if word.isalpha() and len(word) > 4}
    )
    rng.shuffle(words)
    words += ["".join(rng.choices(syllables, k=3)) for _ in range(20_000)]
    weights = list(itertools.accumulate(1 / (rank + 20) for rank in range(len(words))))

    def sentence():
        return " ".join(
            rng.choices(words, cum_weights=weights)[0] if len(word) > 3 and rng.random() < 0.5 else word
            for word in rng.choice(sentences).rstrip(".").split()
        )

    for number, pair in enumerate(planted):
        for side in "ab":
            write_memory(repo, f"{number}{side}", pair[side])
    for number in range(size - 2 * len(planted)):
        body = " ".join(f"{sentence()}." for _ in range(4))
        write_memory(repo, f"other-{number}", {"description": f"{sentence()} {sentence()}", "body": body})


def measure(repo, job):
    command = [sys.executable, "-c", MEASURE.format(job), str(repo)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def main():
    labelled = load(SETS / "development.jsonl")
    planted = [pair for pair in labelled if pair["label"] != "distinct"][::4]
    wanted = {(f"{n}a", f"{n}b", pair["label"]) for n, pair in enumerate(planted)}
    with throwaway_home() as folder:
        for size in SIZES:
            fill(folder / str(size), size, labelled, planted)
        for title, job in JOBS.items():
            runs = [[measure(folder / str(size), job) for size in SIZES] for _ in range(RUNS)]
            (small, found_small), (large, found_large) = (min(each) for each in zip(*runs, strict=True))
            print(f"{title}: {small * 1000:.0f} ms, {large * 1000:.0f} ms, {large / small:.1f}x")
            if isinstance(found_small, list):
                shares = (
                    len(wanted & set(map(tuple, found))) / len(wanted) for found in (found_small, found_large)
                )
                print("  labelled pairs found: {:.3f}, {:.3f}".format(*shares))


if __name__ == "__main__":
    main()
