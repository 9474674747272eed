import frontmatter
import pytest

from local_memory import LocalMemoryError


def test_confirm_climbs_the_steps_and_records_the_day(ws, ago):
    ws.add("Prefer small commits", name="small", type="feedback")
    assert [ws.confirm("small").memory.confidence for _ in range(3)] == [0.7, 0.9, 0.9]
    assert str(frontmatter.load(ws.show("small").path)["last-confirmed"]) == ago(0)


@pytest.mark.parametrize(("start", "end"), [(None, 0.7), (0.1, 0.3), (0.8, 0.9), (1, 1)])
def test_confirm_from_between_the_steps(ws, start, end):
    ws.add("Rule", confidence=start)
    assert ws.confirm("rule").memory.confidence == end


def test_one_changes_nothing_two_lower_three_retire(ws, cli):
    ws.add("Rule", confidence=0.9)
    seen = [ws.contradict("rule", "Same: words, [again] #1").memory for _ in range(3)]
    assert [(m.confidence, m.status) for m in seen] == [(0.9, "active"), (0.7, "active"), (0.7, "archived")]
    items = frontmatter.load(seen[-1].path)["contradictions"]
    assert len(set(items)) == 3 and all(item.endswith("Same: words, [again] #1") for item in items)
    assert "restore" in cli("confirm", "rule").err
    ws.restore("rule")
    assert ws.tidy().proposals == []
    assert cli("contradict", "rule", "--json").json["memory"]["status"] == "active"


def test_a_confirmation_answers_the_observations_before_it(ws):
    ws.add("Rule", confidence=0.9)
    ws.contradict("rule")
    ws.contradict("rule")
    assert [item.memories for item in ws.status().attention if item.kind == "contradicted"] == [
        ["team/project/rule"]
    ]
    ws.confirm("rule")
    memory = ws.contradict("rule").memory
    assert (memory.confidence, memory.status) == (0.9, "active")
    assert len(frontmatter.load(memory.path)["contradictions"]) == 3


def test_an_observation_brings_no_secret_or_private_text(ws, team):
    ws.add("Rule")
    ws.contradict("rule", "Seen <private>at my desk</private> today")
    assert "desk" not in (team / "project/rule.md").read_text()
    for text in ("token ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6", "x" * 600):
        with pytest.raises(LocalMemoryError):
            ws.contradict("rule", text)


@pytest.mark.parametrize("driver", [True, False])
@pytest.mark.parametrize(("theirs", "after"), [(1, (0.7, "active")), (2, (0.7, "archived"))])
def test_counts_survive_a_git_merge(ws, cli, git, commit, driver, theirs, after):
    ws.add("Rule", confidence=0.9)
    if driver:
        assert cli("init", "--no-hooks").status == cli("activate").status == 0
    commit()
    git("checkout", "-qb", "topic")
    for _ in range(theirs):
        ws.contradict("rule", "It failed")
    commit("theirs")
    git("checkout", "-q", "main")
    ws.contradict("rule", "It failed")
    commit("ours")
    git("merge", "--no-edit", "topic", check=driver)
    if not driver:
        assert cli("merge", "--safe").status == 0
    assert len(frontmatter.load(ws.show("rule").path)["contradictions"]) == theirs + 1
    assert "outweighed" in [item.kind for item in ws.status().attention]
    ws.tidy(apply=True)
    assert (ws.show("rule").confidence, ws.show("rule").status) == after
    assert ws.tidy().proposals == []
