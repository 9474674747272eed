import pytest
import yaml


@pytest.fixture
def memo(put):
    """`memo("db", "We use Postgres", "Body", tags=["x"])` writes a topic file by hand."""

    def write(name, description, body="", folder="project", **given):
        fields = {"description": description, "created": "2025-01-01", "last-updated": "2025-01-01"}
        fields |= {key.replace("_", "-"): value for key, value in given.items()}
        return put(f"{folder}/{name}.md", f"---\n{yaml.safe_dump(fields, allow_unicode=True)}---\n\n{body}\n")

    return write


@pytest.fixture
def found(ws):
    return lambda query, **options: [result.name for result in ws.search(query, **options)]


@pytest.fixture
def recalled(ws):
    return lambda prompt, **options: [memory.name for memory in ws.recall(prompt, **options).memories]


@pytest.fixture
def five(memo):
    memo(
        "webhook-retries",
        "Webhooks are retried with exponential backoff",
        "Five attempts, then the dead letter queue.",
    )
    memo(
        "postgres",
        "We use Postgres for row-level security",
        "New tables need a policy.",
        paths=["db/schema.sql"],
    )
    memo(
        "fonts",
        "Invoices embed Noto Sans",
        "Helvetica prints boxes for Polish letters.",
        paths=["lib/pdf/**"],
    )
    memo(
        "deploy-freeze", "No deploys on Monday mornings", "Traffic is four times the usual. Continue at noon."
    )
    memo(
        "flaky-modal",
        "System specs run with animations off",
        "Clicks landed on a modal that was still sliding in.",
    )
