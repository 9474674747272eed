#!/bin/sh
# Plays demo/scenes/*.sh in order, in a temporary folder with a throwaway home.
# `demo/run.sh 20` plays only the scenes whose names start with 20.
#
# Each scene starts in a fresh repository, $SCENE/shop, that holds demo/sample, committed.
set -eu
unset CDPATH
DEMO=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d "${TMPDIR:-/tmp}/local-memory-demo.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

for name in $(env | sed -nE 's/^((LOCAL_MEMORY|GIT|CLAUDE)_[A-Z_0-9]*)=.*/\1/p'); do unset "$name"; done
export HOME="$scratch/home" USERPROFILE="$scratch/home" CLAUDE_CONFIG_DIR="$scratch/home/.claude"
export XDG_CACHE_HOME="$HOME/.cache" XDG_CONFIG_HOME="$HOME/.config"
export XDG_DATA_HOME="$HOME/.local/share" XDG_STATE_HOME="$HOME/.local/state"
export GIT_CONFIG_NOSYSTEM=1 GIT_PAGER=cat
mkdir "$HOME"
git config --global user.name "Demo"
git config --global user.email demo@example.com
git config --global init.defaultBranch main

bold='' plain=''
if [ -t 1 ] && [ -z "${NO_COLOR:-}" ]; then bold=$(printf '\033[1m') plain=$(printf '\033[0m'); fi

# step "Words": a heading.
step() { printf '\n%s== %s%s\n' "$bold" "$1" "$plain"; }
# run 'command line': print it, then run it.
run() { printf '\n%s$ %s%s\n' "$bold" "$1" "$plain"; eval "$1" </dev/null; }
# fails 'command line': the same, for one that must exit non-zero.
fails() { if run "$1"; then echo "That should have failed." >&2; exit 1; fi; }

for scene in "$DEMO/scenes/${1:-}"*.sh; do
    SCENE="$scratch/$(basename "$scene" .sh)"
    mkdir -p "$SCENE/shop/.claude"
    cp -R "$DEMO/sample/code/." "$SCENE/shop"
    cp -R "$DEMO/sample/memory" "$SCENE/shop/.claude/memory"
    (
        cd "$SCENE/shop"
        git init -q
        local-memory sync >/dev/null
        git add -A
        git commit -qm "Start the shop"
        # shellcheck disable=SC1090
        . "$scene"
    )
done
