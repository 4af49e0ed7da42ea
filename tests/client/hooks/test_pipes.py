"""The channel on Windows, where the name of a pipe proves nothing."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from multiprocessing.connection import Client, Listener

import pytest

from glia_workers.client.warm import channel
from glia_workers.client.warm.listener import listening
from tests.systems import IS_WINDOWS

pytestmark = pytest.mark.skipif(not IS_WINDOWS, reason="only Windows has named pipes")


def test_only_a_caller_that_knows_the_secret_is_answered(root, sockets):
    with listening("hooks", root, lambda caller: caller.send_bytes(b"facts")):
        (address,) = channel.addresses_around("hooks", str(root))
        with closing(channel.connect(address, 50)) as owner:
            assert owner.recv_bytes() == b"facts"
        with Client(address) as stranger:
            stranger.send_bytes(bytes(channel.SECRET_BYTES))
            with pytest.raises((EOFError, BrokenPipeError)):
                stranger.recv_bytes()
    assert list(sockets.iterdir()) == []


def test_a_pipe_that_is_frozen_or_anothers_is_refused_and_a_dead_one_is_unlisted(root, sockets):
    sockets.mkdir()
    left = sockets / f"{channel.prefix('hooks', str(root))}99999999-0"
    left.write_bytes(b"a" * channel.SECRET_BYTES + b"b" * channel.SECRET_BYTES)
    address = channel.address(left.name)
    with Listener(address), pytest.raises(PermissionError):
        channel.connect(address, 0.05)
    with Listener(address) as impostor, ThreadPoolExecutor() as pool:
        connecting = pool.submit(channel.connect, address, 50)
        with impostor.accept() as caller:
            caller.send_bytes(caller.recv_bytes())
            assert isinstance(connecting.exception(), PermissionError)
    with listening("hooks", root, print):
        assert not left.exists()
