"""Codex CLI: https://developers.openai.com/codex/hooks"""

from local_memory.hooks.event import Event, Reply
from local_memory.hooks.hosts import claude
from local_memory.hooks.hosts.payload import Payload, context, finish, patched, read_shared, text, touch

EVENTS = {name: native for name, native in claude.EVENTS.items() if name != "tool-failed"}
TOOLS = {"Bash": "shell", "apply_patch": "edit"}
ROOM = 10_000


def read(event: Event, data: Payload) -> None:
    read_shared(event, data, TOOLS)
    event.room = 0 if event.name in ("pre-compact", "session-end") else ROOM
    if event.tool == "edit":
        touch(event, patched(text(event.arguments, "command")))
    elif event.tool == "shell" and event.name == "post-tool":
        finish(event, text(data, "tool_response"), None)


def unattended(event: Event) -> bool:
    return False


def write(event: Event, reply: Reply) -> Payload:
    if event.name == "stop":
        return {"decision": "block", "reason": reply.text}
    return context("PostToolUse", reply.text) if event.name == "tool-failed" else claude.write(event, reply)
