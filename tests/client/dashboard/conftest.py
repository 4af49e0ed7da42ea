import os
import shutil
import subprocess

import pytest

from tests.support import write

AUTH = '''def issue_token(user):
    """Sign a session token."""
    expiry = 3600
    return sign(user, expiry)


def sign(user, expiry):
    return f"{user}:{expiry}"
'''


@pytest.fixture
def url(root, memory, start):
    write(root, {"src/auth.py": AUTH, "logo.png": b"\x89PNG\0\0"})
    memory.scan()
    server = start("dashboard", "--port", 0, stdout=subprocess.PIPE, text=True)
    return server.stdout.readline().strip()


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    """The system's own Chromium. Playwright's event loop must end before other modules' tests."""
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    user = str(tmp_path_factory.mktemp("user"))
    environment = {**os.environ, "HOME": user, "XDG_CONFIG_HOME": user}
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, env=environment)


@pytest.fixture
def page(chromium, url):
    """A page that shares no cookies or storage with any other. An error in it fails the test."""
    errors, asked = [], []
    with chromium.new_page() as opened:
        opened.on("pageerror", lambda error: errors.append(error))
        opened.on("request", lambda request: asked.append(request.url))
        yield opened
    assert not errors
    assert all(address.startswith(url.split("?")[0]) for address in asked)
