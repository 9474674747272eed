import pytest
from hypothesis import given
from hypothesis import strategies as st

from local_memory.errors import LocalMemoryError
from local_memory.store import edits, topic


def read(head):
    return topic.parse(f"---\n{head}\n---\n\nBody.\n")


@pytest.mark.parametrize(
    "written",
    [
        "Fix: retry twice",
        "PR #12 broke it",
        "issue # 12 is open",
        "1.10",
        "no",
        "`make x` needs the VPN",
        "@acme/api is pinned",
        "[urgent] it is late",
        "[never closed",
        '"Final" builds are not final',
        "*always* pin versions",
        "&more is here",
        "!important rules",
        "% of requests",
        "- a dash first",
        "{braces} first",
        "ends with a colon:",
        "#1 cause of outages",
        "> 5 retries is too many",
        "2026-03-02",
    ],
)
def test_a_description_is_what_was_typed(written):
    parsed = read(f"description: {written}\ntype: reference")
    assert parsed.fields == {"description": written, "type": "reference"}
    assert [flaw.kind for flaw in parsed.problems] in ([], ["lenient"])


@pytest.mark.parametrize(
    ("head", "field", "value"),
    [
        ("description: Plain  # a remark", "description", "Plain"),
        ("description: 'It''s # quoted' # remark", "description", "It's # quoted"),
        ("description: >\n  Two\n  lines", "description", "Two lines"),
        ("description: |-\n  Two\n  # lines", "description", "Two # lines"),
        ("description: Wrapped: by\n  an editor", "description", "Wrapped: by an editor"),
        ("description:tight", "description", "tight"),
        ("description:\tafter a tab", "description", "after a tab"),
        ('"description" : quoted key', "description", "quoted key"),
        ("  description: indented\n  type: x", "description", "indented"),
        ("Type: Reference", "type", "reference"),
        ("type: project #why", "type", "project"),
        ("metadata:\n  node_type: memory\n  type: feedback", "type", "feedback"),
        ("metadata: {type: feedback, modified: 2026-04-11}", "type", "feedback"),
        ("type: user\nmetadata:\n  type: feedback", "type", "user"),
        ("Last Updated: 2026/4/11", "last-updated", "2026-04-11"),
        (
            "last-updated: 2026-01-01\nmetadata:\n  modified: 2026-04-11T08:00:00.1Z",
            "last-updated",
            "2026-04-11",
        ),
        ("date: March 2nd, 2026", "created", "2026-03-02"),
        ("created: Mon, 02 Mar 2026 10:00:00 +0100", "created", "2026-03-02"),
        ("created: 02-Mar-2026", "created", "2026-03-02"),
        ("created: 2. März 2026", "created", "2026-03-02"),
        ("created: 2 de marzo de 2026", "created", "2026-03-02"),
        ("created: 02.03.2026", "created", "2026-03-02"),
        ("created: 13/03/2026", "created", "2026-03-13"),
        ("created: 3/13/2026", "created", "2026-03-13"),
        ("created: 20260302", "created", "2026-03-02"),
        ("created: 2026年3月2日", "created", "2026-03-02"),
        ("created: [[2026-03-02]]", "created", "2026-03-02"),
        ("confidence: 0,7", "confidence", 0.7),
        ("confidence: 70%", "confidence", 0.7),
        ("confidence: 0", "confidence", 0),
        ("pinned: Yes", "pinned", True),
        ("keywords: cron, export", "tags", ["cron", "export"]),
        ("tags: [no, 1.10, on]", "tags", ["no", "1.10", "on"]),
        ("tags: #cron #export", "tags", ["cron", "export"]),
        ("tags: [#cron, #export]", "tags", ["cron", "export"]),
        ("tags: [c#, c++] # remark", "tags", ["c#", "c++"]),
        ("tags:\n\t- cron\n\t- export", "tags", ["cron", "export"]),
        ("tags:\n- cron\n\n# remark\n- export\nname: x", "tags", ["cron", "export"]),
        ("tags:\n  [cron,\n   export\n]", "tags", ["cron", "export"]),
        ("paths: [*.py, src/{a,b}/**]", "paths", ["*.py", "src/{a,b}/**"]),
        ("paths:\n  - **/*.sql", "paths", ["**/*.sql"]),
        ("paths: app/[id]/page.tsx", "paths", ["app/[id]/page.tsx"]),
        ("supersedes: [[old]]", "supersedes", ["old"]),
        ("supersedes: [[one]], [[two|label]]", "supersedes", ["one", "two"]),
        ("superseded_by: ./new.md", "superseded-by", ["new"]),
        ("description: 'it's late'", "description", "it's late"),
        ('description: "say "hi" now"', "description", 'say "hi" now'),
        ('description: "C:\\Users is slow"', "description", "C:\\Users is slow"),
        ('description: "Final" is not "final"', "description", '"Final" is not "final"'),
        ("type: Ｒｅｆｅｒｅｎｃｅ.", "type", "reference"),
        ("created: 2026\u201103\u201102 (first seen)", "created", "2026-03-02"),
        ("created: mardi 7 avril 2026", "created", "2026-04-07"),
        ("confidence: 0.7 (confirmed)", "confidence", 0.7),
        ("tags: [“a”, ‘b’]", "tags", ["a", "b"]),
        ("tags: [定时，导出、夜间]", "tags", ["定时", "导出", "夜间"]),
        ("keywords: a, b\ntags: [b, c]", "tags", ["a", "b", "c"]),
        ("paths: `src/a.py`, `b.py`", "paths", ["src/a.py", "b.py"]),
        ("guards: git push a,b", "guards", ["git push a,b"]),
        ("content: x\nhandler: y", "content", "x"),
    ],
)
def test_fields_as_people_write_them(head, field, value):
    parsed = read(head)
    assert parsed.fields[field] == value
    assert parsed.body == "Body.\n"
    assert {flaw.kind for flaw in parsed.problems} <= {"lenient"}


@pytest.mark.parametrize(
    "written", ["created: 03/04/2026", "created: 2026-02-30", "confidence: 7", "pinned: maybe"]
)
def test_a_value_that_cannot_be_trusted_is_ignored_and_reported(written):
    parsed = read(f"description: Kept\n{written}")
    assert parsed.fields == {"description": "Kept"}
    assert [(flaw.kind, flaw.line) for flaw in parsed.problems] == [("value", 3)]


@pytest.mark.parametrize(
    "written", ["tags: [a, b", 'other: "open', "type: x\n<<<<<<< HEAD", "type: x\nstray words"]
)
def test_what_cannot_be_understood_has_a_line_and_spoils_nothing_else(written):
    parsed = read(f"description: Kept\n{written}")
    assert parsed.fields["description"] == "Kept"
    assert [flaw.line for flaw in parsed.problems if flaw.kind == "unreadable"] == [3]


@pytest.mark.parametrize("nothing", ["N/A", "—", "false", "(none)", "[null]", "-", "''"])
def test_a_template_filled_in_with_nothing_retires_no_memory(nothing):
    parsed = read(f"superseded-by: {nothing}\nexpires: {nothing}")
    assert not any(parsed.fields.values()) and {flaw.kind for flaw in parsed.problems} <= {"lenient"}


@pytest.mark.parametrize(
    "text",
    [
        "<!-- SPDX-License-Identifier: MIT -->\n\n---\ndescription: Found\n---\n",
        "\ufeff---\ndescription: Found\n---\n",
        "\u200b---\xa0\ndescription: Found\n---\xa0\n",
        "---yaml\ndescription: Found\n---\n",
        "  ---\n  description: Found\n  ---\n",
    ],
)
def test_frontmatter_as_it_is_pasted(text):
    parsed = topic.parse(text + "Body\n")
    assert (parsed.fields, parsed.body, parsed.problems) == ({"description": "Found"}, "Body\n", [])
    edited = edits.edit(text.encode(), {"description": "Other"})
    assert edited == text.replace("Found", "Other").encode()


@pytest.mark.parametrize(
    ("text", "description", "cause"),
    [
        ("# Title\n\n---\nname: a\ndescription: Found\n---\n", "Found", "does not open the file"),
        ("```markdown\n---\ndescription: Found\n---\nBody\n```\n", "Found", "does not open the file"),
        ("name: a\ndescription: Found\n---\nBody\n", "Found", "no opening"),
        ("—\ndescription: Found\n—\nBody\n", "Found", "not YAML"),
        ('+++\ndescription = "TOML"\n+++\n', None, "not YAML"),
        ("---\n**description:** bold\n---\n", None, "not YAML"),
        ("---\ndescription：全角\n---\n", None, "not YAML"),
        ("---\ndescription: Open\n\n# Title\n\nProse.\n\n---\n\nMore.\n", None, "closing `---`"),
    ],
)
def test_what_was_meant_as_frontmatter_is_reported_and_gets_no_block_on_top(text, description, cause):
    assert topic.parse(text).fields.get("description") == description
    with pytest.raises(LocalMemoryError, match=cause):
        edits.edit(text.encode(), {"tags": ["x"]})


def test_a_map_where_a_list_is_expected_stops_nothing():
    assert read("description: Kept\nmetadata: {tags: {a: b}}").fields.keys() == {"description", "metadata"}


def test_a_second_block_is_read_and_reported():
    parsed = topic.parse("---\npermalink: x\n---\n\n---\nname: a\ndescription: Found\n---\nBody\n")
    assert (parsed.fields["description"], parsed.body) == ("Found", "Body\n")
    assert [(flaw.kind, flaw.line) for flaw in parsed.problems] == [("double", 5)]


@pytest.mark.parametrize(
    "text",
    [
        "# Title\n\n---\n\nowner: x\n\n---\n",
        "---\nJust prose.\n---\n",
        "---\n\nA rule.\n",
        "# Title\n\n---\n**Description:** prose\n---\n",
        "<!-- c -->\n---\nNote: x\n---\n",
    ],
)
def test_a_horizontal_rule_is_not_frontmatter(text):
    assert topic.parse(text)[:2] == ({}, text)


@pytest.mark.parametrize(
    ("head", "cause"),
    [
        ("a: &x [1, 2]\nb: [*x, *x]", "aliases"),
        ("description: bad: line\na: &x [1]\nb: *x", "aliases"),
        ("a: " + "[" * 30_000, "20 deep"),
        ("a:\n" + "".join(" " * n + "b:\n" for n in range(1, 30)), "20 deep"),
        ("a: " + "x" * 70_000, "64 KB"),
    ],
    ids=range(5),
)
def test_limits(head, cause):
    with pytest.raises(LocalMemoryError, match=cause):
        read(head)


@pytest.mark.parametrize(
    ("body", "title"),
    [
        ("# A **title** #\n\nText.", "A title"),
        ("Setext title\n====\n\nText.", "Setext title"),
        ("<!-- note -->\n```\n# code\n```\nUse v1.2, e.g. for\ntests. More.", "Use v1.2, e.g. for tests."),
        ("- first item\n- second", "first item"),
        ("", ""),
    ],
)
def test_title(body, title):
    assert topic.title(body) == title


PIECES = [
    *"\n\n\n \t:#-[]{}\"',|>&*!?\\",
    "---\n",
    ": ",
    "- ",
    "tags",
    "description",
    "metadata",
    "created",
    "é",
    "1",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_frontmatter_is_read_without_a_crash(head):
    text = f"---\n{head}\n---\nBody"
    try:
        assert text.endswith(topic.parse(text).body)
    except LocalMemoryError as error:
        assert error.code == "limit"
