import json
import os
import shlex
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from glia_workers.core.errors import BusyError
from glia_workers.core.mutations import facts
from glia_workers.tasks.llm import endpoint, ollama, prompts
from tests.support import git, ids, repository, run, sources, until, write

TEXT = "We agreed that the cache TTL is 5 minutes. Deploys happen on Tuesdays."
KEY = "an-ordinary-looking-key"
FACTS = [
    {"content": "The cache TTL is 5 minutes.", "tags": ["Cache"], "links": [1, 99], "id": "mine"},
    {"content": "Deploys: Tuesdays.", "claims": [{"subject": "deploys", "value": "Tuesdays"}, 3]},
    {"content": "The moon is made of cheese."},
]


def completion(content, ending="stop", **more):
    text = content if isinstance(content, str | None) else json.dumps(content)
    choice = {"finish_reason": ending, "message": {"content": text, **more}}
    return 200, {}, json.dumps({"choices": [choice]})


GOOD = completion({"facts": FACTS})


@pytest.fixture
def server(monkeypatch):
    """Answers from its `script`, whose last reply repeats. None is no reply until `release`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            reply = served.script[min(len(served.asked), len(served.script) - 1)]
            served.asked.append((time.time(), dict(self.headers), body))
            if reply is None:
                served.release.wait(60)
            status, headers, text = reply or GOOD
            self.send_response(status)
            for pair in {"Content-Length": len(text), **headers}.items():
                self.send_header(*pair)
            self.end_headers()
            self.wfile.write(text.encode())

        def do_GET(self):
            served.listed.append(self.path)
            self.send_response(200)
            self.end_headers()
            while served.models is None and not served.release.wait(0.01):
                self.wfile.write(b" ")  # a reply that never ends, and never times out
            self.wfile.write(json.dumps({"models": served.models}).encode())

        def log_message(self, *_):
            pass

    served = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    served.script, served.asked, served.release = [GOOD], [], threading.Event()
    served.models, served.listed = [], []  # what Ollama lists, and the paths that asked for it
    served.handle_error = lambda *_: None
    threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
    url = f"http://127.0.0.1:{served.server_port}/v1"
    for name, value in {
        "LLM": "llamacpp",
        "LLM_URL": url,
        "LLM_KEY": KEY,
        "MAX_ATTEMPTS": "2",
    }.items():
        monkeypatch.setenv(f"GLIA_{name}", value)
    monkeypatch.setattr(endpoint, "_PAUSE", 0.01)
    yield served
    served.release.set()
    served.shutdown()
    served.server_close()


def test_a_text_is_stored_at_once_and_its_facts_point_back_to_it(root, memory, server):
    write(root, {"notes.md": TEXT.encode("utf-16")})
    run(root, "learn", "--distill", root / "notes.md", "--id", "raw", "--tags", "ops")
    assert ([fact.content for fact in memory.list()], server.asked) == ([TEXT], [])
    assert memory.think().problems == []
    _, ttl, deploys = memory.list()
    assert (ttl.distilled_from, ttl.links, ttl.tags) == (
        "raw",
        ["raw", deploys.id],
        ["ops", "cache"],
    )
    assert (ttl.id != "mine", deploys.claims) == (True, ["deploys = Tuesdays"])
    memory.learn(TEXT, id="raw", distill=True)
    memory.think()
    assert (len(server.asked), len(memory.list())) == (1, 3)


@pytest.mark.parametrize(
    ("reply", "tries", "cause"),
    [
        (None, 2, "did not answer in"),
        ((429, {}, "slow down"), 2, "429"),
        ((503, {}, "overloaded"), 2, "503"),
        ((401, {}, f"wrong key {KEY}"), 1, "401"),
        ((429, {}, '{"error": {"type": "insufficient_quota"}}'), 1, "quota"),
        ((307, {"Location": "/elsewhere"}, ""), 1, "307"),
        ((200, {}, "<html>"), 2, "chat completion"),
        ((200, {"Content-Length": 999}, "{"), 2, "cannot be reached"),
        (completion(None, refusal="I will not."), 2, "refused"),
        (completion(None, "content_filter"), 2, "refused"),
        (completion('{"facts": [{"con', "length"), 2, "cut off"),
        (completion("Sure! Here you are."), 2, "JSON"),
        (completion({"facts": [{"content": 3}]}), 2, "unusable"),
        (completion({"facts": FACTS[2:]}), 2, "none of its facts"),
    ],
)
def test_a_fault_ends_in_a_visible_failed_job_and_loses_nothing(
    project, memory, server, monkeypatch, reply, tries, cause
):
    monkeypatch.setenv("GLIA_LLM_SECONDS", "30" if reply else "0.3")
    server.script = [reply] * tries + [GOOD]
    memory.learn(TEXT, distill=True)
    assert cause in memory.think().problems[0]
    (job,) = memory.jobs()
    assert (job.state, len(server.asked), len(memory.list())) == ("failed", tries, 1)
    assert KEY not in job.error + str(memory.config()) + str(memory.status())
    monkeypatch.setenv("GLIA_LLM_SECONDS", "30")
    assert (memory.retry_jobs(), len(memory.list())) == ([], 3)
    memory.close()
    assert not any(KEY.encode() in p.read_bytes() for p in project.state.rglob("*") if p.is_file())


def test_a_model_only_adds_and_a_corrected_text_supersedes_its_old_facts(memory, server):
    known = memory.learn("Deploys: Tuesdays.").id
    memory.forget(known)
    memory.learn(TEXT, id="raw", distill=True)
    memory.think()
    server.script = [completion({"facts": [{"content": "The cache TTL is 9 minutes."}]})]
    memory.learn(TEXT.replace("5", "9"), id="raw", distill=True)
    memory.think()
    _, old, new = memory.list()
    assert (old.superseded_by, new.superseded_by, memory.conflicts()) == ("raw", None, [])
    assert memory.forget("raw", purge=True).distilled == [old.id, new.id]


def test_think_does_not_wait_out_a_long_retry_after(memory, server):
    server.script = [(429, {}, '[{"error": {"details": [{"retryDelay": "500s"}]}}]')]
    memory.learn(TEXT, distill=True)
    assert "429" in memory.think().problems[0]
    assert ([job.state for job in memory.jobs()], len(server.asked)) == (["retrying"], 1)


def test_status_tells_what_a_worker_can_send(memory, server, start):
    start("worker", fresh=True, env={**os.environ, "GLIA_MODEL": "big-cloud"})
    assert "cloud" in until(lambda: memory.status().leaves_machine)[0]


def test_retry_after_is_obeyed(memory, server):
    server.script = [(429, {"Retry-After": "1"}, ""), GOOD]
    memory.learn(TEXT, distill=True)
    assert memory.think().problems == []
    assert server.asked[1][0] - server.asked[0][0] >= 1


def test_a_reply_that_was_obtained_is_never_asked_for_again(memory, server, monkeypatch):
    memory.learn(TEXT, distill=True)
    apply, faults = facts.apply, [RuntimeError("a crash"), BusyError("a lock")]

    def failing_afterwards(*arguments):
        apply(*arguments)
        if faults:
            raise faults.pop()

    monkeypatch.setattr(facts, "apply", failing_afterwards)
    assert memory.think().problems == []
    assert (len(server.asked), [fact.revision for fact in memory.list()]) == (1, [1, 1, 1])


def test_a_slow_model_holds_up_neither_indexing_nor_the_fact(root, memory, server, start):
    server.script = [None]
    memory.learn(TEXT, id="raw", distill=True)
    start("up", "--workers", 1)
    until(lambda: server.asked)
    write(root, {"late.py": "def walrus(): pass"})
    until(lambda: sources(memory, "walrus") == ["late.py"])
    memory.forget("raw", purge=True)
    server.release.set()
    memory.learn("The cache TTL is 5 minutes, they say.", distill=True)
    until(lambda: not memory.jobs())
    assert "raw" not in [fact.distilled_from for fact in memory.list()]


def test_a_long_text_goes_in_pieces_and_whole():
    text = "".join(f"Sentence number {number} is here. " for number in range(1000))
    found = prompts.pieces(text)
    assert ("".join(found), max(map(len, found)) <= 4000) == (text, True)


def test_nothing_is_sent_for_a_key_alone_or_on_a_repositorys_word(
    root, memory, server, monkeypatch
):
    url = f"http://127.0.0.1:{server.server_port}/v1"
    monkeypatch.delenv("GLIA_LLM")
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    write(root, {"glia.toml": f'llm = "gemini"\nllm_url = "{url}"', ".env": "GLIA_LLM=gemini"})
    assert "no llm" in memory.learn(TEXT, distill=True).notes[0]
    memory.think()
    assert memory.ask("cache TTL").model is None
    assert (server.asked, memory.status().leaves_machine) == ([], [])


def test_only_an_untracked_env_gives_geminis_key_and_model(
    root, project, memory, server, monkeypatch
):
    repository(root, {})
    write(root, {".env": "GEMINI_API_KEY=from-the-file\nGLIA_MODEL=chosen"})
    monkeypatch.setenv("GLIA_LLM", "gemini")
    monkeypatch.delenv("GLIA_LLM_KEY")
    monkeypatch.setenv("OPENAI_ORG_ID", "private")
    memory.learn(TEXT, distill=True)
    memory.think()
    ((_, headers, body),) = server.asked
    assert ("Bearer from-the-file" in headers.values(), json.loads(body)["model"]) == (
        True,
        "chosen",
    )
    assert "private" not in headers.values()
    monkeypatch.delenv("GLIA_LLM_URL")
    assert "generativelanguage.googleapis.com" in memory.status().leaves_machine[0]
    git(root, "add", "-f", ".env")
    assert "needs a key" in memory.status().problems[0]


def test_ask_quotes_the_best_sentences_or_says_that_there_are_none(root, memory):
    memory.learn(TEXT, id="raw")
    assert (
        run(root, "ask", "When do deploys happen?").stdout == "Deploys happen on Tuesdays. [raw]\n"
    )
    unknown = memory.ask("Who designed the logo of the cache team?")
    assert ("nothing" in unknown.answer, unknown.ids) == (True, [])


def test_ask_cites_only_what_was_recalled_and_falls_back_on_quotes(memory, server):
    memory.learn(TEXT, id="raw")
    assert (memory.ask("zeppelins").ids, server.asked) == ([], [])
    server.script = [completion({"answer": "Tuesdays.", "notes": [number]}) for number in (1, 7)]
    found = memory.ask("When do deploys happen? password=hunter2hunter2")
    assert (found.answer, found.ids, found.model) == ("Tuesdays. [raw]", ["raw"], "default")
    assert ("hunter2" in server.asked[0][2], TEXT in server.asked[0][2]) == (False, True)
    found = memory.ask("When do deploys happen?")
    assert (found.model, found.ids, "did not cite" in found.notes[0]) == (None, ["raw"], True)
    assert ids(memory, "deploys") == ["raw"]


def _doubted(memory, root):
    repository(root, {"cache.py": "def cache_page(page):\n    return store(page, max_age=3600)\n"})
    memory.scan()
    memory.learn("cache_page keeps a page for 3600 seconds.", id="age", about="cache.py:cache_page")
    write(root, {"cache.py": "def cache_page(page):\n    return store(page, max_age=7200)\n"})


def test_a_model_proposes_a_verdict_only_if_asked_and_nothing_is_applied(root, memory, server):
    _doubted(memory, root)
    assert (memory.review()[0].suggestion, server.asked) == (None, [])
    text = "It's 7200 seconds; $(touch x)"
    server.script = [completion({"why": "The value\nchanged.", "choice": 2, "text": text})]
    (item,) = memory.review(propose=True)
    assert (item.suggestion.verdict, item.suggestion.why) == ("replace", "The value changed.")
    assert shlex.split(item.suggestion.command) == ["glia", "learn", text, "--replaces", "age"]
    assert "max_age=7200" in server.asked[0][2]
    assert [(fact.id, fact.revision) for fact in memory.list()] == [("age", 1)]
    assert "The LLM proposes replace" in run(root, "review", "--propose").stdout


def test_a_review_survives_a_model_that_fails_and_needs_one_to_propose(
    root, memory, server, monkeypatch
):
    _doubted(memory, root)
    for reply, why in (((503, {}, "overloaded"), "503"), (completion({"choice": 9}), "choose")):
        server.script = [reply]
        (item,) = memory.review(propose=True)
        assert (item.suggestion.verdict, why in item.suggestion.why) == (None, True)
    monkeypatch.delenv("GLIA_LLM")
    assert "GLIA_LLM" in run(root, "review", "--propose", code=1).stderr


@pytest.fixture
def as_ollama(server, monkeypatch):
    monkeypatch.setenv("GLIA_LLM", "ollama")
    monkeypatch.setenv("GLIA_MODEL", "big")
    monkeypatch.setattr(ollama, "_SECONDS", 30)


@pytest.mark.parametrize(
    ("first", "efforts"),
    [
        (GOOD, ["none"]),
        ((400, {}, "unknown field"), ["none", None]),
        ((500, {}, 'think value "none" is not supported'), ["none", None]),
        ((503, {}, "overloaded"), ["none", "none"]),
    ],
)
def test_ollama_is_told_not_to_think_unless_it_refuses_that(
    memory, server, as_ollama, first, efforts
):
    server.script = [first, GOOD]
    memory.learn(TEXT, distill=True)
    assert (memory.think().problems, len(memory.list())) == ([], 3)
    assert [json.loads(body).get("reasoning_effort") for *_, body in server.asked] == efforts


def test_another_server_is_sent_nothing_that_is_meant_for_ollama(memory, server):
    memory.learn(TEXT, distill=True)
    memory.think()
    memory.status()
    assert ("reasoning_effort" in server.asked[0][2], server.listed) == (False, [])


@pytest.mark.parametrize(
    ("model", "leaves"),
    [("big", True), ("Big:latest", True), ("library/big", True), ("big:8b", False), ("x", False)],
)
def test_status_tells_of_a_model_that_ollama_forwards_whatever_its_name(
    memory, server, as_ollama, monkeypatch, model, leaves
):
    server.models = [
        {"name": "big:latest", "remote_host": "https://far.example"},
        {"name": "big:8b"},
    ]
    monkeypatch.setenv("GLIA_MODEL", model)
    assert (bool(memory.status().leaves_machine), server.listed) == (leaves, ["/api/tags"])


@pytest.mark.parametrize("models", [None, 3, ["big"], [{"remote_host": "x"}]])
def test_status_goes_by_the_name_if_ollamas_list_never_ends_or_makes_no_sense(
    memory, server, as_ollama, monkeypatch, models
):
    monkeypatch.setattr(ollama, "_SECONDS", 0.5)
    server.models = models
    assert memory.status().leaves_machine == []


def test_a_text_for_a_local_model_is_not_sent_once_ollama_forwards_it(memory, server, as_ollama):
    memory.learn(TEXT, distill=True)
    server.models = [{"name": "big:latest", "remote_host": "https://far.example"}]
    assert ("meant for a local model" in memory.think().problems[0], server.asked) == (True, [])
