"""Seeded repositories whose truth is known: a model of the code says what each citation should come to."""

import json
import random
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks import corpus

EVENTS = ("delete", "rename", "move_folder", "rename_symbol", "drop_symbol", "move_symbol", "rewrite", "task")
_FUNCTIONS = {
    "py": "def {name}(order):\n{lines}    return order\n\n",
    "ts": "export function {name}(order: Order) {{\n{lines}  return order;\n}}\n\n",
    "go": "func {name}(order Order) Order {{\n{lines}\treturn order\n}}\n\n",
}
_SPELLINGS = {
    "path": (
        "See `{}`.",
        "It lives in {}, near the top.",
        "Read [the code](../../../{}).",
        "Start at `{}:12`.",
    ),
    "folder": ("Everything under `{}/` is ours.", "Look in {}/ first."),
    "symbol": ("Always go through `{}`.", "Call `{}(order)` once.", "The retry is in {}()."),
    "script": ("Run `npm run {}` first.", "```sh\npnpm {}\n```"),
    "target": ("Run `make {}` first.", "```sh\nmake -j4 {}\n```"),
}
_NEVER_THERE = "Unlike `lib/legacy.rb`, `useEffect` and/or `make coffee`; see https://example.com/{}."


@dataclass
class History:
    folder: Path
    chance: random.Random
    files: dict[str, dict[str, str]] = field(default_factory=dict)  # each function's lines, by path and name
    tasks: dict[str, dict[str, str]] = field(default_factory=lambda: {"script": {}, "target": {}})
    cited: dict[str, tuple[str, str]] = field(
        default_factory=dict
    )  # each memory's kind of citation, and what
    written: dict[str, str] = field(default_factory=dict)
    serial: int = 0

    def play(self, steps: int) -> None:
        self.git("init", "-q")
        for _ in range(6):
            folder = f"src/{self.word()}"
            for _ in range(4):
                extension = self.chance.choice(list(_FUNCTIONS))
                self.files[f"{folder}/{self.word()}.{extension}"] = {
                    self.name(): self.lines() for _ in range(4)
                }
            for tasks in self.tasks.values():
                tasks[self.word()] = f"run {self.word()}"
        self.commit()
        for _ in range(steps):
            self.remember()
            self.commit()
            way = self.chance.choice(("straight", "straight", "merge", "squash"))
            if way != "straight":
                self.git("checkout", "-qB", "topic")
                self.remember()
                self.commit()
            for event in (self.chance.choice(EVENTS), "churn"):
                getattr(self, event)()
                self.commit()
            if way != "straight":
                self.git("checkout", "-q", "main")
                self.git("merge", "-q", "--squash" if way == "squash" else "--no-ff", "--no-commit", "topic")
                self.commit()

    def broken(self) -> set[str]:
        return {name for name, (kind, what) in self.cited.items() if what not in self.things(kind)}

    def things(self, kind: str) -> list[str]:
        if kind in self.tasks:
            return list(self.tasks[kind])
        if kind == "symbol":
            return [name for functions in self.files.values() for name in functions]
        return sorted({path.rpartition("/")[0] if kind == "folder" else path for path in self.files})

    def remember(self) -> None:
        kind = self.chance.choice(("path", "path", "path", "folder", "symbol", "symbol", "script", "target"))
        if not self.things(kind):
            return
        name, what = f"note-{self.word()}", self.chance.choice(self.things(kind))
        self.cited[name] = kind, what
        as_field = kind in ("path", "folder") and self.chance.random() < 0.3
        head = f"paths: [{what}{'/**' * (kind == 'folder')}]\n" if as_field else ""
        text = "" if as_field else self.chance.choice(_SPELLINGS[kind]).format(what)
        # Two kinds of decoy: what never existed, and what had gone before the memory was written.
        gone = sorted(what for name in self.broken() for kind, what in [self.cited[name]] if kind == "path")
        past = f"We used to have `{self.chance.choice(gone)}`." if gone else ""
        decoys = _NEVER_THERE.format(self.chance.choice(list(self.files)))
        path = self.folder / ".claude/memory/project" / f"{name}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"---\ndescription: About {self.word()}\n{head}---\n\n{text}\n\n{decoys} {past}\n")

    def delete(self) -> None:
        del self.files[self.file()]

    def rename(self) -> None:
        old = self.file()
        self.files[f"{old.rpartition('/')[0]}/{self.word()}.{old.rpartition('.')[2]}"] = self.files.pop(old)

    def move_folder(self) -> None:
        old, new = self.chance.choice(self.things("folder")), f"pkg/{self.word()}"
        self.files = {path.replace(f"{old}/", f"{new}/"): text for path, text in self.files.items()}

    def rename_symbol(self) -> None:
        path = self.file()
        old = self.chance.choice(list(self.files[path]))
        self.files[path] = {
            self.name() if name == old else name: text for name, text in self.files[path].items()
        }

    def drop_symbol(self) -> None:
        if len(functions := self.files[self.file()]) > 1:
            functions.popitem()

    def move_symbol(self) -> None:
        if len(functions := self.files[self.file()]) > 1:
            self.files[self.file()].update([functions.popitem()])

    def rewrite(self) -> None:
        path = self.file()
        self.files[path] = {name: self.lines() for name in self.files[path]}

    def task(self) -> None:
        tasks = self.tasks[self.chance.choice(list(self.tasks))]
        recipe = tasks.pop(self.chance.choice(list(tasks)))
        tasks[self.word()] = self.chance.choice((recipe, f"run {self.word()}"))

    def churn(self) -> None:
        functions = self.files[self.file()]
        functions[self.chance.choice(list(functions))] += f"    {self.word()}(order)\n"
        self.files[f"src/misc/{self.word()}.py"] = {self.name(): self.lines()}

    def file(self) -> str:
        return self.chance.choice(list(self.files))

    def word(self) -> str:
        self.serial += 1
        return f"{self.chance.choice(corpus.vocabulary()[0][25:400])}{self.serial}"

    def name(self) -> str:
        return self.chance.choice((f"load_{self.word()}", f"load{self.word().capitalize()}"))

    def lines(self) -> str:
        return "".join(f"    order.{self.word()}({self.serial})\n" for _ in range(5))

    def commit(self) -> None:
        texts = {
            path: "".join(_FUNCTIONS[path[-2:]].format(name=n, lines=lines) for n, lines in functions.items())
            for path, functions in self.files.items()
        }
        texts["package.json"] = json.dumps({"scripts": self.tasks["script"]}, indent=2)
        texts["Makefile"] = "".join(
            f"{name}:\n\t{recipe}\n\n" for name, recipe in self.tasks["target"].items()
        )
        texts["CHANGELOG.md"] = "".join(f"- `{what}`\n" for _, what in self.cited.values())
        for path in self.written.keys() - texts.keys():
            (self.folder / path).unlink()
        for path, text in texts.items() - self.written.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_text(text)
        self.written = texts
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", f"Step {self.serial}")

    def git(self, *arguments: str) -> None:
        subprocess.run(["git", *arguments], cwd=self.folder, check=True, capture_output=True)


def played(folder: Path, seed: int, steps: int) -> History:
    folder.mkdir(parents=True)
    history = History(folder, random.Random(seed))
    history.play(steps)
    return history
