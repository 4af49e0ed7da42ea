"""PYTHON -m tests.release.installed

Runs every command of the glia that is installed for PYTHON, in a new project outside the checkout.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import chdir
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from tests.release import commands

GLIA = Path(sys.executable).with_name("glia")
CHECKOUT = Path(__file__).parents[2]
NOBODY = "127.0.0.1:1"  # nothing is sent there, since the extra that would do so is missing
ran = set()


def glia(*words, code=0, input="", **settings):
    ran.add(words[0])
    environment = os.environ | settings
    done = subprocess.run(
        [GLIA, *words],
        input=input,
        env=environment,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert done.returncode == code and "Traceback" not in done.stderr, (words, done.stderr)
    return done.stdout + done.stderr * (code != 0 or bool(settings))


def check_files():
    packed = {file.as_posix() for file in distribution("glia-workers").files}
    tracked = subprocess.check_output(["git", "ls-files", "glia_workers"], cwd=CHECKOUT, text=True)
    assert set(tracked.split()) <= packed, set(tracked.split()) - packed
    assert any(name.endswith("/LICENSE") for name in packed)


def check_servers():
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "check", "version": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([GLIA, "mcp"], **pipes) as server:
        recall = {"name": "glia_recall", "arguments": {"query": "issue_token"}}
        for id, (method, params) in enumerate({"initialize": hello, "tools/call": recall}.items()):
            message = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
            print(json.dumps(message), file=server.stdin, flush=True)
            reply = server.stdout.readline()
        assert "auth.py#issue_token" in reply, reply
    with subprocess.Popen([GLIA, "dashboard", "--port", "0"], **pipes) as server:
        try:
            url, fetch = server.stdout.readline().strip(), build_opener(ProxyHandler({})).open
            assert b"app.js" in fetch(url).read()
            base, token = url.split("?token=")
            search = Request(
                f"{base}api/search?q=sign", headers={"Authorization": f"Bearer {token}"}
            )
            assert b"auth.py" in fetch(search).read()
        finally:
            server.terminate()
    ran.update(("mcp", "dashboard"))


def check_extras():
    """One that is missing says how to get it."""
    if find_spec("onnxruntime"):
        glia("embeddings", "on")
        glia("learn", "Cephalopod camouflage relies on chromatophores.")
        glia("think")
        assert "Cephalopod" in glia("recall", "octopus disguise")
    else:
        assert "'glia-workers[embeddings" in glia("embeddings", "on", code=1)
    if find_spec("psycopg"):
        assert "no server is set" in glia("team", "push", code=1)
    else:
        url = f"postgresql://{NOBODY}/none"
        said = glia("team", "push", code=1, GLIA_DATABASE_URL=url, GLIA_PROJECT="check")
        assert "postgres] @ " in said
    if not find_spec("openai"):
        model = {"GLIA_LLM": "openai", "GLIA_LLM_URL": f"http://{NOBODY}", "GLIA_MODEL": "none"}
        assert "needs the `llm` extra" in glia("ask", "what is the timeout", **model)


def main(scratch):
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
    for name in [
        n for n in os.environ if re.match("GLIA_|XDG_|CLAUDE_|CODEX_|GEMINI_|PYTHONPATH", n)
    ]:
        del os.environ[name]
    os.environ |= commands.user_variables(scratch / "user") | {"GLIA_HOME": str(scratch / "home")}
    os.environ["GLIA_HOOK_SECONDS"] = "100"  # a slow machine must not silence the hooks
    (scratch / "project").mkdir()
    os.chdir(scratch / "project")
    commands.make_project(Path())
    check_files()
    try:
        for words in commands.REPORTING:
            glia(*words)
    finally:
        glia("down")
    assert "auth.py:1-2" in glia("recall", "issue a token")
    assert "timeout" in glia("session-start", "codex", input="{}")
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(Path.cwd())})
    assert "timeout" in glia("event", "codex", input=event)
    assert "_GLIA_COMPLETE" in glia("completion", "zsh")
    for command in ("watch", "worker"):
        glia(command, "--attached")
    check_servers()
    check_extras()
    listed = set(re.findall(r"^  ([a-z][a-z-]+) {2,}\w", glia("--help-all"), re.M))
    assert listed == ran - {"--help-all"}, listed ^ ran
    print(f"{len(listed)} commands ran under Python {sys.version.split()[0]}")


if __name__ == "__main__":
    # Windows does not delete the current folder, so it is left first.
    with tempfile.TemporaryDirectory() as folder, chdir(CHECKOUT):
        main(Path(folder))
