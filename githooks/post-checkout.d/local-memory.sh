#!/bin/sh
# local-memory: rebuilds git-ignored indexes after a checkout.
# It never fails and changes no tracked file. `local-memory init` rewrites this file.
# Needs local-memory 0.1.0 or later; without it, nothing happens.
[ "${LOCAL_MEMORY_DISABLED:-}" = 1 ] && exit 0
# These would change what the paths below mean. `git --literal-pathspecs`, which editors use, sets one.
unset CDPATH GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS

[ "${3:-}" = 1 ] || exit 0

# A store is any .claude/memory. The top one may be a link to another folder of the repository.
store=$(cd .claude/memory 2>/dev/null && pwd -P)
case $store in "$(pwd -P)"/*) store=${store#"$(pwd -P)"/} ;; *) store=.claude/memory ;; esac
# A new clone or worktree comes from no commit, which git writes as zeros.
since=$1
case $since in *[!0]*) ;; *) since=$(git hash-object -t tree --stdin </dev/null) ;; esac
git -c core.quotePath=false diff --cached --name-only "$since" -- ':(glob)**/.claude/memory/**' "$store" 2>/dev/null |
  STORE=$store awk '
    { at = index($0, ".claude/memory/"); root = at ? substr($0, 1, at + 13) : ENVIRON["STORE"] }
    !seen[root]++ { print root "/INDEX.md" }' |
  git check-ignore --stdin >/dev/null 2>&1 || exit 0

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

find_local_memory && "$local_memory" git-hook post-checkout "$since" 2>/dev/null </dev/null
exit 0
