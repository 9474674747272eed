"""A stand-in for an agent's host: it sends one conversation's events, and hears what the hooks answer."""

import json
import subprocess
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.corpus import PROGRAM

Entrance = Callable[[str, str, dict[str, Any]], dict[str, Any] | None]  # event, host, payload


def through_processes(event: str, host: str, payload: dict[str, Any]) -> dict[str, Any] | None:
    command = [*PROGRAM, "hook", event, "--host", host]
    done = subprocess.run(command, input=json.dumps(payload).encode(), capture_output=True, check=True)
    return json.loads(done.stdout) if done.stdout else None


class Talk:
    """Each method gives the text that would reach the model."""

    def __init__(self, entrance: Entrance, folder: Path, session: str, host: str = "claude") -> None:
        self.entrance, self.folder, self.session, self.host = entrance, folder, session, host
        self.transcript = ""
        self.stopped = False  # whether the last event was answered with a refusal
        self._calls = count()

    def send(self, event: str, **fields: Any) -> str:
        common = {"session_id": self.session, "cwd": str(self.folder), "transcript_path": self.transcript}
        said = (self.entrance(event, self.host, common | fields) or {}).get("hookSpecificOutput", {})
        if said.get("permissionDecision", "deny") != "deny":
            raise AssertionError("a hook approved a call")
        self.stopped = "permissionDecision" in said
        return str(said.get("permissionDecisionReason") or said.get("additionalContext") or "")

    def start(self, source: str = "startup") -> str:
        return self.send("session-start", source=source)

    def prompt(self, text: str) -> str:
        return self.send("prompt", prompt=text)

    def before(self, command: str) -> str:
        return self.send("pre-tool", tool_name="Bash", tool_input={"command": command})

    def after(self, command: str, output: str = "", status: int = 0) -> str:
        call = {
            "tool_name": "Bash",
            "tool_input": {"command": command},
            "tool_use_id": f"call-{next(self._calls)}",
        }
        if self.host == "codex":  # which reports no exit status in the event
            return self.send("post-tool", **call, tool_response=output)
        if status:
            return self.send("tool-failed", **call, error=f"Exit code {status}\n{output}")
        return self.send("post-tool", **call, tool_response={"stdout": output, "stderr": ""})

    def run(self, command: str, output: str = "", status: int = 0) -> str:
        """Gives only what was said before the command."""
        said = self.before(command)
        if not self.stopped:
            self.after(command, output, status)
        return said

    def edit(self, path: str) -> str:
        if self.host == "codex":
            patch = f"*** Begin Patch\n*** Update File: {path}\n*** End Patch"
            return self.send("post-tool", tool_name="apply_patch", tool_input={"command": patch})
        return self.send("post-tool", tool_name="Edit", tool_input={"file_path": str(self.folder / path)})

    def reply(self, text: str) -> str:
        return self.send("stop", last_assistant_message=text)

    def end(self) -> str:
        return self.send("session-end", reason="other")
