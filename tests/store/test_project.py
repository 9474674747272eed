import os

import pytest

from local_memory import LocalMemoryError


def names(ws, **filters):
    return sorted(memory.name for memory in ws.list(**filters))


def test_a_read_creates_nothing(ws, repo, home):
    assert ws.list() == []
    assert os.listdir(repo) == [".git"] and not (home / ".claude").exists()


def test_what_is_and_is_not_a_memory(ws, put, team):
    for rel in ("flat.md", "a/b/deep.MD", "a/README.md", "a/INDEX.md", "a/Archive/old.md"):
        put(rel, "Text.")
    for rel in (
        "README.md",
        "MEMORY.md",
        ".trash/old.md",
        "a/CLAUDE.md",
        "AGENTS.md",
        "._auth.md",
        "notes.txt",
    ):
        put(rel, b"\0\5binary")
    (team / ".#auth.md").symlink_to("nowhere")
    (team / "dangling.md").symlink_to("nowhere")
    (team / "loop").symlink_to(".")
    os.mkfifo(team / "pipe.md")
    ws.sync()
    assert names(ws) == ["INDEX", "README", "deep", "flat"]
    assert names(ws, archived=True) == ["old"]
    assert (team / "INDEX.md").read_text().count("- [") == 5


def test_files_past_a_limit_or_outside_are_skipped_by_name(ws, put, team, notes, tmp_path):
    put("big.md", "x" * (1024 * 1024 + 1))
    put("bomb.md", "---\na: &a [1]\nb: [*a, *a]\n---\n")
    (tmp_path / "secret.md").write_text("Outside")
    (team / "link.md").symlink_to(tmp_path / "secret.md")
    (team / "folder").symlink_to(tmp_path)
    for _ in range(2):
        notes.clear()
        assert ws.list() == []
        assert sorted(note.split(": ")[0].rpartition("/")[2] for note in notes) == [
            "big.md",
            "bomb.md",
            "folder",
            "link.md",
        ]
    with pytest.raises(LocalMemoryError, match="larger than 1 MB"):
        ws.show("big")


def test_what_is_missing_is_derived(ws, put, personal, commit, git, monkeypatch):
    put("reference/by-folder.md", "# The title\n\nText.")
    put("feedback_by_prefix.md", "First sentence. Second.")
    put("notes/plain.md", "# Ignored title")
    put("INDEX.md", "- [x](notes/plain.md) — From the pointer\n")
    put(personal / "mine.md", "---\ntype: project\n---\nMine.")
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2024-01-02T12:00:00")
    commit()
    git("mv", ".claude/memory/feedback_by_prefix.md", ".claude/memory/feedback_moved.md")
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2024-03-04T12:00:00")
    commit()
    os.utime(personal / "mine.md", (1e9, 1e9 + 36_000))
    assert {m.id: (m.type, m.description, m.created, m.last_updated) for m in ws.list()} == {
        "team/reference/by-folder": ("reference", "The title", "2024-01-02", "2024-01-02"),
        "team/feedback_moved": ("feedback", "First sentence.", "2024-01-02", "2024-03-04"),
        "team/notes/plain": ("project", "From the pointer", "2024-01-02", "2024-01-02"),
        "personal/mine": ("project", "Mine.", "2001-09-09", "2001-09-09"),
    }


def test_names(ws, put):
    put("project/auth.md", "---\nname: Login Flow\n---\n")
    put("reference/auth.md", "Other.")
    put("project/cafe\u0301.md", "Decomposed, as macOS saves it.")
    for name in ("project/AUTH", "team/project/auth.md", "login flow", ".claude/memory/project/auth.md"):
        assert ws.show(name).id == "team/project/auth"
    assert ws.show("CAFÉ").description.startswith("Decomposed")
    with pytest.raises(LocalMemoryError, match="team/project/auth, team/reference/auth"):
        ws.show("auth")
    with pytest.raises(LocalMemoryError, match="did you mean auth"):
        ws.show("auht")
    for name in ("../../../etc/passwd", "", "\0"):
        with pytest.raises(LocalMemoryError, match="No memory"):
            ws.show(name)


def test_an_edit_of_the_same_size_and_time_is_seen(ws, put):
    path = put("a.md", "Old text.")
    before = path.stat()
    assert ws.show("a").description == "Old text."
    path.write_text("New text.")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ws.show("a").description == "New text."


def test_a_damaged_field_cache_is_rebuilt(ws, put, look):
    put("a.md", "Text.")
    ws.list()
    cache = look().team.cache / "fields"
    cache.write_bytes(cache.read_bytes().replace(b"Text", b"Lies"))
    assert ws.show("a").description == "Text."


def test_status_and_filters(ws, put, personal):
    put("new.md", "---\nsupersedes: [old, gone, mine]\ntags: [DB, x]\n---\n")
    put("old.md", "Old.")
    put("past.md", "---\nexpires: 2020-01-01\n---\n")
    put("archive/shelved.md", "Shelved.")
    put(personal / "mine.md", "Not retired by a teammate's word.")
    assert names(ws) == ["mine", "new"]
    assert {m.name: m.status for m in ws.list(archived=True)} == {
        "old": "superseded",
        "past": "expired",
        "shelved": "archived",
    }
    assert ws.show("old").superseded_by == ["new"]
    assert names(ws, tags="db, #x") == names(ws, scope="Team") == names(ws, type="Project") == ["new"]


def test_a_file_removed_just_after_it_was_first_seen_is_gone(ws, put, monkeypatch):
    put("old.md", "Old.")
    monkeypatch.setattr("time.time_ns", lambda: 2**62)  # nothing is recent
    ws.list()
    path = put("new.md", "New.")
    monkeypatch.setattr("time.time_ns", lambda: 0)  # everything is, so no stamp is trusted
    assert names(ws) == ["new", "old"]
    path.unlink()
    (path.parent / "old.md").unlink()
    assert names(ws) == []


def test_a_read_changes_nothing_in_a_store_that_is_out_of_line(cli, put, repo, home, personal, snapshot):
    for folder in (repo / ".claude/memory", personal):
        put(folder / "project/a.md", "A fact, with no pointer.")
        put(folder / "INDEX.md", "- [gone](./gone.md)\n")
    before = snapshot(repo), snapshot(home / ".claude")
    for line in ("list", "show team/project/a", "search fact", "history team/project/a", "status", "config"):
        assert cli(*line.split()).status == 0
    assert cli("sync", "--check").status == 1
    assert (snapshot(repo), snapshot(home / ".claude")) == before
