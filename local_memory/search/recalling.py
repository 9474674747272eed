"""`recall`: the few memories worth adding to a prompt, or none. It imports neither typer nor rich."""

import os
import re
from collections.abc import Collection, Sequence
from datetime import date

from local_memory.errors import invalid
from local_memory.search import standing, sureness
from local_memory.search.finder import Finder, Found
from local_memory.search.library import Library, consult
from local_memory.search.presenting import best_section, present
from local_memory.search.results import Recall, SearchResult
from local_memory.search.shelves import Progress
from local_memory.search.standing import Standing
from local_memory.search.wrapping import as_data, tokens
from local_memory.store.entry import Entry
from local_memory.store.project import Project
from local_memory.text import one_line

MOST = 5
RUNNER_UP = 0.5  # the share of the best score that another memory needs
_PATH = re.compile(r"(?<![\w./\\@-])(?:[A-Za-z]:)?[\w./\\@-]{1,200}[./][A-Za-z]\w*")


def recall(
    project: Project,
    prompt: str,
    *,
    budget: int | None = None,
    paths: Sequence[str] = (),
    strict: bool = False,
    exclude: Collection[str] = (),
    wait: bool = True,
    progress: Progress | None = None,
) -> Recall:
    """What to tell an agent about `prompt`, in at most `budget` tokens.

    paths    files in play, besides those that the prompt names
    strict   only sure matches
    exclude  ids of memories that the agent has seen; their places are not given to weaker ones
    wait     False answers from what is indexed, takes no lock and leaves building to a detached process
    """
    room = project.settings.recall_budget if budget is None else budget
    if room < 1:
        raise invalid(f"The budget must be 1 token or more, not {room}.")
    in_play = [
        *([paths] if isinstance(paths, str) else paths),
        *list(dict.fromkeys(_PATH.findall(prompt[:20_000])))[:20],
    ]

    def resolve(entry: Entry) -> list[Standing]:
        is_topic = entry.rel in project.store(entry.scope).entries
        return [each for each in standing.today(project, entry) if each.in_force] if is_topic else []

    def ask(library: Library) -> Recall:
        ranked = Finder(project, library, prompt, resolve).find(in_play, wait=wait, progress=progress)
        chosen = [found for found in _good_enough(ranked, strict) if found.entry.id not in exclude]
        return _fitted(project, [(found, library.body(found.entry)) for found in chosen], room)

    return consult(project, ask, wait=wait, progress=progress)


def _good_enough(ranked: list[Found], strict: bool) -> list[Found]:
    least = sureness.SURE if strict else sureness.GOOD
    good = [
        found for found in ranked if max(found.best.sureness, (found.own or found.best).sureness) >= least
    ]
    return [found for found in good if found.score >= RUNNER_UP * good[0].score or found.best.names_a_file][
        :MOST
    ]


def _fitted(project: Project, chosen: list[tuple[Found, str]], budget: int) -> Recall:
    """Headings first, for as many as fit; then the bodies share what is left, the best memory's first."""
    memories: list[SearchResult] = []
    blocks: list[str] = []

    def spare() -> int:
        return budget - tokens(as_data("\n\n".join(blocks)))

    for found, body in chosen:
        memory = present(project, found, body)
        blocks.append(_heading(project, memory))
        if spare() < 0:
            blocks.pop()
            break
        memories.append(memory)
    for place, (found, body) in enumerate(chosen[: len(blocks)]):
        heading, share = blocks[place], spare() if place == len(blocks) - 1 else spare() * 2 // 3
        body = _without_title(body, found.entry)
        text = body if tokens(body) < share else best_section(found, chosen[place][1]) or body
        while text := _cut(text.strip(), share):
            blocks[place] = f"{heading}\n{text}"
            if spare() >= 0:
                break
            share, blocks[place] = min(share, tokens(text)) + spare(), heading  # escaping made it longer
    return Recall(memories, as_data("\n\n".join(blocks)))


def _heading(project: Project, memory: SearchResult) -> str:
    inside = memory.path.startswith(project.places.cwd + os.sep)
    facts = [
        os.path.relpath(memory.path, project.places.cwd).replace(os.sep, "/") if inside else memory.path,
        f"updated {age(memory.last_updated)}",
        "confidence not stated" if memory.confidence is None else f"confidence {memory.confidence:g}",
    ]
    facts += [f"from the linked store {memory.origin}"] if memory.origin else []
    facts += [f"replaces {', '.join(memory.replaces)}"] if memory.replaces else []
    facts += [f"STALE: {memory.stale}"] if memory.stale else []
    return f"## {memory.name}: {_cut(one_line(memory.description), 80)}\n({one_line('; '.join(facts))})"


def age(day: str) -> str:
    days = (date.today() - date.fromisoformat(day)).days
    if days < 2:
        return "yesterday" if days == 1 else "today"
    return (
        f"{days} days ago"
        if days < 60
        else f"{days // 30} months ago"
        if days < 730
        else f"{days // 365} years ago"
    )


def _without_title(body: str, entry: Entry) -> str:
    """The body, less a first heading and a text that only repeat what our own heading says."""
    first, _, rest = body.strip().partition("\n")
    said = {entry.description.casefold(), entry.name.replace("-", " ").casefold(), entry.name.casefold()}
    body = rest.strip() if first.lstrip("# ").casefold() in said else body.strip()
    return "" if body.casefold() in said else body


def _cut(text: str, room: int) -> str:
    if tokens(text) <= room:
        return text
    if room < 8:
        return ""
    text = text[: room * 4]
    while tokens(text) >= room:
        text = text[: len(text) * 19 // 20]
    return (text.rpartition(" ")[0] if " " in text[-30:] else text) + "…"
