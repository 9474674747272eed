# shellcheck shell=sh

step "A conversation ends with a decision, a failure and its fix in the journal"
run 'local-memory log decision "Retry webhooks from a queue" --next "Write the consumer"'
run 'local-memory log failure "The tests need the database" --command "npm test" --error ECONNREFUSED'
run 'local-memory log solution "Start the database first: docker compose up -d db"'

step "The next one starts where that one stopped, and is warned before it repeats the mistake"
run 'local-memory resume'
run 'local-memory guard "npm run test 2>&1 | tail"'

step "What comes up in three conversations is proposed as a memory"
for conversation in monday tuesday friday; do
    local-memory log insight "Staging data is reset every night" --conversation "$conversation" >/dev/null
done
run 'local-memory distill'
