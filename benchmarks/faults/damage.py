"""Damaged and foreign files in the cache and state folders: the index, the journal, undo records."""

import json
import random
from pathlib import Path

from benchmarks.faults import scenes

_USE = ("rename db postgres", "search postgres", "stale", "status", "forget freeze", "lease acquire build")
_WAYS = (
    "emptied",
    "cut short",
    "overwritten with noise",
    "one bit flipped",
    "swapped with another",
    "newer JSON",
)


def _spoiled(data: bytes, way: str, others: list[bytes], chance: random.Random) -> bytes:
    at = chance.randrange(len(data) or 1)
    return {
        "emptied": b"",
        "cut short": data[:at],
        "overwritten with noise": chance.randbytes(len(data) + 1),
        "one bit flipped": data[:at] + bytes(byte ^ 1 for byte in data[at : at + 1]) + data[at + 1 :],
        "swapped with another": chance.choice(others),
        "newer JSON": b'{"format": 99, "v": 99, "steps": [1]}\n',
    }[way]


def run(folder: Path, chance: random.Random, rounds: int) -> tuple[str, list[str]]:
    scenes.load(folder, "built")
    for line in _USE:
        scenes.run(line)
    scenes.save(folder, "used")
    faults, spoiled = [], 0
    for number in range(rounds):
        scenes.load(folder, "used")
        ours = sorted(
            p for kind in ("cache", "state") for p in (folder / "home" / kind).rglob("*") if p.is_file()
        )
        contents, way = [path.read_bytes() for path in ours], _WAYS[number % len(_WAYS)]
        victims = ours if number < len(_WAYS) else chance.sample(ours, 3)
        for path in victims:
            path.write_bytes(_spoiled(path.read_bytes(), way, contents, chance))
        spoiled += len(victims)
        where = f"{way} {'everywhere' if victims is ours else [path.name for path in victims]}"
        before = scenes.files(folder)
        found = json.loads(scenes.run("search postgres --json")[1]).get("results", [])
        if [result["name"] for result in found[:1]] != ["postgres"] or scenes.files(folder) != before:
            faults.append(f"{where}: search gave {found}")
        for line in (
            'add "A new fact"',
            "undo",
            'log insight "Logged later"',
            "timeline",
            "resume",
            "status",
        ):
            status, said = scenes.run(line)
            if status or (line == "timeline" and "Logged later" not in said):
                faults.append(f"{where}: `{line}` exited {status}: {said[-300:]}")
        if scenes.files(folder) != before:
            faults.append(f"{where}: add and undo did not give the store back")
        for line in ("undo", "restore freeze", "lease list", "stale"):  # these may refuse, in plain words
            if "bug" in (said := scenes.run(line)[1]):
                faults.append(f"{where}: `{line}`: {said[-300:]}")
    return f"{spoiled} cache and state files spoiled in {len(_WAYS)} ways, over {rounds} rounds", faults
