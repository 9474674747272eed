"""Building the last commit, checking what the packages hold, and installing them."""

import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path

from benchmarks.installs.account import Account, Failure

ROOT = Path(__file__).parents[2]
INSTALLERS = ("pip", "pipx", "uv")
SOURCES = ("wheel", "git")
_SHIPPED = ("local_memory", "templates", "githooks")


class Release:
    """The wheel is built from the sdist, so a file that either lacks is noticed."""

    def __init__(self, builder: Account) -> None:
        clone, dist, tools = (builder.home / name for name in ("clone", "dist", "tools"))
        self._tools = tools / "bin"
        # pip asks for a partial clone. Hosts allow that, and git warns where it is not allowed.
        builder.run("git", "clone", "-q", "--config", "uploadpack.allowFilter=true", ROOT, clone)
        builder.run(sys.executable, "-m", "venv", tools)
        builder.run(self._tools / "pip", "install", "--upgrade", "--no-compile", "pip", "pipx", "uv")
        builder.run(self._tools / "uv", "build", "--python", sys.executable, "--out-dir", dist, clone)
        (wheel,) = dist.glob("*.whl")
        tracked = builder.run("git", "-C", clone, "ls-files", "-z", *_SHIPPED).split("\0")[:-1]
        check_contents(wheel, clone, tracked)
        self._sources = {"wheel": str(wheel), "git": f"git+{clone.as_uri()}"}
        pip, pipx, uv = (builder.run(self._tools / name, "--version").split() for name in INSTALLERS)
        self.summary = (
            f"The sdist builds, and its wheel holds all {len(tracked)} files of the package. "
            f"pip {pip[1]}, pipx {pipx[-1]}, uv {uv[1]}."
        )

    def install(self, account: Account, python: str, installer: str, source: str) -> Path:
        """The installed program, which is then on the PATH of the account's terminal."""
        tool, package = self._tools / installer, self._sources[source]
        if installer == "pip":
            venv = account.home / "venv"
            account.run(python, "-m", "venv", "--without-pip", venv)
            account.run(tool, "--python", venv, "install", package)
            account.put_on_path(venv / "bin")
            return venv / "bin" / "local-memory"
        account.run(tool, *["tool"] * (installer == "uv"), "install", "--python", python, package)
        return account.bin / "local-memory"


def check_contents(wheel: Path, checkout: Path, tracked: Iterable[str]) -> None:
    """The wheel holds each tracked file byte for byte, and nothing else but its own metadata."""
    wanted = {
        f"local_memory/{path.removeprefix('local_memory/')}": (checkout / path).read_bytes()
        for path in tracked
    }
    with zipfile.ZipFile(wheel) as archive:
        held = {name: archive.read(name) for name in archive.namelist() if ".dist-info/" not in name}
    if wrong := sorted(name for name in wanted | held if wanted.get(name) != held.get(name)):
        raise Failure(f"The wheel and the checkout differ in: {', '.join(wrong)}")
