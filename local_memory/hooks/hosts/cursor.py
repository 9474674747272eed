"""Cursor: https://cursor.com/docs/hooks"""

import os

from local_memory.hooks import transcript
from local_memory.hooks.event import Event, Reply
from local_memory.hooks.hosts import claude
from local_memory.hooks.hosts.payload import Payload, finish, read_shared, table, text

TOOLS = {**claude.TOOLS, "Shell": "shell", "Delete": "edit"}


def read(event: Event, data: Payload) -> None:
    event.launched = _workspace(data)
    read_shared(event, data, TOOLS)
    event.continued = bool(data.get("loop_count")) or text(data, "status") in ("aborted", "error")
    event.heard = event.heard and event.name != "pre-tool"
    if event.name == "tool-failed":
        event.interrupted = event.interrupted or text(data, "failure_type") == "permission_denied"
        finish(event, text(data, "error_message"), None)
    elif event.name == "post-tool" and event.tool == "shell":
        result = table(data, "tool_output")
        status = result.get("exitCode", 0)
        printed = f"{text(result, 'stdout', 'output')}\n{text(result, 'stderr')}".strip()
        finish(
            event, printed if result else text(data, "tool_output"), status if type(status) is int else None
        )


def has_own_hooks(data: Payload) -> bool:
    """Cursor also runs Claude Code's hooks. Those keep quiet where ours are entered for Cursor itself."""
    return b"local-memory" in transcript.head(
        os.path.join(_workspace(data), ".cursor", "hooks.json"), 1 << 20
    )


def unattended(event: Event) -> bool:
    return False


def write(event: Event, reply: Reply) -> Payload:
    if reply.deny:
        return {"permission": "deny", "agent_message": reply.deny, "user_message": reply.deny}
    if event.name == "stop":
        return {"followup_message": reply.text}
    return {"additional_context": reply.text} | ({"continue": True} if event.name == "prompt" else {})


def _workspace(data: Payload) -> str:
    roots = data.get("workspace_roots")
    first = roots[0] if isinstance(roots, list) and roots and isinstance(roots[0], str) else ""
    return os.environ.get("CURSOR_PROJECT_DIR") or first
