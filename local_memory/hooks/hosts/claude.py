"""Claude Code: https://code.claude.com/docs/en/hooks"""

import os

from local_memory.hooks.event import Event, Reply
from local_memory.hooks.hosts.payload import Payload, context, finish, number_after, read_shared, table, text

EVENTS = {
    "session-start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "pre-tool": "PreToolUse",
    "post-tool": "PostToolUse",
    "tool-failed": "PostToolUseFailure",
    "stop": "Stop",
    "pre-compact": "PreCompact",
    "session-end": "SessionEnd",
}
TOOLS = {
    "Bash": "shell",
    "PowerShell": "shell",
    "Read": "read",
    "Edit": "edit",
    "MultiEdit": "edit",
    "NotebookEdit": "edit",
    "Write": "edit",
}
ROOM = 10_000


def read(event: Event, data: Payload) -> None:
    event.launched = os.environ.get("CLAUDE_PROJECT_DIR", "")
    read_shared(event, data, TOOLS)
    event.room = 0 if event.name in ("pre-compact", "session-end") else ROOM
    if event.name == "tool-failed":
        error = text(data, "error")
        finish(event, error, number_after("Exit code ", error[:40]))
    elif event.name == "post-tool" and event.tool == "shell":
        response = table(data, "tool_response")
        event.interrupted = bool(response.get("interrupted"))
        unfinished = event.interrupted or response.get("backgroundTaskId")
        printed = f"{text(response, 'stdout')}\n{text(response, 'stderr')}".strip()
        finish(event, printed, None if unfinished else 0)


def unattended(event: Event) -> bool:
    """`claude -p` and the SDKs, whose caller takes the last message for the answer."""
    return os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")


def write(event: Event, reply: Reply) -> Payload:
    if reply.deny:
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reply.deny}
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}
    return context(EVENTS[event.name], reply.text)
