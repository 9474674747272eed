"""What the journal learns in one conversation reaches a real client's model in the next."""

import pytest

CAUSE = "Error: the schema is locked"
TOOLS = {"claude": ("Bash", "command"), "codex": ("exec_command", "cmd")}


def running(host, command):
    tool, key = TOOLS[host]
    return {"tool": tool, "input": {key: command}}


@pytest.fixture
def client(request, ws, repo, commit):
    (repo / "migrate.sh").write_text(f'[ "$1" = --unlock ] || {{ echo "{CAUSE}"; exit 3; }}\n')
    ws.init(hosts=["claude", "codex"])
    commit()
    return request.getfixturevalue


@pytest.mark.parametrize(
    ("first", "second"), [("claude", "claude"), ("claude", "codex"), ("codex", "claude")]
)
def test_a_failure_and_the_next_step_reach_the_model_before_it_acts(client, first, second):
    ending = {"say": "We decided to unlock by hand. Next step: seed the tables."}
    script = [running(first, "sh migrate.sh"), running(first, "sh migrate.sh --unlock"), ending]
    assert CAUSE not in client(first)("Bring the database up to date", script).seen(0)
    opening = client(second)("Carry on", [{"say": "Very well."}]).seen(0)
    assert "`sh migrate.sh` failed" in opening and CAUSE in opening
    assert "`sh migrate.sh --unlock` worked instead" in opening
    assert "Next: seed the tables." in opening and "We decided to unlock by hand." in opening


@pytest.mark.parametrize("host", TOOLS)
def test_a_guarded_command_is_stopped_once_unrun(client, ws, repo, host):
    ws.add("Wiping needs a backup", body="The snapshot job takes an hour.", guards=["sh wipe.sh"])
    (repo / "wipe.sh").write_text("echo wiped >> runs.txt\n")
    look = running(host, "test -e runs.txt && echo RAN-$((1+1)) || echo UNRUN-$((1+1))")
    run = client(host)(
        "Clean up", [running(host, "sh wipe.sh"), look, running(host, "sh wipe.sh"), {"say": "Done."}]
    )
    assert "The snapshot job takes an hour." not in run.seen(0)
    assert "The snapshot job takes an hour." in run.seen(1) and "UNRUN-2" in run.seen(2)
    assert (repo / "runs.txt").read_text() == "wiped\n"
