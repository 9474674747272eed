import os
from contextlib import nullcontext

import pytest

from local_memory import LocalMemoryError
from local_memory.store import layout, scan, store


def test_a_file_that_vanishes_between_the_listing_and_its_stamp(put, team, monkeypatch):
    put("a.md", "Stays.")
    gone, scandir = put("b.md", "Goes."), os.scandir

    def listed_then_removed(folder):
        items = list(scandir(folder))
        gone.unlink()
        return nullcontext(items)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", listed_then_removed)
        found = scan.scan(str(team))
    assert (list(found.stamps), found.skipped) == (["a.md"], {})


@pytest.mark.parametrize("command", [("list",), ("search", "stays"), ("sync",), ("status",), ("lint",)])
def test_a_file_that_vanishes_before_it_is_read_stops_nothing(cli, put, team, monkeypatch, command):
    put("a.md", "Stays.")
    gone = put("b.md", "Goes.")

    def scanned_then_removed(root, apart):
        found = scan.scan(root, apart)
        if root == str(team):
            gone.unlink(missing_ok=True)
        return found

    monkeypatch.setattr(store, "scan", scanned_then_removed)
    ran = cli(*command)
    assert ran.status == 0 and not gone.exists() and "b.md" not in ran.out


def test_too_many_files_are_refused(ws, put, monkeypatch):
    monkeypatch.setattr(layout, "MAX_FILES", 3)
    for number in range(3):
        put(f"{number}.md", "A fact.")
    ws.sync()
    assert len(ws.list()) == 3  # the indexes do not count
    for number in range(3, 10):
        put(f"{number}.md", "A fact.")
    with pytest.raises(LocalMemoryError, match="more than 3 files"):
        ws.list()
