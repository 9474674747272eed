"""Codex CLI: https://developers.openai.com/codex/hooks"""

import json

from local_memory.hooks import transcript
from local_memory.hooks.event import Event, Reply
from local_memory.hooks.hosts import claude
from local_memory.hooks.hosts.payload import (
    Payload,
    context,
    finish,
    number_after,
    patched,
    read_shared,
    table,
    text,
    touch,
)

TOOLS = {"Bash": "shell", "apply_patch": "edit"}


def read(event: Event, data: Payload) -> None:
    read_shared(event, data, TOOLS)
    if event.tool == "edit":
        touch(event, patched(text(event.arguments, "command")))
    if event.name == "post-tool" and event.tool in ("shell", "edit"):
        output = text(data, "tool_response")
        status = number_after("Exit code: ", output[:30]) if output.startswith("Exit code: ") else None
        finish(event, output, _exit_code(event) if status is None else status)


def unattended(event: Event) -> bool:
    """`codex exec`, which only the first line of the transcript tells."""
    return b'"source":"exec"' in transcript.head(event.transcript)


def write(event: Event, reply: Reply) -> Payload:
    if event.name == "stop":
        return {"decision": "block", "reason": reply.text}
    return context("PostToolUse", reply.text) if event.name == "tool-failed" else claude.write(event, reply)


def _exit_code(event: Event) -> int | None:
    """The event does not carry it. The transcript has it by now."""
    wanted = json.dumps(event.call).encode()
    for row in transcript.rows_with(event.transcript, wanted, last=2_500_000) if event.call else ():
        payload = table(row, "payload")
        status = (table(payload, "item") or payload).get("exit_code")
        if status is None:
            status = number_after("Process exited with code ", text(payload, "output")[:200])
        if isinstance(status, int):
            return status
    return None
