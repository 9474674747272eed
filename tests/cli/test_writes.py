"""What holds for every command that writes."""

import shlex

import pytest

WRITES = [
    "add 'Queues are durable'",
    "add 'We use Postgres 17' --supersedes db",
    "update db --append More --tag x",
    "update db --scope global",
    "edit db",
    "rename db postgres",
    "share mine",
    "forget db",
    "restore old",
    "supersede db --by tokens",
    "sync",
    "lint --fix",
    "merge torn --choose theirs",
    "stale --fix",
    "confirm db",
    "contradict db 'Saw MySQL'",
    "archive db",
    "tidy --apply",
    "tidy --promote db",
    "import notes.md",
    "link ../other",
    "config hot_lines 50",
    "init",
]


@pytest.fixture
def files(ws, repo, home, put, git, commit, snapshot, tmp_path, monkeypatch):
    """A project with something for each command to do. It gives the user's files."""
    monkeypatch.setenv("EDITOR", "echo Edited. >>")
    (repo / "a.py").write_text("print()\n")
    (repo / "notes.md").write_text("Releases are cut on Tuesdays.\n")
    put(tmp_path / "other/.claude/memory/theirs.md", "Their fact.\n")
    ws.add("We use Postgres", name="db", paths="a.py", confidence=0.9)
    ws.add("Short commits", name="mine", type="user")
    put("project/archive/old.md", "An old fact.\n")
    put("project/tokens.md", "---\nexpires: 2020-01-01\n---\nTokens last an hour.\n")
    put("project/torn.md", "<<<<<<< a\nRetry twice.\n=======\nRetry ten times.\n>>>>>>> b\n")
    commit()
    git("mv", "a.py", "b.py")
    folders = (repo, home / ".claude", home / "config", home / "data")
    return lambda: [
        {rel: data for rel, data in snapshot(folder).items() if not rel.endswith(".lock")}
        for folder in folders
    ]


@pytest.mark.parametrize("line", WRITES)
def test_a_dry_run_changes_nothing_and_undo_takes_the_write_back(cli, files, line):
    before = files()
    planned = cli(*shlex.split(line), "--dry-run", "--json").json["changes"]
    assert planned and all(change["diff"] for change in planned) and files() == before
    done = cli(*shlex.split(line), "--json").json["changes"]
    assert [change["path"] for change in done] == [change["path"] for change in planned]
    assert files() != before
    assert cli("undo").status == 0 and files() == before


def test_show_gives_the_evidence_for_and_against(cli, put):
    put("a.md", "---\nlast-confirmed: 2026-03-02\ncontradictions: [Saw port 81]\nguards: [dropdb]\n---\n")
    rows = [" ".join(row.split()) for row in cli("show", "a").out.split("\n")]
    assert {"confirmed 2026-03-02", "contradicted Saw port 81", "guards dropdb"} <= set(rows)
