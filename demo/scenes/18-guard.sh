# shellcheck shell=sh

local-memory init >/dev/null 2>&1
git add -A
git commit -qm "Add team memory" 2>/dev/null

step "A password pasted into a memory by hand does not reach the team"
run 'printf "# Staging login\n\nDB_PASSWORD=%s\n" "Winter$(date +%Y)" > .claude/memory/reference/staging-login.md'
fails 'git add -A && git commit -qm "Note the staging login"'

step "Say where it is kept instead; lint fills in the frontmatter and the pointers"
run 'printf "# The staging login is in the team vault\n" > .claude/memory/reference/staging-login.md'
run 'local-memory lint --fix'
run 'git add -A && git commit -qm "Note the staging login"'
