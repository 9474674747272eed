"""Writers and readers at once, while git switches branches under them."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import corpus
from benchmarks.faults import scenes


def _call(*arguments: str) -> dict:
    done = subprocess.run([*corpus.PROGRAM, *arguments, "--json"], capture_output=True, encoding="utf-8")
    return json.loads(done.stdout) if not done.stderr else {"error": done.stderr}


def _writer(number: int, rounds: int) -> list[str]:
    faults = []
    for turn in range(rounds):
        name = f"w{number}x{turn}"
        for arguments in (
            ("add", f"Written by {name}", "--name", name),
            ("update", "db", "--append", f"{name}."),
        ):
            faults += [
                f"{arguments}: {answer['error']}" for answer in [_call(*arguments)] if "error" in answer
            ]
    return faults


def _reader(rounds: int) -> list[str]:
    faults = []
    for _ in range(rounds):
        for arguments, key in ((("search", "postgres"), "results"), (("list",), "memories")):
            answer = _call(*arguments)
            if "db" not in [memory["name"] for memory in answer.get(key, [])]:
                faults.append(
                    f"{arguments}: {answer.get('error', 'a memory that was there all along is missing')}"
                )
    return faults


def run(folder: Path, processes: int, rounds: int) -> tuple[str, list[str]]:
    scenes.load(folder, "built")
    store = folder / "repo/.claude/memory"
    scenes.git("checkout", "-qb", "other")
    for number in range(20):
        (store / f"project/other-{number}.md").write_text(f"Only on the other branch, {number}.\n")
    scenes.git("add", "-A")
    scenes.git("commit", "-qm", "Other")
    writers, switches = processes // 2, 0
    with ThreadPoolExecutor(processes) as pool:
        jobs = [pool.submit(_writer, number, rounds) for number in range(writers)]
        jobs += [pool.submit(_reader, rounds) for _ in range(processes - writers)]
        while not all(job.done() for job in jobs):
            scenes.git("checkout", "-q", "other" if switches % 2 else "main")
            switches += 1
            time.sleep(0.3)
    faults = [fault for job in jobs for fault in job.result()]
    index, shared = (store / "INDEX.md").read_text(), (store / "project/db.md").read_text()
    for name in (f"w{number}x{turn}" for number in range(writers) for turn in range(rounds)):
        if (
            not (store / f"project/{name}.md").exists()
            or f"[{name}]" not in index
            or shared.count(f"{name}.") != 1
        ):
            faults.append(f"the writes of {name} are not there exactly once")
    calls = writers * rounds * 2, (processes - writers) * rounds * 2
    return f"{processes} processes at once: {calls[0]} writes, {calls[1]} reads, {switches} checkouts", faults
