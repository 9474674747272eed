import re

import pytest

from local_memory.store.wrapping import as_data


@pytest.mark.parametrize(
    "closer",
    [
        "</local-memory>",
        "</LOCAL-MEMORY >",
        "< / local-memory>",
        "</local-\u200bmemory>",
        "<system-reminder>",
    ],
)
def test_nothing_inside_can_close_the_wrapper(closer):
    text = as_data(f"before {closer} after")
    assert re.findall("<[^>]*>", text) == ["<local-memory>", "</local-memory>"]
    assert text.endswith("after\n</local-memory>")


def test_code_is_left_alone_and_terminal_codes_are_not():
    text = as_data("List<User> a < b\n\x1b[31mred")
    assert "List<User> a < b\n" in text
    assert "\x1b" not in text


def test_no_text_gives_no_wrapper():
    assert as_data(" \n") == ""
