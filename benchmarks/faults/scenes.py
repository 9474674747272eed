"""One project in which every writing command has work to do, and running a command in it."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks import corpus
from local_memory.cli import app

# For each command line, those that must run before it.
WRITES = {
    'add "Invoices are sent on the first of the month"': [],
    'add "Uploads time out after 90 seconds" --supersedes timeout-a,timeout-b': [],
    'add "I review in the morning" --type user': [],
    'update db --description "We use Postgres 17" --append More. --type reference': [],
    "edit db": [],
    "rename db postgres": [],
    "share tabs": [],
    "forget db": [],
    "forget db --purge": [],
    "restore db": ["forget db"],
    "undo": ["rename db postgres"],
    "sync": [],
    "config hot_lines 20": [],
    "supersede timeout-a --by timeout-b": [],
    "merge timeout-a --choose timeout-b": [],
    "lint --fix": [],
    "init": [],
    "activate --shims": ["init"],
    "doctor --fix": ["init"],
    "uninstall": ["init"],
    "stale --fix": [],
    "confirm db": [],
    'contradict db "Staging runs MySQL"': [],
    "archive db": [],
    "tidy --apply": [],
    "distill --apply": [],
    "import ../notes.md": [],
    "link ../sibling": [],
}
_TOPICS = {
    "db": "description: We use Postgres 16\npaths: [old.sql]\n---\nSee [[timeout-a]].",
    "timeout-a": "description: Uploads time out after 30 seconds\n---\nSee [db](./db.md).",
    "timeout-b": "description: Uploads time out after 60 seconds\n---",
    "freeze": "description: Freeze: no deploys\nexpires: 2020-01-01\n---",
}


def start(line: str, prepare: Callable[[], None] = lambda: None, log: str = os.devnull) -> int:
    """Run a command line in a fork of this process, which spares its start-up. Returns the process id."""
    sys.stdout.flush()
    child = os.fork()
    if child:
        return child
    status = 70
    try:
        for number, path, mode in ((0, os.devnull, "r"), (1, log, "w"), (2, log, "a")):
            with open(path, mode) as file:
                os.dup2(file.fileno(), number)
        sys.stdout, sys.stderr = (os.fdopen(number, "w", buffering=1) for number in (1, 2))
        prepare()
        status = app.main(shlex.split(line))
    finally:
        os._exit(status)


def wait(child: int) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def run(line: str, prepare: Callable[[], None] = lambda: None) -> tuple[int, str]:
    """The exit status and all output."""
    reader, writer = os.pipe()
    child = start(line, prepare, f"/dev/fd/{writer}")
    os.close(writer)
    with open(reader, encoding="utf-8", errors="replace") as output:
        said = output.read()
    return wait(child), said


def must(line: str) -> str:
    status, said = run(line)
    if status:
        raise RuntimeError(f"`{line}` exited {status}: {said}")
    return said


def git(*arguments: str) -> None:
    subprocess.run(["git", *arguments], check=True, capture_output=True)


def build(folder: Path) -> Path:
    """Make the project in `folder`, the throwaway one, and enter it."""
    repo = folder / "repo"
    store = corpus.fill(repo, 12)
    corpus.fill(folder / "sibling", 2, seed=1)
    (folder / "notes.md").write_text(
        "# Notes\n\n## Releases\n\nTag on Fridays.\n\n## Logs\n\nKept for a week.\n"
    )
    for name, text in _TOPICS.items():
        (store / f"project/{name}.md").write_text(
            f"---\ncreated: 2026-01-01\nlast-updated: 2026-01-01\n{text}\n"
        )
    (repo / "old.sql").write_text("CREATE TABLE orders (id bigint);\n")
    os.chdir(repo)
    os.environ["EDITOR"] = "echo Edited. >>"
    git("init", "-q", "--template=")
    must('add "I prefer tabs" --type user --name tabs')
    must("sync")
    git("add", "-A")
    git("commit", "-qm", "Start")
    git("mv", "old.sql", "new.sql")
    git("commit", "-qm", "Rename")
    for conversation in "abc":
        must(f'log insight "The sandbox rejects cards on Sundays" --conversation {conversation}')
    return repo


def files(folder: Path) -> dict[str, bytes]:
    """The work tree, our wiring in `.git`, the personal stores and the settings, less drafts and locks."""
    places = (folder / "repo", folder / "home/.claude", folder / "home/config", folder / "home/data")
    found = (path for place in places for path in place.rglob("*") if path.is_file())
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in found
        if (".git" not in path.parts or {"hooks", "info", "local-memory"} & set(path.parts))
        and not is_litter(path)
    }


def is_litter(path: Path) -> bool:
    return path.name in (".lock", ".pending") or path.name.startswith(".lm-")


def save(folder: Path, name: str) -> None:
    for part in ("repo", "home"):
        shutil.rmtree(folder / name / part, ignore_errors=True)
        shutil.copytree(folder / part, folder / name / part, symlinks=True)


def load(folder: Path, name: str) -> None:
    """Put the project back as `save` found it, at the same path, by which its state is known."""
    for part in ("repo", "home"):
        shutil.rmtree(folder / part, ignore_errors=True)
        shutil.copytree(folder / name / part, folder / part, symlinks=True, dirs_exist_ok=True)
    os.chdir(folder / "repo")


def stage(folder: Path, line: str) -> None:
    """Save, as `before`, the project ready for `line`."""
    load(folder, "built")
    for earlier in WRITES[line]:
        must(earlier)
    if line == "sync":
        (folder / "repo/.claude/memory/project/by-hand.md").write_text("Written by hand.\n")
    if line == "doctor --fix":
        shutil.rmtree(folder / "repo/.githooks")
    save(folder, "before")
