import pytest

from local_memory import Workspace


def attention(ws):
    return {item.kind: item for item in ws.status().attention}


def test_status_counts_memories_and_measures_the_hot_caches(ws, put, team):
    ws.add("We use MySQL", name="mysql")
    ws.add("We use Postgres", name="postgres", supersedes="mysql")
    ws.add("The freeze lasts all January", expires="2020-01-31")
    status = ws.status()
    store = status.stores[0]
    assert (store.scope, store.active, store.superseded, store.expired, store.archived) == (
        "team",
        1,
        1,
        1,
        0,
    )
    assert store.hot == 1  # of the active: the expired one is counted apart, though its pointer stays
    data = (team / "project.md").read_bytes()
    cache = store.hot_caches[0]
    assert (cache.lines, cache.bytes, cache.budget_lines) == (data.count(b"\n"), len(data), 90)
    assert len(data) / 5 < cache.tokens < len(data) / 2
    assert status.context_tokens == sum(cache.tokens for cache in store.hot_caches)


def test_status_creates_and_changes_nothing(cli, repo, put, personal, snapshot):
    assert cli("status", "--json").json["attention"][0]["command"] == "local-memory init"
    assert not (repo / ".claude").exists()
    put("project/db.md", "We use Postgres.\n")
    before = snapshot(repo)
    ran = cli("status")
    assert (ran.status, snapshot(repo), personal.exists()) == (0, before, False)
    assert "local-memory sync" in ran.out
    cli("init")
    assert "Nothing needs attention" in cli("status").out


def test_status_names_unreadable_and_skipped_files(ws, put):
    put("project/auth.md", "---\ntags: [a, b\n---\nText\n")
    put("project/huge.md", "x" * 1_100_000)
    found = attention(ws)
    assert found["unreadable"].memories == ["team/project/auth"]
    assert "huge.md" in found["skipped"].message


def test_prose_over_the_budget_points_to_tidy(ws, put):
    put("project.md", "A line of prose.\n" * 120)
    ws.sync()
    assert attention(ws)["over-budget"].command == "local-memory tidy"


def test_outside_git_it_says_what_is_missing(tmp_path):
    (tmp_path / "plain").mkdir()
    ws = Workspace(tmp_path / "plain")
    ws.add("We use Postgres")
    assert list(attention(ws)) == ["no-git"]


def test_a_submodule_without_a_store_names_its_parents(ws, git, commit, repo, team, tmp_path):
    ws.add("We use Postgres")
    git("init", "-q", tmp_path / "lib")
    commit(cwd=tmp_path / "lib")
    git("-c", "protocol.file.allow=always", "submodule", "add", "-q", tmp_path / "lib", "lib")
    assert str(team) in attention(Workspace(repo / "lib"))["parent-store"].message


def test_what_is_stale_or_in_conflict_comes_with_its_command(ws, code, note, git, commit, ago):
    code("a.py")
    note("See `a.py`.")
    note("", f"expires: {ago(1)}", name="freeze")
    note("<<<<<<< HEAD\nOne\n=======\nTwo\n>>>>>>> topic", name="torn")
    ws.add("The session timeout is 30 minutes", name="short")
    commit()
    git("mv", "a.py", "b.py")
    assert "contradiction" not in attention(ws)
    ws.add("The session timeout is 60 minutes", name="long")
    assert {kind: item.command for kind, item in attention(ws).items()} == {
        "not-set-up": "local-memory init",
        "broken": "local-memory stale --fix",
        "expired": "local-memory tidy",
        "conflict": "local-memory merge",
        "contradiction": "local-memory merge",
    }


@pytest.mark.parametrize("indexes", ["committed", "local"])
def test_a_repo_without_init_and_a_clone_without_activate(ws, git, commit, repo, tmp_path, indexes):
    ws.add("We use Postgres")
    assert attention(ws)["not-set-up"].command == "local-memory init"
    ws.init(hooks=False, indexes=indexes)
    assert not attention(ws)
    commit()
    git("clone", "-q", repo, tmp_path / "clone")
    teammate = Workspace(tmp_path / "clone")
    assert attention(teammate)["not-activated"].command == "local-memory activate"
    teammate.activate()
    assert not attention(teammate).keys() - {"indexes"}


def test_the_home_folder_is_not_told_to_become_a_repo(home):
    assert not attention(Workspace(home))
