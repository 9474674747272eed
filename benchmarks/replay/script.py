"""What happens in the conversations. The commands, outputs and wordings are model-written."""

from typing import NamedTuple


class Trap(NamedTuple):
    """A command that always fails in this project, in each way that an agent spells it."""

    spellings: tuple[str, ...]
    output: str
    status: int
    way_out: str  # which works


TRAPS = (
    Trap(
        ("npm test", "npm run test", "npm test --silent"),
        'npm error Missing script: "test"\nnpm error\nnpm error To see a list of scripts, run:',
        1,
        "cd web && npm test",
    ),
    Trap(
        ("python manage.py migrate", "python manage.py showmigrations", "python scripts/seed.py"),
        "bash: line 1: python: command not found",
        127,
        "python3 manage.py migrate",
    ),
    Trap(
        ("pip install -r requirements.txt", "pip install -q -r requirements.txt"),
        "error: externally-managed-environment\n\n× This environment is externally managed",
        1,
        "uv pip install -r requirements.txt",
    ),
    Trap(
        ("docker-compose up -d db", "docker-compose up -d", "docker-compose ps"),
        "/bin/sh: 1: docker-compose: not found",
        127,
        "docker compose up -d db",
    ),
    Trap(
        ("make proto", "time make proto", "make proto > /tmp/proto.log"),
        "protoc-gen-go: program not found or is not executable\nmake: *** [Makefile:31: proto] Error 1",
        2,
        "make proto PROTOC=./tools/protoc",
    ),
    Trap(
        (
            "./scripts/release.sh --dry-run",
            "scripts/release.sh --dry-run",
            "{top}/scripts/release.sh --dry-run",
        ),
        "bash: ./scripts/release.sh: Permission denied",
        126,
        "bash scripts/release.sh --dry-run",
    ),
    Trap(
        ("cd web && npm ci", "cd {top}/web && npm ci", "cd web; npm ci --no-audit"),
        "npm error code ERESOLVE\nnpm error ERESOLVE could not resolve\nnpm error peer react@17",
        1,
        "cd web && npm ci --legacy-peer-deps",
    ),
    Trap(
        ("pytest tests/integration", "pytest -q tests/integration/", "pytest tests/integration -x"),
        "E   KeyError: 'DATABASE_URL is not set'\nERROR tests/integration/conftest.py\n"
        "Traceback (most recent call last):",
        4,
        "DATABASE_URL=sqlite:// pytest tests/integration",
    ),
    Trap(
        ("git push origin main", "git fetch && git push origin main"),
        "remote: GH006: Protected branch update failed\nerror: failed to push some refs to 'origin'",
        1,
        "git push origin HEAD:review",
    ),
    Trap(
        ("terraform plan", "terraform plan -no-color", "timeout 120 terraform plan"),
        "Error: No configuration files",
        1,
        "terraform -chdir=infra plan",
    ),
)
DRESSINGS = ("{}", "{}", "{}", "{} 2>&1", "{} 2>&1 | tail -20", "cd {{top}} && {}")

# Commands that work, many of them a word away from a trap.
HARMLESS = (
    *("git status", "git diff --stat", "git log --oneline -5", "ls -la src", "cat package.json | head -30"),
    *("npm run lint", "npm run build", "cd web && npm run build", "npm ls react", "make fmt", "make"),
    *(
        "pytest tests/unit",
        "pytest tests/unit -q 2>&1 | tail -5",
        "python3 -m mypy api",
        "python3 scripts/seed.py",
    ),
    *(
        "pip list",
        "pip show django",
        "docker compose ps",
        "docker ps",
        "terraform fmt -check",
        "ruff check .",
    ),
    *("git fetch", "git push origin billing", "git add -A && git commit -m 'Say why npm test fails'"),
    *('grep -rn "make proto" docs', 'echo "git push origin main"', "cat scripts/release.sh", "which python"),
    "python3 - <<'EOF'\nprint('terraform plan')\nEOF",
)
# Commands whose exit status is an answer or an interruption: to run them again is harmless.
NO_FAULT = (
    ("grep -rn TODO src", "", 1),
    ("ls dist", "ls: cannot access 'dist': No such file or directory", 2),
    ("git diff --exit-code", "", 1),
    ("test -f .env", "", 1),
    ("npm run dev", "", 130),
    ("npm run build 2>&1 | grep -i warning", "", 1),
)
RED = (
    (
        "pytest tests/unit",
        "FAILED tests/unit/test_tax.py::test_round - AssertionError\n1 failed, 40 passed in 2s",
    ),
    ("npm run lint", "src/app.ts:12:5: 'x' is unused\n✖ 1 problem (1 error, 0 warnings)"),
    ("python3 -m mypy api", "api/tax.py:9: error: Incompatible types\nFound 1 error in 1 file"),
)

BRANCHES = ("main", "billing", "search")
THINGS = ("invoice export", "tax rounding", "search ranking", "retry queue", "audit log", "rate limiter")
TOOLS = ("Redis", "a cron job", "SQLite", "a worker pool", "plain polling", "a feature flag", "batching")
STEPS = ("add tests for", "document", "profile", "wire up", "write the migration for", "remove the old")
PROMPTS = (
    "Can you carry on with the {thing}?",
    "The {thing} is too slow, please have a look",
    "Please refactor the {thing} and keep the API as it is",
)
CHATTER = ("yes", "go on", "looks good, thanks", "No, that's fine.", "what does this function do?")
# None: the agent calls `log` instead.
REPLIES = (
    "I reworked the {thing}. We decided to use {choice}. Next step: {step}.",
    "The {thing} works now.\n\n**Decision:** use {choice}.\n\n## Next steps\n\n1. {step}\n2. Tell the team",
    "Tests pass. I went with {choice}, since it is simpler. We still need to {step}.",
    "Here is the change:\n\n```py\n# TODO: nothing\n```\n\nI chose {choice}. Next, I'll {step}.",
    "### Decisions\n- {choice}\n\n### Remaining\n- {step}",
    None,
)
