"""A first day with the installed program, from a terminal and from a desktop client."""

import json
from pathlib import Path

from benchmarks.installs.account import Account

_NAME = "payment-retries"
_QUESTION = "why do payment retries need an idempotency key?"


def check(account: Account, program: Path) -> None:
    run = account.run
    account.cwd = repo = account.home / "my café"
    repo.mkdir()
    run("git", "init", "-q", "-b", "main")
    run(program, "init")
    body = "A timeout does not mean that the charge failed."
    run(program, "add", "Payment retries need an idempotency key", "--name", _NAME, "--body", body)
    run(program, "search", "charged after a timeout", says=_NAME)
    run("git", "add", "-A")
    run("git", "commit", "-q", "-m", "Remember", env=account.bare)

    settings = json.loads((repo / ".claude" / "settings.json").read_bytes())
    hook = settings["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"]
    memory = repo / ".claude" / "memory" / "project" / f"{_NAME}.md"
    for session, env in (("terminal", account.terminal), ("desktop", account.bare)):
        event = json.dumps({"session_id": session, "cwd": str(repo), "prompt": _QUESTION})
        run("sh", "-c", hook, env=env | {"CLAUDE_PROJECT_DIR": str(repo)}, stdin=event, says=_NAME)
        # Only the program finds a secret: the hook's own fallback would let this through.
        memory.write_bytes(memory.read_bytes() + b"\nDB_PASSWORD=" + b"Winter2031\n")
        run("git", "commit", "-am", "Leak", env=env, status=1, says="[secret]")
        run("git", "checkout", "-q", "--", memory)
    run(program, "doctor")  # also starts the MCP server and tries the merge driver
