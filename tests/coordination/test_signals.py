import time

from benchmarks.replay.host import Talk
from local_memory.hooks.agent import respond


def test_each_reader_sees_a_signal_until_it_acknowledges_it(cli, repo):
    def read(holder):
        return [each["text"] for each in cli("signal", "read", "--holder", holder, "--json").json["signals"]]

    (to_all,) = cli("signal", "send", "Rebase <private>x</private>", "--holder", "a", "--json").json[
        "signals"
    ]
    (to_b,) = cli("signal", "send", "Yours", "--to", "b", "--json").json["signals"]
    assert (read("b"), read("c")) == (["Rebase", "Yours"], ["Rebase"])
    assert cli("signal", "ack", to_all["id"], "ffff", "--holder", "b").status == 1 and len(read("b")) == 2
    cli("signal", "ack", to_all["id"], to_b["id"], "--holder", "b")
    assert (read("b"), read("c")) == ([], ["Rebase"])
    assert cli("signal", "send").status == cli("signal", "send", "x" * 2001).status == 2


def test_a_signal_runs_out(ws):
    ws.send_signal("Brief", ttl=0.01)
    time.sleep(0.02)
    assert ws.signals() == []


def test_the_prompt_hook_passes_a_signal_on_once(ws, repo):
    ws.send_signal("The schema changed", to="main", holder="one")
    ws.send_signal("Not for this branch", to="other")
    sender, reader = Talk(respond, repo, "one"), Talk(respond, repo, "two")
    said = reader.prompt("go on")
    assert "The schema changed" in said and "Not for" not in said
    assert reader.prompt("go on") == sender.prompt("go on") == ""


def test_the_hook_and_the_command_agree_on_who_is_meant(ws, repo, monkeypatch):
    monkeypatch.setenv("LOCAL_MEMORY_HOLDER", "me")
    ws.send_signal("My own")
    ws.send_signal("For this worktree", to=str(repo), holder="other")
    assert [signal.text for signal in ws.signals()] == ["My own", "For this worktree"]
    said = Talk(respond, repo, "one").prompt("go on")
    assert "For this worktree" in said and "My own" not in said
