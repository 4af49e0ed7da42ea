"""Serving an application over HTTP until told to stop."""

import signal
import socket
import sys
from contextlib import suppress
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from glia_workers.core.errors import GliaError

LOOPBACK = ("127.0.0.1", "localhost", "::1")
GRACE_SECONDS = 2  # how long a server that is told to stop waits for the requests in hand


def listen(host: str, port: int) -> socket.socket:
    """Return a socket that listens on this address, or raise a GliaError that suggests --port."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise GliaError(f"cannot listen on {host}:{port}: {error.strerror}; try --port") from None


def configured(application: ASGIApp, **options: Any) -> uvicorn.Config:
    """Return the uvicorn configuration that all our servers share, with `options` added."""
    return uvicorn.Config(
        application,
        log_level="warning",
        proxy_headers=False,
        timeout_graceful_shutdown=GRACE_SECONDS,
        **options,
    )


def run(config: uvicorn.Config, listener: socket.socket) -> None:
    """Serve on the socket until Ctrl-C or SIGTERM."""
    # uvicorn raises the signal again once it has stopped. Exit normally, so the caller can tidy up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    # Otherwise the body of a reply waits for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
