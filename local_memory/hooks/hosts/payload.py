"""Taking values of the right type out of a host's JSON, and the fields that most hosts spell alike."""

import os

from local_memory.hooks.event import Event

Payload = dict[str, object]

_PREAMBLES = ("<system-reminder", "<ide_", "<hook_context")


def text(data: Payload, *keys: str) -> str:
    """The first of `keys` that holds a string. A host written in JavaScript can cut an emoji in half."""
    found = next((value for key in keys if isinstance(value := data.get(key), str) and value), "")
    found = found.replace("\0", "?")  # no path may hold one
    return found if found.isascii() else found.encode("utf-8", "replace").decode()


def table(data: Payload, key: str) -> Payload:
    """The object at `key`, which some hosts send as a string of JSON."""
    value = data.get(key)
    if isinstance(value, str) and value.startswith("{"):
        import json

        try:
            value = json.loads(value)
        except ValueError:
            return {}
    return value if isinstance(value, dict) else {}


def number_after(label: str, words: str) -> int | None:
    """The number that follows `label` at the start of a line."""
    digits = f"\n{words}".partition(f"\n{label}")[2][:12].partition("\n")[0].strip()
    return int(digits) if digits.removeprefix("-").isdecimal() else None


def read_shared(event: Event, data: Payload, tools: dict[str, str]) -> None:
    """`tools` gives the neutral kind of each of the host's tools."""
    event.session = text(data, "conversation_id", "session_id")
    event.subagent = text(data, "agent_id")
    event.cwd = text(data, "cwd") or event.launched or os.getcwd()
    event.transcript = text(data, "transcript_path")
    event.source = text(data, "source")
    event.prompt = _own_words(text(data, "prompt"))
    event.continued = bool(data.get("stop_hook_active"))
    event.answer = text(data, "last_assistant_message", "prompt_response")
    event.interrupted = bool(data.get("is_interrupt"))
    event.call = text(data, "tool_use_id")
    event.tool_name = name = text(data, "tool_name")
    event.tool = name and tools.get(name, "mcp" if name.lower().startswith("mcp") else "other")
    event.arguments = table(data, "tool_input")
    if event.tool == "shell":
        event.command = text(event.arguments, "command")
    elif event.tool in ("read", "edit"):
        touch(event, [text(event.arguments, "file_path", "notebook_path", "absolute_path", "path")])


def _own_words(prompt: str) -> str:
    """A prompt without the blocks that a host puts in front: the editor's selection, or what hooks said."""
    while prompt.lstrip().startswith(_PREAMBLES):
        tag, _, rest = prompt.lstrip()[1:].partition(">")
        prompt = rest.partition(f"</{tag.partition(' ')[0]}>")[2].lstrip()
    return prompt


def touch(event: Event, paths: list[str]) -> None:
    full = (os.path.join(event.cwd, os.path.expanduser(path)) for path in paths if path and "\0" not in path)
    event.files = tuple(dict.fromkeys(map(os.path.normpath, full)))


def patched(patch: str) -> list[str]:
    """The files that a patch in the `*** Begin Patch` format names."""
    heads = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:", "*** Move File:")
    lines = (line.partition(":")[2] for line in patch.splitlines() if line.startswith(heads))
    return [path.strip() for line in lines for path in line.split(" -> ")]


def finish(event: Event, output: str, exit_code: int | None, *, failed: bool = False) -> None:
    """Record how a tool call ended."""
    event.output, event.exit_code = output, exit_code
    if failed or exit_code:
        event.name = "tool-failed"


def context(native_event: str, words: str) -> Payload:
    """Claude Code's form for added context, which Codex and Gemini CLI share."""
    return {"hookSpecificOutput": {"hookEventName": native_event, "additionalContext": words}}
