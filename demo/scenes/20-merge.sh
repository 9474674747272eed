# shellcheck shell=sh

step "Two clones of one repo, both activated"
local-memory init >/dev/null
local-memory add "How checkout talks to the payment provider" --name payment-calls \
    --body "- Calls time out after 10 seconds." >/dev/null
git add -A
git commit -qm "Set up memory"
git config user.name "Clone A"
git clone -q . ../second
git -C ../second config user.name "Clone B"
run 'local-memory -C ../second activate'

step "Each adds a memory and a note. Both rewrite the same statement"
run 'local-memory update payment-calls --body "- Calls time out after 20 seconds.
- Refunds go through the nightly batch." >/dev/null'
run 'local-memory add "Session tokens expire after 30 minutes" --name session-tokens >/dev/null'
git add -A
git commit -qm "Learn about payments"
run 'cd ../second'
run 'local-memory update payment-calls --body "- Calls time out after 45 seconds.
- The sandbox rejects amounts over 999." >/dev/null'
run 'local-memory add "Session tokens expire after 8 hours" --name token-lifetime >/dev/null'
git add -A
git commit -qm "Learn about payments too"

step "The pointers and the notes merge. Git stops only for the real disagreement"
fails 'git pull --no-rebase --no-edit -q 2>&1'
run 'tail -n 9 .claude/memory/project/payment-calls.md'

step "The proposals, with a second one that git could not see"
run 'local-memory merge'

step "Choose. What loses is archived, not dropped"
run 'local-memory merge payment-calls --choose theirs'
run 'git commit -q --no-edit'
run 'local-memory merge session-tokens --choose token-lifetime --commit'

step "The chain that results, and a search for the old fact"
run 'local-memory history payment-calls'
run 'local-memory search "tokens 30 minutes" --limit 1'
run 'local-memory lint'
