step "One init wires the agent"
run 'local-memory init'

step "Codex starts with the hot caches, which Claude Code loads through CLAUDE.md"
run 'local-memory context --host codex'

# The events that Claude Code would send, and its answers.
unset CI # there the reminder would come with the edit
event() { printf '{"session_id": "demo", %s}' "$2" | local-memory hook "$1"; }
touched='"tool_name": "Edit", "tool_input": {"file_path": "db/schema.sql"}'

step "Editing a file brings its memories, once"
run 'event post-tool "$touched"'
run 'event post-tool "$touched"'

step "After real work, one reminder to save"
run 'event stop "\"stop_hook_active\": false"'
run 'event stop "\"stop_hook_active\": false"'
