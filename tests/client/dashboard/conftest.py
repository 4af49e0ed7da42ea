import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.client.dashboard import browsers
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


@pytest.fixture
def page(url):
    """A new tab. An error in it, or a request to any other server, fails the test."""
    errors = []
    with browsers.window().new_page() as opened:
        opened.on("pageerror", lambda error: errors.append(error))
        yield opened
        asked = opened.evaluate("() => performance.getEntriesByType('resource').map((e) => e.name)")
    assert not errors
    assert {urlsplit(address).netloc for address in asked} == {urlsplit(url).netloc}


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(nextitem):
    """Close the browser after this folder's tests, since others cannot run in its event loop."""
    try:
        return (yield)
    finally:
        if nextitem is None or nextitem.path.parent != Path(__file__).parent:
            browsers.close()
