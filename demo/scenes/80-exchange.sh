# shellcheck shell=sh

step "Arrive with a long AGENTS.md: each topic becomes a memory, and private text stays out"
cat >AGENTS.md <<'END'
# Shop

## Running the tests

`make test` needs Docker, because the tests use a real Postgres.

## Staging access

Staging is reset every night. <private>My login is in my notebook.</private>

## Release steps

Tag the commit; CI builds and deploys it.
END
run 'local-memory import AGENTS.md'
run 'cat .claude/memory/project/release-steps.md'
run 'local-memory import AGENTS.md'

step "Take it with you: an archive that gives back every byte"
run 'local-memory export --output ../shop.zip'
mkdir ../platform
git -C ../platform init -q
run 'local-memory -C ../platform import ../shop.zip'
run 'diff -r -x .lock .claude/memory ../platform/.claude/memory'

step "Read another repo's memory beside your own"
run 'local-memory -C ../platform add "Kafka topics keep seven days of events" --name kafka-retention'
run 'local-memory link ../platform'
run 'local-memory search kafka'
