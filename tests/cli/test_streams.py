import io
import sys

from local_memory.cli import app


def test_a_pipe_gets_utf8_and_line_feeds_where_the_system_has_other_habits(ws, monkeypatch):
    ws.add("Prices in 円", name="yen")
    pipe = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe, encoding="cp1252", newline="\r\n"))
    assert app.main(["show", "yen"]) == 0
    assert "円".encode() in pipe.getvalue() and b"\r" not in pipe.getvalue()
