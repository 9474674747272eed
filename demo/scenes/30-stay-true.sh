# shellcheck shell=sh

step "Every memory holds today"
run 'local-memory init >/dev/null && git add -A && git commit -qm "Set up memory"'
run 'local-memory stale'

step "A refactor moves a file that a memory cites: the commit mentions it, and goes ahead"
run 'mkdir src/payments && git mv src/webhooks.js src/payments/webhooks.js'
run 'git commit -qm "Gather the payment code"'

step "The memory is broken now, and search says so to whoever finds it"
fails 'local-memory stale'
run 'local-memory search "webhook signature" --limit 1'

step "Git knows where the file went, so the repair needs no model"
run 'local-memory stale --fix'
run 'local-memory confirm webhook-raw-body'

step "Evidence against a rule is kept in its file; one observation does not overturn it"
run 'local-memory contradict migrate-before-deploy "The last release ran its migration afterwards"'

step "Review what became of the memory, as you would the code"
run 'git add -A && git commit -qm "Keep the memory true"'
run 'local-memory diff HEAD~1..HEAD'
run 'local-memory status'
