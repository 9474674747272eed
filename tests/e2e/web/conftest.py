"""A real Chromium on a real `local-memory ui`."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.web import sample

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def browser():
    """The one that `CHROMIUM` names, or the first on the PATH."""
    api = pytest.importorskip("playwright.sync_api")
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not installed.")
    api.expect.set_options(timeout=30_000)
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def server(repo):
    sample.furnish(repo)
    command = [sys.executable, "-m", "local_memory", "ui", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def url(server):
    return json.loads(server.stdout.readline())["url"]


@pytest.fixture
def origin(url):
    return url.partition("/?")[0]


@pytest.fixture
def page(browser, url, origin):
    """On the overview. A script error, a breach of the policy or a request to elsewhere fails the test."""
    context = browser.new_context(base_url=origin)
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on(
        "console", lambda message: "Content Security Policy" in message.text and faults.append(message.text)
    )
    page.on("request", lambda request: request.url.startswith(origin + "/") or faults.append(request.url))
    page.goto(url)
    page.get_by_role("heading", name="Overview").wait_for()
    yield page
    context.close()
    assert faults == []
