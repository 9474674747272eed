"""Gemini CLI: https://geminicli.com/docs/hooks/reference"""

import os

from local_memory.hooks.event import Event, Reply
from local_memory.hooks.hosts.payload import Payload, context, finish, number_after, read_shared, table, text

TOOLS = {"run_shell_command": "shell", "read_file": "read", "write_file": "edit", "replace": "edit"}
_EVENTS = {"session-start": "SessionStart", "prompt": "BeforeAgent"}


def read(event: Event, data: Payload) -> None:
    event.launched = os.environ.get("GEMINI_PROJECT_DIR", "")
    read_shared(event, data, TOOLS)
    event.heard = event.heard and event.name != "pre-tool"
    # PreCompress comes before every turn; only a manual one is sure to be followed by a compression.
    event.moot = event.name == "pre-compact" and text(data, "trigger") == "auto"
    if event.name == "post-tool":
        response = table(data, "tool_response")
        output, error = text(response, "llmContent"), text(table(response, "error"), "message")
        status = (number_after("Exit Code: ", output[-300:]) or 0) if event.tool == "shell" else None
        finish(event, output or error, status or (None if error else status), failed=bool(error))


def unattended(event: Event) -> bool:
    """The event does not tell `gemini -p` from a person, so no turn is ever added."""
    return True


def write(event: Event, reply: Reply) -> Payload:
    if reply.deny or event.name == "stop":
        return {"decision": "deny", "reason": reply.deny or reply.text}
    return context(_EVENTS.get(event.name, "AfterTool"), reply.text)
