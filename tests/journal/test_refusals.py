from pathlib import Path

import pytest

from local_memory import LocalMemoryError
from local_memory.journal.distilling import proposing
from local_memory.journal.journal import Journal


def test_a_file_that_cannot_be_changed_is_an_expected_failure(ws, look):
    journal = Journal(look().places)
    Path(journal.dismissed).mkdir(parents=True)
    for change in (ws.purge_journal, lambda: proposing.dismiss(journal, [])):
        with pytest.raises(LocalMemoryError, match=r"Cannot use .*dismissed") as raised:
            change()
        assert raised.value.code == "io"
