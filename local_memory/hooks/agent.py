"""`local-memory hook EVENT [--host NAME]`: translate, let each part have its say, translate back.

A hook never breaks its host. Whatever goes wrong, it exits 0, prints nothing and leaves a line for `doctor`.
"""

import json

from local_memory.conversation import record
from local_memory.hooks import intake
from local_memory.hooks.event import EVENTS, Event, Reply, load

Payload = dict[str, object]

HOSTS = ("claude", "codex", "cursor", "gemini", "hermes")
ROOM = 10_000  # characters; past that, a host hands the model a file's path instead

# The functions, as `module.function` in this package, that are called with each event and its reply.
_STEPS = {
    "session-start": ("opening.start",),
    "prompt": ("opening.prompt",),
    "pre-tool": ("touching.covering",),
    "post-tool": ("touching.written", "touching.covering", "reminder.count"),
    "tool-failed": ("reminder.count",),
    "stop": ("reminder.stop",),
    "pre-compact": ("opening.compact",),
    "session-end": (),
}


def main(argv: list[str]) -> int:
    name, host = "", "claude"
    try:
        name, host = _arguments(argv)
        data = intake.read()
        if "--plugin" in argv and load("hosts.claude").has_project_hooks():
            return 0
        if answer := respond(name, host, data):
            print(json.dumps(answer), flush=True)
    except (Exception, KeyboardInterrupt) as error:
        _log(Event(name, host), error)
    return 0


def respond(name: str, host: str, data: Payload) -> Payload | None:
    """The host's own form of the answer to its event `data`, or None if there is nothing to say."""
    if host == "claude" and "cursor_version" in data:
        host = "cursor"
        if load("hosts.cursor").has_own_hooks(data):
            return None
    event = Event(name, host)
    event.translator.read(event, data)
    if event.moot or event.places.settings.disabled:
        return None
    reply = Reply(ROOM if event.heard else 0)
    steps = ("learning.before", *_STEPS[event.name], "learning.after")
    if data.get(record.TRIAL):  # `doctor` wants to see that a wire carries, and to leave no trace
        steps = ()
        if not reply.say(record.TRIAL):
            return {record.TRIAL: True}
    for step in steps:
        module, _, function = step.partition(".")
        try:
            getattr(load(module), function)(event, reply)
        except Exception as error:  # one part's fault does not cost the others their say
            _log(event, error)
    if not reply.parts and not reply.deny:
        return None
    if steps:
        if not event.conversation.give(reply.memories) and event.session:
            return None  # what cannot be remembered would be said again and again
        size = len(reply.deny or reply.text)
        record.delivered(event.places.state, event.host, event.name, size, reply.memories)
    answer: Payload = event.translator.write(event, reply)
    return answer


def _arguments(argv: list[str]) -> tuple[str, str]:
    words = [part for word in argv if word not in ("--json", "--plugin") for part in word.split("=", 1)]
    host = "claude"
    if "--host" in words[:-1]:
        at = words.index("--host")
        host, words = words[at + 1].lower(), words[:at] + words[at + 2 :]
    if len(words) != 1 or words[0] not in EVENTS or host not in HOSTS:
        from local_memory import __version__

        raise ValueError(f"local-memory {__version__} does not know `hook {' '.join(argv)}`")
    return words[0], host


def _log(event: Event, error: BaseException) -> None:
    try:
        record.failed(event.places.state, event.host, event.name, error)
    except Exception:
        return
