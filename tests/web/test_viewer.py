import time

import pytest

from local_memory.web.viewer import Viewer


@pytest.fixture
def ws(repo):
    return Viewer(repo)


def test_neighbours_resolve_links_both_ways_and_the_chain(ws, put):
    put("project/a.md", "See [[B|the other]], [c](../reference/c%20d.md#top), [[gone]] and `[[old]]`.\n")
    put("project/b.md", "Back to [a](./a.md).\n")
    put("reference/c d.md", "C.\n")
    put("project/old.md", "Old.\n")
    ws.supersede("old", by="a")
    around = ws.neighbours("a")
    assert {target: memory.name for target, memory in around.links.items()} == {
        "B": "b",
        "../reference/c d.md": "c d",
    }
    assert [memory.name for memory in around.backlinks] == ["b"]
    assert around.replacements == [("team/project/archive/old", "team/project/a")]


def test_source_is_the_text_that_an_editor_gets(ws, put):
    put("project/a.md", "---\r\nname: a\r\n---\r\nCafé\r\n".encode("utf-16"))
    assert ws.source("a") == "---\nname: a\n---\nCafé\n"


def test_the_fingerprint_moves_with_files_and_commits_alone(ws, put, commit):
    def settled():
        time.sleep(0.06)
        return ws.fingerprint()

    seen = [settled()]
    for change in (lambda: put("project/a.md", "One\n"), lambda: put("project/a.md", "Two\n"), commit):
        change()
        seen.append(settled())
    ws.search("two")
    assert len(set(seen)) == 4
    assert settled() == seen[-1]
