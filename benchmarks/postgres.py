"""A PostgreSQL server of our own on loopback, and a line to it that can be cut."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psycopg

PASSWORD = "s3cret%2Fwalrus"  # as it is written in a URL


def programs() -> Path | None:
    """Debian keeps the server's programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) if os.name == "posix" else []
    found = shutil.which("initdb") or (debian and debian[-1])
    return Path(found).resolve().parent if found else None


class Cluster:
    def __init__(self, *settings: str) -> None:
        self._programs, self._settings = programs(), settings
        if self._programs is None:
            raise SystemExit("PostgreSQL's initdb is not installed")
        self._folder = Path(tempfile.mkdtemp(prefix="glia-postgres-"))
        self._as = {"cwd": self._folder}
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # which the server refuses to run as
            shutil.chown(self._folder, "nobody")
            self._as["user"] = "nobody"
        (self._folder / "password").write_text(PASSWORD.replace("%2F", "/"))
        options = "-D data -U glia --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync"
        initdb = [self._programs / "initdb", *options.split()]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **self._as)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.start()

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://glia:{PASSWORD}@127.0.0.1:{self.port}/{database}?sslmode=disable"

    def new_database(self) -> str:
        sql(self.url(), f"CREATE DATABASE {(name := f'glia_{secrets.token_hex(4)}')}")
        return self.url(name)

    def start(self) -> None:
        own = ("listen_addresses=127.0.0.1", f"port={self.port}", "unix_socket_directories=")
        options = [word for setting in (*own, *self._settings) for word in ("-c", setting)]
        command = [self._programs / "postgres", "-D", "data", *options]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._as)
        while self._process.poll() is None:
            with suppress(psycopg.OperationalError):
                sql(self.url(), "SELECT 1")
                return
            time.sleep(0.05)
        raise RuntimeError("PostgreSQL did not start")

    def crash(self) -> None:
        """With no checkpoint and no goodbye, so that it must recover from its WAL."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def close(self) -> None:
        self.crash()
        shutil.rmtree(self._folder)


def sql(url: str, script: str) -> list[tuple]:
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(script)
        return cursor.fetchall() if cursor.description else []


class Line:
    """A relay to a cluster. Its `state` is "up", "down", or "silent": open, and passing nothing.

    `at_commit` cuts the next commit's connection "before" the server has it, or "after" the server
    has answered. The client cannot tell which.
    """

    def __init__(self, cluster: Cluster) -> None:
        self._to, self._open = cluster.port, set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.state, self.at_commit = "up", []
        threading.Thread(target=self._accept, daemon=True).start()

    def through(self, url: str) -> str:
        return url.replace(f":{self._to}/", f":{self._listener.getsockname()[1]}/")

    def cut(self, state: str = "up") -> None:
        self.state = state
        for end in list(self._open):
            _hang_up(end)

    def close(self) -> None:
        self.cut("down")
        _hang_up(self._listener)
        self._listener.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                threading.Thread(
                    target=self._relay, args=self._listener.accept(), daemon=True
                ).start()

    def _relay(self, client: socket.socket, _: object) -> None:
        with client, suppress(OSError), socket.create_connection(("127.0.0.1", self._to)) as server:
            self._open.add(client)
            doomed = threading.Event()
            answers = threading.Thread(target=self._answer, args=(server, client, doomed))
            answers.daemon = True
            answers.start()
            with suppress(OSError):
                while self.state != "down" and (data := client.recv(2**16)):
                    if b"INSERT INTO glia_commits" in data and self._is_cut_before(doomed):
                        break
                    if self.state == "up":
                        server.sendall(data)
            self._open.discard(client)
            _hang_up(server)
            answers.join()

    def _is_cut_before(self, doomed: threading.Event) -> bool:
        with suppress(IndexError):
            if self.at_commit.pop() == "before":
                return True
            doomed.set()
        return False

    def _answer(
        self, server: socket.socket, client: socket.socket, doomed: threading.Event
    ) -> None:
        with suppress(OSError):
            while (data := server.recv(2**16)) and not doomed.is_set():
                client.sendall(data)
        _hang_up(client)


def _hang_up(end: socket.socket) -> None:
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
