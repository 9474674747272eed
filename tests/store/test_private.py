import pytest

from local_memory.store import private


@pytest.mark.parametrize(
    ("text", "kept", "lines"),
    [
        ("a <private>b</private> c", "a  c", [1]),
        ("a\n<PRIVATE>b\nb</Private >c\n<private why='x'>d</private>", "a\nc\n", [2, 4]),
        ("a<private>b<private>c</private>d</private>e", "ae", [1]),
        ("a\n<private>b\nc", "a\n", [2]),
        ("```\n<private>b</private>\n```", "```\n\n```", [2]),
        ("`ssh <private>host</private>`", "`ssh `", [1]),
        ("<private>close with `</private>`, b</private>c", "c", [1]),
    ],
)
def test_private_text_is_removed(text, kept, lines):
    assert (private.strip(text), private.find(text)) == (kept, lines)


@pytest.mark.parametrize(
    "text",
    [
        "Wrap it in `<private>` tags, as `<private>…</private>`, and go on.",
        "A `<private>` tag hides text, and so does `text in a <private> tag`",
        "ssh -i <private-key> <privateer> </private> <private/>",
        "ssh -i <private key> host",
    ],
)
def test_a_mention_is_not_private(text):
    assert (private.strip(text), private.find(text)) == (text, [])


@pytest.mark.parametrize("depth", [1, 3, 30])
def test_stripping_leaves_no_tag_that_it_has_joined(depth):
    tag = "<private>"
    for _ in range(depth):
        tag = f"<pri{tag}x</private>vate>"
    kept = private.strip(f"a {tag}hunter</private> b")
    assert kept == ("" if depth == 30 else "a  b")
