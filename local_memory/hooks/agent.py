"""`local-memory hook EVENT [--host NAME]`: translate, let each part have its say, translate back.

A hook never breaks its host. Whatever goes wrong, it exits 0, prints nothing and leaves a line for `doctor`.
"""

import json
import os
import sys

from local_memory.hooks import intake
from local_memory.hooks.event import EVENTS, Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from local_memory.hooks.hosts.payload import Payload

HOSTS = ("claude", "codex")

# The functions, as `module.function` in this package, that are called with each event and its reply.
_STEPS: dict[str, tuple[str, ...]] = dict.fromkeys(EVENTS, ())


def main(argv: list[str]) -> int:
    name, host = "", "claude"
    try:
        name, host = _arguments(argv)
        answer = respond(name, host, intake.read())
        if answer:
            os.write(1, json.dumps(answer).encode() + b"\n")
    except (Exception, KeyboardInterrupt) as error:
        _log(Event(name, host), error)
    return 0


def respond(name: str, host: str, data: "Payload") -> "Payload | None":
    """The host's own form of the answer to its event `data`, or None if there is nothing to say."""
    event = Event(name, host)
    translator = _load(f"hosts.{host}")
    translator.read(event, data)
    if event.places.settings.disabled:
        return None
    reply = Reply(event.room)
    for step in ("learning.before", *_STEPS[event.name], "learning.after"):
        module, _, function = step.partition(".")
        try:
            getattr(_load(module), function)(event, reply)
        except Exception as error:  # one part's fault does not cost the others their say
            _log(event, error)
    if not reply.parts and not reply.deny:
        return None
    from local_memory.conversation import record

    event.conversation.give(reply.memories)
    record.delivered(
        event.places.state, event.host, event.name, len(reply.deny or reply.text), reply.memories
    )
    answer: Payload = translator.write(event, reply)
    return answer


def _arguments(argv: list[str]) -> tuple[str, str]:
    words = [part for word in argv if word != "--json" for part in word.split("=", 1)]
    host = "claude"
    if "--host" in words[:-1]:
        at = words.index("--host")
        host, words = words[at + 1].lower(), words[:at] + words[at + 2 :]
    if len(words) != 1 or words[0] not in EVENTS or host not in HOSTS:
        from local_memory import __version__

        raise ValueError(f"local-memory {__version__} does not know `hook {' '.join(argv)}`")
    return words[0], host


def _load(module: str) -> "ModuleType":
    __import__(name := f"local_memory.hooks.{module}")
    return sys.modules[name]


def _log(event: Event, error: BaseException) -> None:
    try:
        from local_memory.conversation import record

        record.failed(event.places.state, event.host, event.name, error)
    except Exception:
        return
