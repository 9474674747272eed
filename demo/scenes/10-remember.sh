# shellcheck shell=sh

step "Set up a repo that already has a few memories, written by hand"
run 'local-memory init'

step "Write down something learned: one file, and a pointer that every conversation sees"
run 'local-memory add "Payment retries need an idempotency key" --name idempotency-keys --tag payments \
    --body "A timeout does not mean that the charge failed. Without the key, a retry bills twice."'
run 'cat .claude/memory/project.md'

step "Edit it by hand: search sees the edit at once"
run 'echo "Keys expire after 24 hours, so older orders are reconciled nightly." >> .claude/memory/project/idempotency-keys.md'
run 'local-memory search "reconciling expired keys" --limit 2'

step "A year later there are 300 more memories, and the hot cache is still under 100 lines"
number=0
while [ $((number += 1)) -le 300 ]; do
    printf -- '---\ndescription: Feature flag %s was removed after its rollout\ncreated: 2026-01-15\n---\n' \
        "$number" >".claude/memory/project/flag-$number.md"
done
run 'local-memory sync'
run 'wc -l .claude/memory/project.md .claude/memory/INDEX.md'
run 'tail -n 3 .claude/memory/project.md'

step "What is not hot is still found"
run 'local-memory search "flag 299" --limit 1'
run 'local-memory status'
