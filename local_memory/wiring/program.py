"""How a script finds this program. Desktop clients start git and hooks with a bare PATH."""

import os
import shutil
import sys
from pathlib import Path

FIND = """\
# Desktop clients have a bare PATH, so also look where uv, pipx and pip install, and where `activate` was.
find_local_memory() {
  local_memory=$(command -v local-memory) && return
  for local_memory in "$(git config local-memory.program 2>/dev/null)" \\
    "${UV_TOOL_BIN_DIR:-${PIPX_BIN_DIR:-${XDG_BIN_HOME:-}}}/local-memory" \\
    "${HOME:-}/.local/bin/local-memory" "${HOME:-}"/Library/Python/*/bin/local-memory \\
    "${APPDATA:-}"/Python/*/Scripts/local-memory \\
    /opt/homebrew/bin/local-memory /usr/local/bin/local-memory; do
    [ -f "$local_memory" ] && [ -x "$local_memory" ] && return
  done
  return 1
}
"""
"""POSIX shell: `find_local_memory` sets `$local_memory`, or fails. It names no path of one machine."""


def location() -> str | None:
    """The running program's own file, which `activate` records for installs in a virtual environment."""
    started = Path(sys.argv[0])
    if started.stem == "local-memory" and started.is_file():
        return Path(os.path.abspath(started)).as_posix()
    found = shutil.which("local-memory", path=Path(sys.executable).parent) or shutil.which("local-memory")
    return Path(os.path.abspath(found)).as_posix() if found else None
