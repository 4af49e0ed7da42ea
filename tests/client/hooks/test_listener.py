import socket
import stat
import time
from contextlib import contextmanager, nullcontext

import pytest

from glia_workers import Occasion
from glia_workers.client.hooks import thin_client
from glia_workers.client.hooks.serving import answering_hooks
from glia_workers.client.warm import channel
from tests.client.hooks.shop import PINNED, send
from tests.support import repository
from tests.systems import needs_modes, not_on_windows

REAL_FOLDER = channel.folder()


@pytest.fixture
def warm(project, memory, sockets, monkeypatch):
    """A context in which this process is warm. It yields a list that grows with each answer."""
    monkeypatch.setattr(thin_client, "_GREETING_SECONDS", 50)

    @contextmanager
    def serving():
        lent = []
        with answering_hooks(project, lambda: lent.append(1) or nullcontext(memory)):
            yield lent

    return serving


def is_started(folder, session="one"):
    return PINNED in str(send(folder, "codex", "SessionStart", session_id=session))


@needs_modes
def test_only_the_owner_can_open_the_channel_and_it_goes_with_its_process(shop, warm, sockets):
    with warm() as lent:
        (entry,) = sockets.iterdir()
        assert [stat.S_IMODE(path.stat().st_mode) for path in (sockets, entry)] == [0o700, 0o600]
        assert (is_started(shop / "src"), lent) == (True, [1])
    assert list(sockets.iterdir()) == []


@needs_modes
def test_a_folder_that_others_can_enter_is_used_by_neither_end(shop, warm, sockets):
    with warm() as lent:
        sockets.chmod(0o755)
        assert (is_started(shop), lent) == (True, [])
    with warm():
        assert list(sockets.iterdir()) == []


def test_a_project_within_or_another_home_is_not_answered_for(shop, warm, monkeypatch, tmp_path):
    inner = repository(shop / "inner", {})
    with warm() as lent:
        assert not is_started(inner)
        monkeypatch.setenv("GLIA_HOME", str(tmp_path / "other"))
        assert (is_started(shop), lent) == (True, [])


@not_on_windows("the channel is a pipe there, which test_pipes.py covers")
def test_a_hook_answers_by_itself_if_the_warm_process_is_frozen_or_dead(
    shop, sockets, warm, monkeypatch
):
    monkeypatch.setattr(thin_client, "_GREETING_SECONDS", 0.05)
    sockets.mkdir(mode=0o700)
    left = sockets / f"{channel.prefix('hooks', str(shop))}99999999-0"
    with socket.socket(socket.AF_UNIX) as frozen:
        frozen.bind(str(left))
        frozen.listen()
        assert is_started(shop, "frozen")
    assert is_started(shop, "dead")
    with warm():
        assert not left.exists()


@not_on_windows("the channel is a pipe there")
def test_a_sockets_path_fits_in_the_104_bytes_of_macos_for_any_project(shop, warm, sockets):
    with warm():
        (entry,) = sockets.iterdir()
    assert len(f"{REAL_FOLDER}/{entry.name}".encode()) < 104 - 20  # with room for longer ids


def test_a_start_that_comes_too_late_to_be_heard_is_given_at_the_next_occasion(shop, memory):
    assert not memory.deliver(Occasion("start", conversation="one", deadline=time.time() - 1)).text
    assert PINNED in str(send(shop, "codex", "UserPromptSubmit", prompt="Go on."))
