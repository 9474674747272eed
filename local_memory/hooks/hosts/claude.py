"""Claude Code: https://code.claude.com/docs/en/hooks"""

import os

from local_memory.hooks import transcript
from local_memory.hooks.event import Event, Reply
from local_memory.hooks.hosts.payload import Payload, context, finish, number_after, read_shared, table, text
from local_memory.store.places import Places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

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


def read(event: Event, data: Payload) -> None:
    event.launched = os.environ.get("CLAUDE_PROJECT_DIR", "")
    read_shared(event, data, TOOLS)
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
    entrypoint = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "")
    return entrypoint.startswith("sdk") or entrypoint.endswith("github-action")


def has_project_hooks() -> bool:
    """Whether the project's own wiring is loaded too, in which case the plugin's hooks keep quiet."""
    places = Places(os.environ.get("CLAUDE_PROJECT_DIR") or ".")
    files = [(places.cwd, "settings.json"), *((f, "settings.local.json") for f in (places.cwd, places.clone))]
    paths = (os.path.join(folder, ".claude", name) for folder, name in files)
    return any(b"hooks/local-memory.sh" in transcript.head(path, 1 << 20) for path in paths)


def past_calls(event: Event) -> "Iterator[Event]":
    """The conversation's latest tool calls, from its transcript."""
    for row in transcript.rows_with(event.transcript, b'"tool_use"', last=4_000_000):
        blocks = table(row, "message").get("content")
        for block in blocks if isinstance(blocks, list) else ():
            if isinstance(block, dict) and block.get("type") == "tool_use":
                call = Event("post-tool", event.host)
                fields = {"cwd": event.cwd, "tool_name": block.get("name"), "tool_input": block.get("input")}
                read_shared(call, fields, TOOLS)
                yield call


def write(event: Event, reply: Reply) -> Payload:
    if reply.deny:
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reply.deny}
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}
    return context(EVENTS[event.name], reply.text)
