import pytest


@pytest.fixture
def key():
    """Put together here, so that no scanner takes this file for a leak."""
    return "gh" + "p_" + "Zq8Lw3Rt7Yb2Nk5Vd9Hs4Jf6Gc1Xm0PaQ7eU"


@pytest.fixture
def memory(put):
    """`memory("db", body, fields)` writes a topic that lint has nothing to say about."""

    def write(name, body="A fact.\n", fields="", folder="project"):
        head = f"---\nname: {name}\ndescription: About {name}\ntype: project\n{fields}---\n\n"
        return put(f"{folder}/{name}.md", head + body)

    return write
