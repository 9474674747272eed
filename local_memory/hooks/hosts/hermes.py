"""Hermes Agent: https://hermes-agent.nousresearch.com/docs/user-guide/features/hooks"""

from local_memory.hooks.event import Event, Reply
from local_memory.hooks.hosts.payload import Payload, finish, patched, read_shared, table, text, touch

TOOLS = {"terminal": "shell", "read_file": "read", "write_file": "edit", "patch": "edit"}


def read(event: Event, data: Payload) -> None:
    read_shared(event, data, TOOLS)
    extra = table(data, "extra")
    event.heard = event.name in ("prompt", "stop")
    event.opens = event.name == "prompt" and bool(extra.get("is_first_turn"))
    event.prompt, event.answer = text(extra, "user_message"), text(extra, "final_response")
    event.call = text(extra, "tool_call_id")
    event.continued = bool(extra.get("attempt"))
    if event.tool == "edit" and not event.files:
        touch(event, patched(text(event.arguments, "patch")))
    if event.name == "post-tool":
        result = table(extra, "result")
        status, error = result.get("exit_code"), text(result, "error")
        event.interrupted = "blocked" in (text(result, "status"), text(extra, "status"))
        finish(
            event,
            text(result, "output") or error,
            status if type(status) is int else None,
            failed=bool(error),
        )


def unattended(event: Event) -> bool:
    return False


def write(event: Event, reply: Reply) -> Payload:
    if reply.deny or event.name == "stop":
        return {"decision": "block", "reason": reply.deny or reply.text}
    return {"context": reply.text}
