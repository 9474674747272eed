"""A small sample of each source format, laid out as its tool lays it out."""

import gzip
import io
import json
import zipfile

import pytest


def lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def table(name, **data):
    return {"v": 1, "table": name, "data": data}


HARNESS_ROWS = lines(
    table("__header__", namespace="shop"),
    table("raw_events", id="r1", content="can you look at the flaky test?"),
    table("entities", id="e1", canonical_name="Orders", entity_type="Project"),
    table("entities", id="e2", canonical_name="User", entity_type="User"),
    table(
        "atoms",
        id="a1",
        entity_id="e1",
        assertion="Orders live in MySQL",
        superseded_by="a2",
        created_at="2025-01-02T10:00:00+00:00",
    ),
    table(
        "atoms",
        id="a2",
        entity_id="e1",
        assertion="Orders live in Postgres",
        verbatim_quote="we moved to pg",
        confidence="high",
    ),
    table("atoms", id="a3", entity_id="e2", assertion="Prefers short answers", confidence="low"),
    table(
        "entity_pages", id="p1", entity_id="e1", headline="Owns checkout", summary_markdown="- takes payment"
    ),
)

# By name: what to import, and the files.
SAMPLES = {
    "markdown": (
        "CLAUDE.md",
        {
            "CLAUDE.md": "# Shop\n\n@AGENTS.md\n\n## Build commands\n\nRun `make` at the café.\n\n```sh\n"
            "## not a heading\n```\n\n"
            "## Database rules\n\n- Money is in cents\n- Never drop a column\n\n## 2025-03-04 Outage\n\n"
            "The disk filled up.\n",
        },
    ),
    "claude": (
        "projects/-old-shop/memory",
        {
            "projects/-old-shop/memory/MEMORY.md": "# Memory\n\n- [Testing](feedback_testing.md) — real database only\n"
            "- [Freeze](freeze.md) — no merges in December\n\n## Loose notes\n\nThe VPN drops at noon.\n",
            "projects/-old-shop/memory/feedback_testing.md": "---\nname: Testing habits\n"
            "description: Do not mock the database\n"
            "metadata:\n  type: feedback\n  modified: 2025-05-06T10:00:00Z\n---\n\nA mock hid a broken migration.\n",
            "projects/-old-shop/memory/freeze.md": "The branch is cut then. See [testing](feedback_testing.md).\n",
        },
    ),
    "cline": (
        "memory-bank",
        {
            "memory-bank/projectbrief.md": "# Brief\n\nA shop for tea.\n",
            "memory-bank/techContext.md": "# Tech\n\n## Setup\n\nUse Node 22.\n\n## Known limits\n\n"
            "No Windows build.\n",
        },
    ),
    "serena": (
        ".serena/memories",
        {
            ".serena/memories/suggested_commands.md": "# Commands\n\n## Run\n`make run`\n\n## Test\n`make test`\n",
            ".serena/memories/api/auth_flow.md": "Tokens last an hour.\n",
        },
    ),
    "cursor": (
        ".cursor/rules",
        {
            ".cursor/rules/react.mdc": "---\ndescription: React components\nglobs: *.tsx,src/**/*.{js,jsx}\n"
            "alwaysApply: false\n---\nUse hooks.\n",
            ".cursor/rules/tone.mdc": "---\ndescription:\nglobs:\nalwaysApply: true\n---\nWrite plain errors.\n",
        },
    ),
    "notes": (
        "vault",
        {
            "vault/.obsidian/app.json": "{}",
            "vault/Tea Brewing.md": "---\naliases: [Steeping]\ncreated: 2024-02-03\n"
            "source: https://example.com/tea\n---\n"
            "Steep for three minutes. #kitchen\n\n- requires [[Good Kettle]]\n\n![[cup.png]]\n",
            "vault/tools/Good Kettle.md": "---\ntitle: Good Kettle\ntype: note\npermalink: tools/good-kettle\n---\n"
            "- [fact] Descale monthly, see [[Steeping#Water|how]]\n",
            "vault/cup.png": b"\x89PNG\0\0",
        },
    ),
    "okf": (
        "bundle",
        {
            "bundle/index.md": '---\nokf_version: "0.2"\n---\n# Tables\n\n* [Orders](tables/orders.md) - all orders\n',
            "bundle/tables/orders.md": "---\ntype: Table\ndescription: One row an order\nstale_after: 2999-01-01\n"
            "generated: { by: human:a, at: 2025-06-07T08:00:00Z }\n---\nIt replaced [sales](/old/sales.md).\n",
            "bundle/old/sales.md": "---\ntype: Table\nstatus: deprecated\n---\nOne row a sale.\n",
        },
    ),
    "adr": (
        "doc/adr",
        {
            "doc/adr/0001-use-mysql.md": "# 1. Use MySQL\n\nDate: 2020-01-12\n\n## Status\n\n"
            "Superceded by [2. Use Postgres](0002-use-postgres.md)\n\n"
            "## Context\n\nWe need a database.\n\n## Decision\n\nWe will use MySQL.\n",
            "doc/adr/0002-use-postgres.md": "---\nstatus: superseded by ADR-0003\ndate: 2021-02-03\n---\n"
            "# Use Postgres\n\n## Decision Outcome\n\nChosen for JSONB.\n",
            "doc/adr/0003-use-sqlite.md": "# Use SQLite\n\n* Status: accepted\n* Date: 2022-03-04\n\n## Decision\n\n"
            "One file is enough.\n",
            "doc/adr/template.md": "# Title\n",
        },
    ),
    "mcp": (
        "memory.jsonl",
        {
            "memory.jsonl": lines(
                {"type": "relation", "from": "Billing API", "to": "Ledger DB", "relationType": "writes_to"},
                {
                    "type": "entity",
                    "name": "Billing API",
                    "entityType": "service",
                    "observations": ["Runs in the café", "Retries twice"],
                },
                {"type": "entity", "name": "Ledger DB", "entityType": "database", "observations": []},
            )
            + '{"type": "entity", "name": "cut\n',
        },
    ),
    "jsonl": (
        "out.jsonl",
        {
            "out.jsonl": lines(
                {
                    "v": 1,
                    "name": "old",
                    "description": "Deploy by hand",
                    "status": "superseded",
                    "superseded_by": ["new"],
                },
                {
                    "name": "new",
                    "description": "Deploy by CI",
                    "body": "On each tag.",
                    "tags": ["ci"],
                    "created": "2024-01-02",
                    "owner": "ops",
                },
            ),
        },
    ),
    "hermes": (
        "memories",
        {
            "memories/MEMORY.md": "The server runs Debian.\n§\nLaw § 5 applies.\nKeep invoices ten years.",
            "memories/USER.md": "Prefers short answers",
        },
    ),
    "openclaw": (
        "workspace",
        {
            "workspace/MEMORY.md": "# Memory\n\n- The boat is moored in Kiel\n- Invoices go out on Mondays\n",
            "workspace/USER.md": "Lives by Berlin time.\n",
            "workspace/SOUL.md": "Be kind.\n",
            "workspace/memory/2025-07-08.md": "- fixed the printer\n- ordered toner\n",
        },
    ),
    "hmpkg": (
        "shop.hmpkg",
        {
            "shop.hmpkg": zipped(
                {"manifest.json": '{"pkg_version": 1}', "data.jsonl.gz": gzip.compress(HARNESS_ROWS.encode())}
            ),
        },
    ),
}


@pytest.fixture
def outside(tmp_path):
    """`outside({"a/b.md": text})` writes files beside the repo, and gives their folder."""

    def write(files):
        for rel, content in files.items():
            path = tmp_path / "outside" / rel
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "outside"

    return write


@pytest.fixture
def sample(outside):
    """`sample("cline")` is the path to import; `saved` turns each text into bytes."""

    def write(format, saved=str.encode):
        path, files = SAMPLES[format]
        return (
            outside({rel: saved(text) if isinstance(text, str) else text for rel, text in files.items()})
            / path
        )

    return write


@pytest.fixture(params=SAMPLES)
def format(request):
    return request.param


@pytest.fixture
def zip_of():
    return zipped


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    """`elsewhere()` moves to a new machine: another home, and an empty project there."""
    from local_memory import Workspace

    def move():
        home = tmp_path / "other-home"
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / ".claude"))
        monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
        (tmp_path / "other").mkdir()
        return Workspace(tmp_path / "other", on_note=lambda text: None)

    return move
