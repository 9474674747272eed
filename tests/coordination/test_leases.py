import subprocess
import sys
import time
from pathlib import Path

import pytest

from local_memory import LocalMemoryError, Workspace
from local_memory.store.places import Places

RACER = """
import sys
from local_memory import LocalMemoryError, Workspace
import local_memory.coordination.leases
ws = Workspace(".")
print("ready", flush=True)
sys.stdin.read()
try:
    print(ws.acquire_lease("schema", holder=sys.argv[1] or None).holder)
except LocalMemoryError as error:
    print(error.code)
"""


def test_of_twenty_that_race_one_wins(ws):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    racers = [
        subprocess.Popen([sys.executable, "-c", RACER, f"agent-{n}" * (n % 2)], **pipes) for n in range(20)
    ]
    assert [racer.stdout.readline() for racer in racers] == ["ready\n"] * 20
    for racer in racers:
        racer.stdin.close()
    answers = []
    for racer in racers:
        with racer:
            answers.append(racer.stdout.read().strip())
    assert [answer for answer in answers if answer != "held"] == [ws.leases()[0].holder]


def test_only_the_holder_renews_and_releases(cli, repo):
    first = cli("lease", "acquire", "db", "--holder", "a", "--ttl", "1h30m", "--json").json["lease"]
    for action in ("acquire", "renew", "release"):
        ran = cli("lease", action, "DB", "--holder", "b")
        assert ran.status == 1 and "held by a until" in ran.err
    for action in ("renew", "acquire"):
        again = cli("lease", action, "db", "--holder", "a", "--ttl", 5400, "--json").json["lease"]
        assert again["expires"] > first["expires"] and (again["acquired"], again["ttl"]) == (
            first["acquired"],
            5400,
        )
    cli("lease", "release", "db", "--holder", "a", "--dry-run")
    assert cli("lease", "list").out.startswith("db  a  until")
    assert cli("lease", "release", "db", "--force").status == 0
    assert cli("lease", "list", "--json").json == {"leases": []}


def test_a_lease_runs_out(ws):
    ws.acquire_lease("db", holder="a", ttl=0.01)
    time.sleep(0.02)
    with pytest.raises(LocalMemoryError, match="ran out"):
        ws.renew_lease("db", holder="a")
    assert ws.acquire_lease("db", holder="b").holder == "b"


def test_worktrees_share_leases_and_other_projects_do_not(ws, git, commit, tmp_path):
    commit()
    git("worktree", "add", "-q", tmp_path / "tree")
    git("init", "-q", tmp_path / "other")
    ws.acquire_lease("../any name")
    with pytest.raises(LocalMemoryError, match="held by"):
        Workspace(tmp_path / "tree").release_lease("../any name")
    assert Workspace(tmp_path / "other").leases() == [] and ws.release_lease("../any name")


@pytest.mark.parametrize("ttl", ["0", "-5", "soon", "nan", "1e9", "31d", "5ms", "2 months"])
def test_a_bad_time_limit_is_refused(cli, repo, ttl):
    ran = cli("lease", "acquire", "db", f"--ttl={ttl}")
    assert ran.status == 2 and "time limit" in ran.err


def test_a_damaged_file_is_named_and_never_taken_for_no_leases(ws):
    ws.acquire_lease("db")
    path = Path(Places(".").state, "coordination", "leases.json")
    path.write_text('{"v": 1, "leases": [{"name": 1}]}')
    with pytest.raises(LocalMemoryError, match=r"leases\.json is damaged"):
        ws.acquire_lease("db")


def test_the_file_may_be_written_again_by_another_json_tool(ws, repo):
    ws.acquire_lease("schema", holder="a")
    path = Path(Places(repo).state, "coordination", "leases.json")
    path.write_text(path.read_text().replace("900.0", "900"))
    assert ws.renew_lease("schema", holder="a").ttl == 900
