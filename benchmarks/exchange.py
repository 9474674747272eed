"""Import: does every line of a source arrive, and does the time grow in step with its size?

python -m benchmarks.exchange SOURCE...    counts for your own files or folders
python -m benchmarks.exchange              time at 1,000 and 4,000 notes
"""

import gzip
import json
import os
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks import timing
from local_memory import Workspace
from local_memory.exchange.results import Imported
from local_memory.store import frontmatter, topic
from local_memory.text import decode, one_line

SIZES = (1000, 4000)
_CONTENT_KEYS = (
    *("name", "entityType", "observations", "from", "to", "relationType", "description", "body"),
    *("assertion", "verbatim_quote", "content", "canonical_name", "summary_markdown", "headline"),
)


def content(source: Path) -> Iterator[tuple[str, int, str]]:
    """(file, line, text) for each line that says something, found without the importer's readers.

    In frontmatter and JSON that is each value, since keys and quotes may be spelled anew.
    """
    if source.suffix == ".hmpkg":
        with zipfile.ZipFile(source) as package:
            files = {"data.jsonl.gz": gzip.decompress(package.read("data.jsonl.gz"))}
    elif source.is_file():
        files = {source.name: source.read_bytes()}
    else:
        found = (path for path in source.rglob("*") if path.is_file() and ".git" not in path.parts)
        files = {path.relative_to(source).as_posix(): path.read_bytes() for path in found}
    for name, data in files.items():
        text = decode(data)[0]
        start = 0 if ".json" in name else frontmatter.split(text).body_start
        if start:
            yield from ((name, 1, value) for value in _strings(topic.parse(text).fields))
        for number, line in enumerate(text[start:].split("\n"), text.count("\n", 0, start) + 1):
            if ".json" in name and line.startswith("{") and line.endswith("}"):
                row = json.loads(line)
                values = _strings([row.get("data", row).get(key) for key in _CONTENT_KEYS])
                yield from (
                    (name, number, part) for value in values for part in value.split("\n") if part.strip()
                )
            elif line.strip() not in ("", "§"):
                yield name, number, line


def fates(source: Path, result: Imported) -> dict[str, list[str]]:
    """Each line of `source` as `kept` word for word, `relinked`, `reported` or `lost`."""
    texts = [decode(Path(memory.path).read_bytes())[0] for memory in result.memories]
    kept = one_line("\n".join([*texts, *_strings([topic.parse(text).fields for text in texts])]))
    relinked = {(passage.path, passage.text) for passage in result.relinked}
    reported = {(passage.path, passage.line) for passage in result.left_out}
    quoted = one_line("\n".join(passage.text for passage in result.left_out))
    found: dict[str, list[str]] = {"kept": [], "relinked": [], "reported": [], "lost": []}
    for name, number, line in content(source):
        whole = {(name, None), *((str(parent), None) for parent in Path(name).parents)}
        if one_line(line) in kept:
            fate = "kept"
        elif (name, line) in relinked:
            fate = "relinked"
        else:
            told = (
                (name, number) in reported
                or whole & reported
                or (".json" in name and one_line(line) in quoted)
            )
            fate = "reported" if told else "lost"
        found[fate].append(f"{name}:{number}: {line}")
    return found


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)


def _fresh(folder: Path) -> Path:
    """An empty project, and a home of its own."""
    home = Path(tempfile.mkdtemp(dir=folder))
    os.environ.update(HOME=str(home), USERPROFILE=str(home), CLAUDE_CONFIG_DIR=str(home / "claude"))
    os.environ.update({f"XDG_{kind}_HOME": str(home / kind) for kind in ("CACHE", "CONFIG", "DATA", "STATE")})
    return Path(tempfile.mkdtemp(dir=folder))


def _counts(source: Path, folder: Path) -> list[object]:
    ws = Workspace(_fresh(folder), on_note=lambda text: None)
    result = ws.import_(source)
    found = fates(source, result)
    for line in found["lost"]:
        print("lost:", line, file=sys.stderr)
    again = len(ws.import_(source).changes)
    return [
        "/".join(source.parts[-2:]),
        result.format,
        len(result.memories),
        *map(len, found.values()),
        again,
    ]


def _write(kind: str, size: int, folder: Path) -> Path:
    """`size` linked notes. In the one long file they share a heading, the worst case for naming."""
    said = [
        f"Service {n} retries {n % 7} times and then pages the owner of queue {n * 31}." for n in range(size)
    ]
    path = folder / f"{size}-{kind}"
    if kind == "vault":
        path.mkdir()
        for n, text in enumerate(said):
            (path / f"Note {n}.md").write_text(f"---\ntags: [ops]\n---\n{text} See [[Note {n // 2}]].\n")
    elif kind == "CLAUDE.md":
        path.write_text("".join(f"## Retry policy\n\n{text}\n\n" for text in said))
    else:
        rows = (
            {"type": "entity", "name": f"S{n}", "entityType": "service", "observations": [text]}
            for n, text in enumerate(said)
        )
        path.write_text("\n".join(map(json.dumps, rows)))
    return path


def _times(kind: str, folder: Path) -> list[object]:
    commands = [[sys.executable, "-m", "local_memory", "import", str(_write(kind, n, folder))] for n in SIZES]
    runs = [[timing.once(command, _fresh(folder)).cpu for command in commands] for _ in range(2)]
    small, large = map(min, zip(*runs, strict=True))
    return [kind, f"{small:.1f} s", f"{large:.1f} s", f"{large / small:.1f}"]


def main() -> None:
    os.environ["PYTHONPATH"] = str(Path(__file__).parent.parent)
    with tempfile.TemporaryDirectory() as folder:
        if sources := [Path(argument).resolve() for argument in sys.argv[1:]]:
            headers = (
                "Source",
                "Read as",
                "Memories",
                "Kept",
                "Relinked",
                "Reported",
                "Lost",
                "Second import",
            )
            timing.print_table(headers, (_counts(source, Path(folder)) for source in sources))
        else:
            headers = ("Source", *(f"{size:,} notes" for size in SIZES), "Ratio")
            timing.print_table(
                headers, (_times(k, Path(folder)) for k in ("vault", "CLAUDE.md", "graph.jsonl"))
            )


if __name__ == "__main__":
    main()
