import pytest

from local_memory.journal import phrases


@pytest.mark.parametrize(
    "prompt",
    [
        "No, use pnpm here.",
        "Don't mock the database in these tests",
        "That's wrong: the total is in cents.",
        "Actually, we use tabs.",
        "Stop adding comments everywhere",
        "Fix the header. From now on run the linter first.",
        "Never commit to main",
        "I told you to keep the API",
    ],
)
def test_corrections(prompt):
    assert phrases.correction(prompt, answered=True)


@pytest.mark.parametrize(
    "prompt",
    [
        "No, that's fine.",
        "No thanks",
        "no",
        "No rush, but add a test",
        "Don't worry about it",
        "Never mind",
        "The build never finishes",
        "Should we always use pnpm, not npm?",
        "Stop the server",
        "Explain this:\n```\n# Never call this twice\n```",
        "> Always use a lock\nWhat does that mean?",
    ],
)
def test_what_is_no_correction(prompt):
    assert phrases.correction(prompt, answered=True) == ""


def test_the_first_prompt_corrects_nothing_but_may_lay_down_a_rule():
    assert not phrases.correction("Don't touch the tests, just fix it", answered=False)
    assert phrases.correction("Always use pnpm", answered=False)


def test_decisions_and_next_steps():
    text = "Have we decided yet? If we chose A it would break. We decided on B, e.g. v2.\n**Next:** ship it"
    assert phrases.decisions(text) == ("We decided on B, e.g. v2.",)
    assert phrases.next_step(text) == "ship it"
    assert phrases.next_step("Next.js renders it. The next page is empty. What next?") == ""
