import pytest

from local_memory import LocalMemoryError


def setting(ws, key):
    (found,) = ws.config(key)
    return found.value, found.source


def test_each_source_overrides_the_one_before(ws, monkeypatch):
    assert setting(ws, "save") == ("auto", "default")
    for where, value in (("user", "ask"), ("project", "manual"), ("team", "auto")):
        ws.set_config("save", value, where=where)
        assert setting(ws, "save") == (value, where)
    monkeypatch.setenv("LOCAL_MEMORY_SAVE", "Ask")
    assert setting(ws, "SAVE") == ("ask", "environment")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_change_keeps_the_rest_of_the_file(ws, put, repo, encoding):
    text = "# Café\r\nHot-Lines = 50  # enough\r\n"
    path = put(repo / ".claude/local-memory.toml", text.encode(encoding))
    assert setting(ws, "hot_lines") == (50, "team")
    ws.set_config("hot_lines", "60")
    assert path.read_bytes() == text.replace("50", "60").encode(encoding)
    ws.set_config("hot_lines", None)
    assert setting(ws, "hot_lines") == (90, "default")


def test_a_committed_file_names_no_url_or_path_and_stops_nothing(ws, put, repo, notes):
    put(
        repo / ".claude/local-memory.toml",
        'ollama_url = "http://example.com"\nnew_key = 1\nhot_lines = 500\n',
    )
    assert [found.source for found in ws.config() if found.source != "default"] == []
    assert [("own setting" in notes[0]), ("unknown" in notes[1]), ("5 to 99" in notes[2])] == [True] * 3
    with pytest.raises(LocalMemoryError, match="own setting"):
        ws.set_config("links", "/elsewhere", where="team")


def test_a_file_that_does_not_parse_is_named_and_never_overwritten(ws, put, repo, notes):
    path = put(repo / ".claude/local-memory.toml", "save = \n")
    assert ws.list() == [] and "line 1" in notes[0]
    with pytest.raises(LocalMemoryError, match="cannot be read"):
        ws.set_config("save", "ask")
    assert path.read_text() == "save = \n"


@pytest.mark.parametrize(
    ("key", "value", "cause"), [("sav", "ask", "did you mean save"), ("save", "x", "auto, ask, manual")]
)
def test_bad_settings(ws, key, value, cause):
    with pytest.raises(LocalMemoryError, match=cause):
        ws.set_config(key, value)


def test_read_only_can_be_turned_off_again(ws):
    ws.set_config("readonly", True)
    ws.set_config("readonly", "off")
    assert ws.add("A fact").changes
