"""The install benchmark needs a network. These show that its checks can fail."""

import sys
import zipfile

import pytest

from benchmarks.installs import packages
from benchmarks.installs.account import Account, Failure


@pytest.mark.parametrize(
    ("code", "fault"),
    [("1 is 1; print('done')", "printed a warning"), ("exit('done')", "exited 1"), ("pass", "did not say")],
)
def test_a_command_that_goes_wrong(tmp_path, code, fault):
    with pytest.raises(Failure, match=fault):
        Account(tmp_path / "user", tmp_path / "cache").run(sys.executable, "-c", code, says="done")


def test_a_wheel_that_lacks_a_template(tmp_path):
    tracked = ["local_memory/__init__.py", "templates/store/gitignore"]
    with zipfile.ZipFile(tmp_path / "x.whl", "w") as wheel:
        wheel.write(packages.ROOT / tracked[0], tracked[0])
    with pytest.raises(Failure, match=r"differ in: local_memory/templates/store/gitignore$"):
        packages.check_contents(tmp_path / "x.whl", packages.ROOT, tracked)
