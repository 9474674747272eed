#!/bin/sh
# Hands an agent host's event to local-memory. Usage: local-memory.sh EVENT [--host NAME]
# Written by `local-memory init`. Remove this line to keep your own edits.
#
# It always exits 0, since a host takes 2 for "block" and shows any other status as an error.

# Desktop clients have a bare PATH, so also look where uv, pipx and pip install, and where `activate` was.
find_local_memory() {
  local_memory=$(command -v local-memory) && return
  for local_memory in "$(git config local-memory.program 2>/dev/null)" \
    "${UV_TOOL_BIN_DIR:-${PIPX_BIN_DIR:-${XDG_BIN_HOME:-}}}/local-memory" \
    "${HOME:-}/.local/bin/local-memory" "${HOME:-}"/Library/Python/*/bin/local-memory \
    "${APPDATA:-}"/Python/*/Scripts/local-memory \
    /opt/homebrew/bin/local-memory /usr/local/bin/local-memory; do
    [ -f "$local_memory" ] && [ -x "$local_memory" ] && return
  done
  return 1
}

if find_local_memory; then
  answer=$("$local_memory" hook "$@" 2>/dev/null) && [ -n "$answer" ] && printf '%s\n' "$answer"
else
  # Take the event all the same: a host reports a closed pipe.
  exec 3<&0
  cat <&3 >/dev/null 2>&1 &
fi
exit 0
