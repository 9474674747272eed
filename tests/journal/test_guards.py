import time

import pytest

from local_memory.journal import guards
from local_memory.store import layout

GUARDING = "---\ndescription: State is shared\nguards: [terraform destroy]\n---\nAsk the owner first.\n"
PLAIN = "---\ndescription: State is shared\n---\n"


def settled(chat):
    """Files that are no longer too fresh to be trusted, and a table that has been made from them."""
    time.sleep(0.06)
    chat.before("ls")


def test_a_guarded_command_is_stopped_once_in_each_conversation(talk, put, ws):
    put("project/state.md", GUARDING)
    for chat in (talk(), talk("codex")):
        assert chat.before("terraform plan") == ""
        reason = chat.before("cd infra && terraform destroy -auto-approve")
        assert chat.stopped and "State is shared" in reason and "Ask the owner first." in reason
        assert chat.before("terraform destroy") == "" and not chat.stopped
    assert ws.guard("terraform destroy")[0].memory == "team/project/state"
    assert ws.usage()["team/project/state"].delivered == 2


def test_a_stop_that_cannot_be_remembered_is_only_a_note(talk, put):
    put("project/state.md", GUARDING)
    chat = talk()
    chat.session = ""
    assert "State is shared" in chat.before("terraform destroy") and not chat.stopped


def test_guards_hold_with_capture_off_and_in_every_scope(talk, ws, monkeypatch):
    monkeypatch.setenv("LOCAL_MEMORY_CAPTURE", "off")
    for scope in ("personal", "global"):
        ws.add(f"Not in {scope}", scope=scope, guards=[f"make {scope}"])
        assert f"Not in {scope}" in talk().before(f"make {scope}")


def test_an_edit_in_place_a_pull_and_a_removal_take_effect_at_once(talk, put, git, commit):
    put("project/state.md", PLAIN)
    commit()
    settled(talk())
    put("project/state.md", GUARDING)
    assert talk().before("terraform destroy")
    commit()
    for target, stopped in (("HEAD~1", False), ("main", True)):
        settled(talk())
        git("checkout", "-q", target)
        assert bool(talk().before("terraform destroy")) == stopped


@pytest.mark.parametrize("parsed_at_once", [0, 1500])
def test_a_large_store_sees_a_new_file_at_once_and_an_edit_in_place_by_the_next_prompt(
    talk, put, monkeypatch, parsed_at_once
):
    monkeypatch.setattr(guards, "_WATCHED_WHOLE", 0)
    monkeypatch.setattr(layout, "QUICK_FILES", parsed_at_once)
    put("project/state.md", PLAIN)
    settled(talk())
    put("project/state.md", GUARDING)
    talk().prompt("hello")
    assert talk().before("terraform destroy")
    settled(talk())
    put("project/state.md", PLAIN)
    assert not talk().before("terraform destroy")
    settled(talk())
    put("project/new.md", GUARDING.encode("utf-16"))
    assert talk().before("terraform destroy")


def test_a_retired_memory_guards_nothing(talk, put):
    put("project/archive/old.md", GUARDING)
    put("project/past.md", GUARDING.replace("guards", "expires: 2020-01-01\nguards"))
    put("project/replaced.md", GUARDING)
    put("project/new.md", "---\nsupersedes: replaced\n---\nState is per developer now.\n")
    assert talk().before("terraform destroy") == ""
