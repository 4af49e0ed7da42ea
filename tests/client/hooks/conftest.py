from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from glia_workers.client.warm import channel
from tests.client.hooks.shop import ASKED, AUTH, ON_FILE, PINNED
from tests.support import write
from tests.systems import IS_WINDOWS


@pytest.fixture
def shop(root, memory):
    """A project with a fact for each kind of hook."""
    write(root, {"auth.py": AUTH, "src/cart.py": "def total(cart):\n    return sum(cart)\n"})
    memory.scan(workers=1)
    memory.learn(PINNED, id="pinned", pinned=True)
    memory.learn(ASKED, id="asked")
    memory.learn(ON_FILE, id="on-file", about="auth.py:issue_token")
    return root


@pytest.fixture
def sockets(monkeypatch):
    """A folder of warm processes for this test alone, with a path short enough for sockets."""
    with TemporaryDirectory(dir=None if IS_WINDOWS else "/tmp") as parent:
        folder = Path(parent, "g")
        monkeypatch.setattr(channel, "folder", lambda: str(folder))
        yield folder
