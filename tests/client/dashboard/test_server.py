import json
import socket
import subprocess
from http.client import HTTPConnection
from urllib.parse import urlsplit

from hypothesis import given
from hypothesis import strategies as st

from glia_workers.client.dashboard import differences, highlight
from tests.support import sql
from tests.systems import needs_signals

IMPATIENT = """
import sys
from glia_workers.client import cli, http
http.GRACE_SECONDS = 0
cli.main(["-C", *sys.argv[1:]])
"""


def test_only_its_own_page_with_the_token_is_served_and_reading_writes_nothing(url, root, memory):
    address = urlsplit(url)
    assert address.hostname == "127.0.0.1"
    bearer = {"Authorization": f"Bearer {address.query.removeprefix('token=')}"}

    def ask(path, body=None, **headers):
        connection = HTTPConnection(address.netloc, timeout=60)
        connection.request("POST" if body else "GET", path, body, headers)
        response = connection.getresponse()
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        return response.status, response.read().decode()

    memory.learn("Kept.", id="kept")
    before = sql(root / ".glia/queue.db", "SELECT * FROM clock")
    forget = json.dumps({"id": "kept", "scope": "project"})
    assert [
        ask(f"/?{address.query}")[0],
        ask("/")[0],
        ask("/?token=%C3%A9")[0],
        ask(f"/api/facts?{address.query}")[0],
        ask("/api/forget", forget)[0],
        ask("/api/forget", forget, **bearer, Host="example.com")[0],
        ask("/api/forget", forget, **bearer, Origin="http://127.0.0.1:1")[0],
        ask("/api/forget?id=kept&scope=project", **bearer)[0],
        ask("/api/_cached", **bearer)[0],
        ask("/assets/../server.py", **bearer)[0],
    ] == [200, 401, 401, 401, 401, 403, 403, 404, 404, 404]
    for view in (
        "search?q=token",
        "facts",
        "census",
        "to_review",
        "stale",
        "conflicts",
        "status",
        "storage",
        "skipped",
    ):
        assert ask(f"/api/{view}", **bearer)[0] == 200
    assert sql(root / ".glia/queue.db", "SELECT * FROM clock") == before

    for path, body, cause in (
        ("/api/facts?offset=-1", None, "offset"),
        ("/api/facts?layer=upper", None, "there is no layer 'upper'"),
        ("/api/fact?id=absent", None, "there is no fact 'absent'"),
        ("/api/forget", "[", "a JSON object"),
        ("/api/pin", forget, "pinned"),
    ):
        status, message = ask(path, body, **bearer)
        assert (status, cause in message) == (400, True), message


@needs_signals
def test_stopping_in_the_middle_of_a_request_answers_it_and_prints_no_traceback(memory, start):
    memory.learn("Kept.")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    server = start("dashboard", "--port", 0, script=IMPATIENT, **pipes, text=True)
    address = urlsplit(server.stdout.readline().strip())
    with socket.create_connection((address.hostname, address.port), timeout=60) as connection:
        connection.sendall(
            f"POST /api/add HTTP/1.1\r\nHost: {address.netloc}\r\nContent-Length: 2\r\n"
            f"Authorization: Bearer {address.query.removeprefix('token=')}\r\n"
            "Expect: 100-continue\r\n\r\n".encode()
        )
        answer = connection.makefile()
        assert "100 Continue" in answer.readline()  # so it is waiting for the body
        server.terminate()
        assert "was stopped before it could answer" in answer.read()
    assert server.wait(60) == 0
    assert "Traceback" not in server.stderr.read()


TEXT = st.text("ab \n\r\t'\"#(é_", max_size=30)


@given(TEXT, st.sampled_from(["a.py", "a.md", "Makefile", "a.unknown", None]), TEXT)
def test_painting_keeps_every_character_in_its_line(text, path, query):
    painted = highlight.lines(text, path, query)
    assert ["".join(piece for piece, _ in line) for line in painted] == text.split("\n")


@given(TEXT, TEXT)
def test_a_difference_holds_both_texts(old, new):
    pieces = differences.words(old, new)
    assert "".join(text for text, kind in pieces if kind != "added") == old
    assert "".join(text for text, kind in pieces if kind != "removed") == new
