import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from local_memory.locking import Lock


@pytest.mark.parametrize("transient", [False, True])
def test_one_holder_at_a_time(tmp_path, transient):
    counter, path = tmp_path / "counter", tmp_path / ".lock"
    counter.write_text("0")

    def count(_):
        with Lock(str(path), 60, transient=transient) as held:
            counter.write_text(str(int(counter.read_text()) + held))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(count, range(400)))
    assert counter.read_text() == "400" and path.exists() != transient


def test_giving_up_leaves_the_holder_its_lock(tmp_path):
    path = str(tmp_path / ".lock")
    with Lock(path, 0, transient=True) as first:
        for _ in range(2):
            with Lock(path, 0.01, transient=True) as second:
                assert first and not second


def test_a_process_that_dies_frees_its_lock(tmp_path):
    script = "import os, local_memory.locking as m\nwith m.Lock('.lock', 0, transient=True): os._exit(9)"
    assert subprocess.call([sys.executable, "-c", script]) == 9 and os.path.exists(".lock")
    with Lock(".lock", 0) as held:
        assert held


def test_a_mount_without_locks_stops_no_write(ws, monkeypatch):
    def unsupported(*args):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", unsupported)
    assert ws.add("A fact").memory.name == "a-fact"
