"""Seeded stores of any size, in a throwaway home. Word frequencies follow Zipf's law, as in real prose."""

import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from functools import cache
from itertools import accumulate
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = [sys.executable, "-m", "local_memory"]

_COMMON = """the a to of and in is for we it on with when that not be use are from after before must only each
test build deploy database cache queue service request error retry timeout config migration schema index
token session user api client server worker job log metric alert release branch review script file
staging production local docker postgres redis kafka nginx python node webhook invoice payment email
search upload export import backup restore limit batch lock thread memory disk network proxy certificate
password login role tenant account order customer report dashboard flag feature version upgrade rollback"""


@cache
def vocabulary() -> tuple[list[str], list[float]]:
    """About 20,000 words, commonest first, and their cumulative weights."""
    chance = random.Random(0)
    syllables = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]
    made_up = ("".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(24_000))
    words = list(dict.fromkeys([*_COMMON.split(), *made_up]))
    return words, list(accumulate(1 / (rank + 2) for rank in range(len(words))))


def words(chance: random.Random, count: int) -> list[str]:
    known, weights = vocabulary()
    return chance.choices(known, cum_weights=weights, k=count)


def topic(number: int, seed: int = 0) -> tuple[str, str]:
    """The path and text of one memory: a description of about 10 words and a body of about 90."""
    chance = random.Random(f"{seed}-{number}")
    kind = "reference" if number % 5 == 0 else "project"
    description = words(chance, chance.randint(7, 13))
    name = "-".join([*sorted(set(description), key=lambda word: (-len(word), word))[:3], str(number)])
    day = date(2025, 1, 1) + timedelta(days=chance.randrange(500))
    sentences = [" ".join(words(chance, chance.randint(8, 22))).capitalize() + "." for _ in range(6)]
    tags = ", ".join(chance.sample(_COMMON.split()[25:], 2))
    return f"{kind}/{name}.md", (
        f"---\nname: {name}\ndescription: {' '.join(description).capitalize()}\ntype: {kind}\n"
        f"created: {day}\nlast-updated: {day}\ntags: [{tags}]\n---\n\n"
        f"{' '.join(sentences[:2])}\n\n**Why:** {' '.join(sentences[2:4])}\n\n"
        f"**How to apply:** {' '.join(sentences[4:])}\n"
    )


def fill(repo: Path, size: int, seed: int = 0) -> Path:
    """Write `size` topic files, and no indexes, into the team store of `repo`. Returns the store."""
    store = repo / ".claude" / "memory"
    for kind in ("project", "reference"):
        (store / kind).mkdir(parents=True, exist_ok=True)
    for number in range(size):
        rel, text = topic(number, seed)
        (store / rel).write_bytes(text.encode())
    return store


@contextmanager
def throwaway_home() -> Iterator[Path]:
    """A temporary folder, with this process's environment pointing into it for as long as it lasts."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="local-memory-bench-", ignore_cleanup_errors=True) as made:
        folder = Path(made).resolve()
        home = folder / "home"
        home.mkdir()
        (home / ".gitconfig").write_text(
            "[user]\nname = Benchmark\nemail = bench@example.com\n"
            "[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
        )
        for name in before:
            if name.startswith(("LOCAL_MEMORY_", "CLAUDE", "GIT_", "PYTHONDONTWRITEBYTECODE")):
                del os.environ[name]
        os.environ.setdefault("HF_HOME", os.path.expanduser("~/.cache/huggingface"))
        os.environ.update(HOME=str(home), USERPROFILE=str(home), CLAUDE_CONFIG_DIR=str(home / ".claude"))
        os.environ.update(
            {f"XDG_{k.upper()}_HOME": str(home / k) for k in ("cache", "config", "data", "state")}
        )
        os.environ.update(PYTHONPATH=str(ROOT), GIT_CONFIG_NOSYSTEM="1")
        os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
        try:
            yield folder
        finally:
            os.environ.clear()
            os.environ.update(before)


def project(folder: Path, size: int, seed: int = 0) -> Path:
    """A git repo at `folder` with `size` memories, synced and committed. Call it in a throwaway home."""
    folder.mkdir(parents=True)
    fill(folder, size, seed)
    for command in (
        ["git", "init", "-q"],
        [*PROGRAM, "sync"],
        ["git", "add", "-A"],
        ["git", "commit", "-qm", "Memory"],
    ):
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder
