"""Input just past each limit, and awkward input just below it, under a cap on memory and CPU time.

python -m benchmarks.limits [past] [below]
"""

import json
import resource
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import corpus, timing

MEMORY, SECONDS = 1024**3, 60
MB = 1024 * 1024
# Each is repeated to fill a file. They are the shapes on which a scanner or a pattern could take quadratic time.
UNITS = (
    *("[", "[[a", "](", "[a](b.md) ", "`", "``a", "```\n", "\n", " ", "a", "a ", "a/b.py ", "# a\n", "- a\n"),
    *(
        "> ",
        "<!--",
        "<private ",
        "<<<<<<< a\n",
        "password=",
        "a://a:",
        "\\",
        "日",
        "1,",
        "a: [",
        '"',
        "a: b\n",
    ),
)
COMMANDS = ("list", "search word", "lint", "update odd --tag x", "status", "sync")


def capped(repo: Path, line: str, stdin: bytes = b"") -> tuple[int, str, float]:
    """Exit status, output and CPU seconds."""

    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(
        [*corpus.PROGRAM, *line.split()], cwd=repo, input=stdin, capture_output=True, preexec_fn=cap
    )
    took = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return done.returncode, (done.stdout + done.stderr).decode("utf-8", "replace"), took


def _fresh(folder: Path, files: dict[str, str]) -> Path:
    for part in ("repo", "home/cache", "home/state"):
        shutil.rmtree(folder / part, ignore_errors=True)
    store = corpus.fill(folder / "repo", 3)
    subprocess.run(["git", "init", "-q", "--template=", folder / "repo"], check=True)
    for name, text in files.items():
        (store / name).write_bytes(text.encode())
    return folder / "repo"


def _past(folder: Path) -> Iterator[tuple[str, Path, str, bytes, str]]:
    """The case, and the repo, command, input and words expected in the answer."""
    bomb = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30))
    topics = {
        "a topic of 50 MB": ("x" * 50 * MB, "1 MB"),
        "frontmatter of 900 KB": ("---\n" + "a: b\n" * 180_000 + "---\n", "64 KB"),
        "frontmatter 30,000 deep": ("---\na: " + "[" * 30_000 + "]" * 30_000 + "\n---\n", "20 deep"),
        "aliases that expand to 9^30": (f"---\na0: &a0 [x]\n{bomb}---\n", "aliases"),
    }
    for case, (text, words) in topics.items():
        yield f"reading {case}", _fresh(folder, {"odd.md": text}), "search word", b"", words
        yield f"writing {case}", _fresh(folder, {}), "add Fact --body-file -", text.encode(), words
    repo = _fresh(folder, {})
    yield "a name of 81 characters", repo, f"add Fact --name {'x' * 81}", b"", "80 characters"
    yield "hook input of 200 MB", repo, "hook prompt", json.dumps({"prompt": "word " * 40 * MB}).encode(), ""
    with zipfile.ZipFile(folder / "big.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(1100):
            archive.writestr(f"notes/{number}.md", b"a" * (MB - 1))
    yield "an archive of 1.1 GB unpacked", repo, "import ../big.zip", b"", "1 GB"
    for number in range(100_010):
        (repo / f".claude/memory/{number}.md").touch()
    yield "a store of 100,010 files", repo, "search word", b"", "100,000"


def past(folder: Path) -> bool:
    rows = []
    for case, repo, line, stdin, words in _past(folder):
        status, said, took = capped(repo, line, stdin)
        right = words in said and status in (0, 1) if words else (status, said) == (0, "")
        rows.append((case, "as promised" if right else f"WRONG: {status} {said[-200:]!r}", f"{took:.1f}"))
    timing.print_table(("Input", "Answer", "CPU s"), rows)
    return all(row[1] == "as promised" for row in rows)


def below(folder: Path) -> bool:
    places = {
        "body of 1 MB": lambda unit: {"odd.md": "word " + unit * ((MB - 200) // len(unit.encode()))},
        "frontmatter of 64 KB": lambda unit: {
            "odd.md": f"---\ntags: {unit * (64_000 // len(unit.encode()))}\n---\n"
        },
        "index of 1 MB": lambda unit: {"odd.md": "word", "project.md": "- [a]" + unit * (MB // len(unit))},
    }
    rows, failed = [], False
    for place, files in places.items():
        slowest = (0.0, "")
        for unit in UNITS:
            repo = _fresh(folder, files(unit))
            for line in COMMANDS:
                status, said, took = capped(repo, line)
                slowest = max(slowest, (took, f"`{line.split()[0]}` on `{unit!r}`"))
                if status not in (0, 1) or "bug in local-memory" in said or "not enough memory" in said:
                    failed = True
                    print(f"FAULT {place}, {unit!r}, {line}: {status} {said[-200:]!r}", flush=True)
                    break
        rows.append((place, len(UNITS) * len(COMMANDS), slowest[1], f"{slowest[0]:.1f}"))
    timing.print_table(("Filled", "Runs", "Slowest", "CPU s"), rows)
    return not failed


def main() -> int:
    with corpus.throwaway_home() as folder:
        parts = {"past": past, "below": below}
        passed = [parts[name](folder) for name in sys.argv[1:] or parts]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
