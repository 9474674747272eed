import os

import pytest

from local_memory import atomic


def test_a_file_is_replaced_and_no_draft_stays_even_after_a_failure(tmp_path):
    folder = tmp_path / "files"
    (folder / "taken").mkdir(parents=True)
    for data in (b"one", b"two"):
        atomic.write(folder / "a", data)
    with pytest.raises(OSError, match="taken"):
        atomic.write(folder / "taken", b"three")
    assert sorted(os.listdir(folder)) == ["a", "taken"] and (folder / "a").read_bytes() == b"two"
