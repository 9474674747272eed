# shellcheck shell=sh

step "Search forgives typos and other words, and says why it found something"
run 'local-memory add "Payment retries need an idempotency key" --name idempotency-keys --confidence 0.7 \
    --body "A timeout does not mean that the charge failed. Without the key, a retry bills twice."'
run 'local-memory search "paymnet charged twice" --limit 1 --explain'

step "Recall gives an agent what bears on its prompt, and nothing when nothing does"
run 'local-memory recall "The charge call timed out. Wrap it in a loop that retries the payment three times."'
run 'local-memory recall "Rename this variable and run the tests"'
