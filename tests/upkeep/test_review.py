import pytest
from markdown_it import MarkdownIt

from local_memory import LocalMemoryError, Workspace


def test_every_kind_of_change_between_two_commits(ws, commit):
    for name in ("mysql", "rule", "freeze", "gone", "back", "called", "same"):
        ws.add(f"About {name}", name=name, body="See [it](./freeze.md)." * (name == "same"))
    ws.archive("back")
    start = commit()
    ws.add("We use Postgres", name="postgres", supersedes="mysql")
    ws.update("rule", confidence=0.7, tags="db", append="More.")
    ws.archive("freeze")
    ws.forget("gone")
    ws.restore("back")
    ws.rename("called", "named")
    expected = [
        ("learned", "postgres", "replaces mysql"),
        ("changed", "named", "renamed from called"),
        ("changed", "rule", "confidence none → 0.7; tags +db; text edited"),
        ("superseded", "mysql", "by postgres"),
        ("retired", "freeze", ""),
        ("restored", "back", ""),
        ("removed", "gone", ""),
    ]
    assert [(each.kind, each.name, each.detail) for each in ws.diff()] == expected
    commit()
    assert ws.diff() == []
    assert [(each.kind, each.name, each.detail) for each in ws.diff(f"{start}..")] == expected


def test_three_dots_leave_out_what_main_learned_meanwhile(ws, git, commit, cli):
    commit()
    git("checkout", "-qb", "topic")
    ws.add("On the branch")
    commit()
    git("checkout", "-q", "main")
    ws.add("On main")
    commit()
    assert [each["name"] for each in cli("diff", "main...topic", "--json").json["changes"]] == [
        "on-the-branch"
    ]
    assert "+description: On main" in cli("diff", "HEAD~1", "-p").out


def test_markdown_keeps_memory_text_inert(ws, cli):
    ws.add("Ask @team <img src=x> [a](http://example.com) fixes #12", name="odd", body="```\n<b>\n```")
    html = MarkdownIt().render(cli("diff", "--format", "markdown", "-p").out)
    assert "<h3>Learned</h3>" in html
    assert not any(part in html.partition("<pre>")[0] for part in ("@team", "#12"))
    assert not any(tag in html for tag in ("<img", "<a ", "<b>"))


def test_a_bad_range_or_no_git_is_a_clear_error(ws, commit, tmp_path):
    commit()
    for span in ("nowhere..HEAD", "--output=x", "HEAD..a..b"):
        with pytest.raises(LocalMemoryError, match="no commit"):
            ws.diff(span)
    with pytest.raises(LocalMemoryError, match="needs history"):
        Workspace(tmp_path).diff()


def test_an_observation_is_shown_without_its_id(ws, commit):
    ws.add("We squash merges", name="squash")
    commit()
    ws.contradict("squash", "Saw a merge commit")
    assert ws.diff()[0].detail == f"contradicted on {ws.show('squash').created}: Saw a merge commit"
