"""Telling another try at the same thing from a step that prepares for it, or has nothing to do with it."""

from local_memory.journal.shell.invocation import Invocation

_GETTING = frozenset(("install", "add", "i", "ci", "chmod"))


def alike(one: Invocation, other: Invocation) -> bool:
    """Whether two commands are tries at one thing: `npm test` and `pnpm test`, but not `npm install`."""
    mine, theirs = _aim(one), _aim(other)
    if not mine[1] or not theirs[1]:  # `pytest` and `python -m pytest`; `make` and `make -j1`
        bare, full = (mine, theirs) if not mine[1] else (theirs, mine)
        same = bare[0].rstrip("0123456789.") == full[0].rstrip("0123456789.")
        return (same and not full[1]) or (bare[0] in full[1] and not full[1] & _GETTING)
    if bool(mine[1] & _GETTING) != bool(theirs[1] & _GETTING):
        return False
    shared = len(mine[1] & theirs[1])
    return shared == min(len(mine[1]), len(theirs[1])) or shared * 2 > max(len(mine[1]), len(theirs[1]))


def _aim(call: Invocation) -> tuple[str, set[str]]:
    """The program of the last step, and the words that say what it is to do."""
    if not call.work:
        return "", set()
    step = call.work[-1][0]
    words = {word.removeprefix("./").rstrip("/") for word in step.words[1:] if not word.startswith("-")}
    return step.program, words - {"run", "exec"} | ({step.program} & _GETTING)
