"""Which open failures a prompt leads towards. A host shows a pre-tool note too late, so this comes first."""

import re

from local_memory.journal import failures
from local_memory.journal.journal import Journal
from local_memory.journal.shell.invocation import Invocation

_GLUE = frozenset(("run", "exec", "sh", "py", "js", "ts", "script", "bin", "src"))


def mentioned(journal: Journal, prompt: str) -> list[failures.Trouble]:
    """The open failures that a prompt is about to lead to: it names the command, or what the command does."""
    said = {_root(word) for word in re.findall(r"[^\W_]+", prompt[:20_000].lower())}
    found = []
    for trouble in failures.standing(journal, 20):
        last = trouble.last
        for step, _ in Invocation(last.command, last.folder).work:
            named = " ".join(word for word in [step.program, *step.words[1:]] if not word.startswith("-"))
            program, *rest = [_root(word) for word in re.findall(r"[^\W_]+", named.lower())] or [""]
            rest = [word for word in rest if word not in _GLUE]
            if (set(rest) <= said and any(len(word) > 3 for word in rest)) or {program, *rest[:1]} <= said:
                found.append(trouble)
                break
    return found[:3]


def _root(word: str) -> str:
    """Enough of a stemmer for `tests`, `deploying` and `migrations`, without loading one in every prompt."""
    return re.sub(r"(?<=\w{4})(?:ions?|ing|ed|es|e|s)$", "", word)
