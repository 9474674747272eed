"""A short, seeded run of the fault suite in benchmarks/."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs a POSIX system")
@pytest.mark.parametrize("part", ["kills", "crowd", "full", "read-only", "damage"])
def test_nothing_is_lost(part):
    command = [sys.executable, "-m", "benchmarks.faults", "--short", part]
    done = subprocess.run(command, cwd=Path(__file__).parent.parent, capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.endswith("; 0 faults\n"), done.stdout + done.stderr
