from datetime import date, timedelta

import pytest


@pytest.fixture
def code(repo):
    """`code("src/a.py", text)` writes a file of the project; without text, one unlike any other."""

    def write(path, text=None):
        (repo / path).parent.mkdir(parents=True, exist_ok=True)
        (repo / path).write_bytes((text or "".join(f"step({path!r}, {n})\n" for n in range(12))).encode())

    return write


@pytest.fixture
def note(put):
    """`note(body, "paths: [x]")` writes a team memory by hand."""

    def write(body, fields="", name="note"):
        return put(
            f"project/{name}.md",
            f"---\ndescription: About {name}\n{fields and fields + chr(10)}---\n\n{body}\n",
        )

    return write


@pytest.fixture
def found(ws):
    """The findings of one state, by citation."""
    return lambda state="broken", **given: {
        i.citation: i for i in ws.stale(**given).stale if i.state == state
    }


@pytest.fixture
def ago():
    return lambda days: (date.today() - timedelta(days=days)).isoformat()
