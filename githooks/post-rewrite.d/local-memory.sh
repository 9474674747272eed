#!/bin/sh
# local-memory: says what a rebase left to settle, and rebuilds git-ignored indexes.
# It never fails and changes no tracked file. `local-memory init` rewrites this file.
# Needs local-memory 0.1.0 or later; without it, nothing happens.
[ "${LOCAL_MEMORY_DISABLED:-}" = 1 ] && exit 0
# These would change what the paths below mean. `git --literal-pathspecs`, which editors use, sets one.
unset CDPATH GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS

[ "${1:-}" = rebase ] || exit 0

# A store is any .claude/memory. The top one may be a link to another folder of the repository.
store=$(cd .claude/memory 2>/dev/null && pwd -P)
case $store in "$(pwd -P)"/*) store=${store#"$(pwd -P)"/} ;; *) store=.claude/memory ;; esac
# ORIG_HEAD is lost if somebody resets in the middle of the rebase.
since=$(cat "$(git rev-parse --git-path rebase-merge/orig-head)" 2>/dev/null) || since=ORIG_HEAD
git diff --quiet --cached "$since" -- ':(glob)**/.claude/memory/**' "$store" 2>/dev/null && exit 0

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

find_local_memory && "$local_memory" git-hook post-rewrite "$since" 2>/dev/null </dev/null
exit 0
