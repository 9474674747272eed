"""Each host's own spelling of events and answers."""

import json

import pytest

from local_memory.hooks.event import Event, Reply

ASK = "are money amounts stored as integer cents or floats?"
CURSOR = {"cursor_version": "3.1", "conversation_id": "c"}
PATCH = "*** Begin Patch\n*** Update File: src/money/a.py\n*** Move to: b.py\n@@\n-x\n+y\n*** End Patch\n"


def read(name, host, **data):
    event = Event(name, host)
    event.translator.read(event, data)
    return event


@pytest.mark.parametrize(
    ("name", "host", "tool", "data"),
    [
        ("tool-failed", "claude", "Bash", {"error": "Exit code 3\nboom"}),
        ("post-tool", "cursor", "Shell", {"tool_output": '{"exitCode": 3, "stderr": "boom"}'}),
        (
            "post-tool",
            "gemini",
            "run_shell_command",
            {"tool_response": {"llmContent": "Output: boom\nExit Code: 3"}},
        ),
        ("post-tool", "hermes", "terminal", {"extra": {"result": '{"output": "boom", "exit_code": 3}'}}),
    ],
)
def test_a_failed_command_reads_the_same_everywhere(name, host, tool, data):
    event = read(name, host, tool_name=tool, tool_input={"command": "make"}, **data)
    assert (event.name, event.tool, event.command, event.exit_code) == ("tool-failed", "shell", "make", 3)
    assert "boom" in event.output


def test_codex_has_the_exit_code_only_in_its_transcript(tmp_path):
    rows = [{"payload": {"item": {"id": f"call_{n}", "exit_code": n}}} for n in (3, 0)]
    (path := tmp_path / "t.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    events = [
        read("post-tool", "codex", tool_name="Bash", tool_use_id=f"call_{n}", transcript_path=str(path))
        for n in (3, 0, 9)
    ]
    assert [(e.name, e.exit_code) for e in events] == [
        ("tool-failed", 3),
        ("post-tool", 0),
        ("post-tool", None),
    ]


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        (
            "claude",
            {
                "hookSpecificOutput": {
                    "hookEventName": "PreToolUse",
                    "permissionDecision": "deny",
                    "permissionDecisionReason": "no",
                }
            },
        ),
        ("cursor", {"permission": "deny", "agent_message": "no", "user_message": "no"}),
        ("gemini", {"decision": "deny", "reason": "no"}),
        ("hermes", {"decision": "block", "reason": "no"}),
    ],
)
def test_a_refusal(host, expected):
    event, reply = read("pre-tool", host), Reply(0)
    reply.deny = "no"
    assert event.translator.write(event, reply) == expected


def test_a_note_before_a_call_never_approves_it(hook, cents, repo):
    answer = hook("pre-tool", tool_name="Edit", tool_input={"file_path": str(repo / "src/money/a.py")})
    assert set(answer["hookSpecificOutput"]) == {"hookEventName", "additionalContext"}


def test_codex_patches_name_their_files_and_stop_takes_only_a_block(hook, cents):
    assert "penny" in str(hook("post-tool", "codex", tool_name="apply_patch", tool_input={"command": PATCH}))
    answer = hook("stop", "codex")
    assert set(answer) == {"decision", "reason"} and answer["decision"] == "block"


def test_cursor_running_claudes_hooks_gets_its_own_form_and_no_loop(hook, repo):
    hook("post-tool", tool_name="Write", tool_input={"file_path": "a.py"}, **CURSOR)
    assert hook("stop", status="aborted", **CURSOR) is None
    assert list(hook("stop", status="completed", loop_count=0, **CURSOR)) == ["followup_message"]
    assert hook("stop", status="completed", **CURSOR) is None


def test_cursor_with_both_sets_of_hooks_hears_things_once(hook, ws, cents, repo):
    ws.init(hosts=["claude", "cursor"])
    event = {**CURSOR, "workspace_roots": [str(repo)], "cwd": ""}
    assert hook("session-start", "claude", **event) is None
    assert "cents" in hook("session-start", "cursor", **event)["additional_context"]


def test_gemini(hook, cents):
    answer = hook("prompt", "gemini", prompt=ASK)["hookSpecificOutput"]
    assert answer["hookEventName"] == "BeforeAgent" and "penny" in answer["additionalContext"]
    hook("pre-compact", "gemini", trigger="auto")  # it comes before every turn
    assert hook("prompt", "gemini", prompt=ASK) is None


def test_hermes_gets_the_snapshot_with_the_first_prompt(hook, cents):
    text = hook("prompt", "hermes", extra={"user_message": ASK, "is_first_turn": True})["context"]
    assert "project/cents.md — " in text and "penny" in text
    assert hook("prompt", "hermes", extra={"user_message": ASK, "is_first_turn": False}) is None
    assert hook("stop", "hermes", extra={"attempt": 0})["decision"] == "block"
