"""One user, with a home, an installation of glia and a clone of their own."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.upgrade.trial import Trial

_NOT_INHERITED = re.compile("GLIA_|XDG_|CLAUDE_|CODEX_|GEMINI_|OPENAI_|PYTHON|GIT_CONFIG")


class User:
    def __init__(self, trial: Trial, name: str, origin: Path, wheel: Path) -> None:
        self._trial, self.home = trial, trial.folder / name
        self.root = self.home / "project"
        self.environment = {k: v for k, v in os.environ.items() if not _NOT_INHERITED.match(k)}
        self.environment |= {
            "HOME": str(self.home),
            "UV_CACHE_DIR": subprocess.check_output(["uv", "cache", "dir"], text=True).strip(),
            "GLIA_WORKERS": "1",
            "GLIA_HOOK_SECONDS": "60",
        }
        self.root.mkdir(parents=True)
        self.git("clone", "-q", "--shared", origin, ".")
        self.install(wheel)
        trial.stack.callback(self.glia, "down", code=None)

    def install(self, wheel: Path, place: str = "tools") -> None:
        """Install a wheel as a tool. In the same place, that replaces the code of what runs."""
        folder = self.home / place
        self.environment |= {"UV_TOOL_DIR": str(folder), "UV_TOOL_BIN_DIR": str(folder / ".bin")}
        self.run("uv", "tool", "install", "-q", f"glia-workers[postgres] @ {wheel.as_uri()}")
        self.programs = folder / "glia-workers/bin"

    def run(self, *words: object, code: int | None = 0, input: str = "") -> Any:
        """Run a program in the clone. Insist on its exit code, unless that is None."""
        done = subprocess.run(
            list(map(str, words)),
            cwd=self.root,
            env=self.environment,
            input=input,
            capture_output=True,
            text=True,
            timeout=600,
        )
        if code not in (None, done.returncode) or "Traceback" in done.stderr:
            raise RuntimeError(f"{words} exited with {done.returncode}: {done.stderr}")
        return done

    def git(self, *words: object) -> str:
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        return self.run("git", *identity, *words).stdout

    def glia(self, *words: object, **how: Any) -> str:
        """Return all that a command prints."""
        done = self.run(self.programs / "glia", *words, **how)
        return done.stdout + done.stderr

    def report(self, *words: object, **how: Any) -> Any:
        return json.loads(self.run(self.programs / "glia", *words, "--json", **how).stdout)

    def script(self, *words: str) -> Any:
        """Run `holdings.py` with the installed release, and return the JSON that it prints."""
        script = Path(__file__).with_name("holdings.py")
        return json.loads(self.run(self.programs / "python", "-P", script, *words).stdout)

    def hook(self, event: str, **fields: str) -> str:
        """Run what Claude Code's settings name for an event, and return its answer."""
        hooks = json.loads((self.home / ".claude/settings.json").read_text())["hooks"]
        sent = {"hook_event_name": event, "cwd": str(self.root), "session_id": os.urandom(4).hex()}
        command = hooks[event][0]["hooks"][0]["command"]
        return self.run("sh", "-c", command, input=json.dumps(sent | fields)).stdout

    def agent(self) -> "Agent":
        """Start the MCP server that Claude Code's settings name."""
        entry = json.loads((self.home / ".claude.json").read_text())["mcpServers"]["glia"]
        return Agent(self._start(entry["command"], *entry["args"]))

    def dashboard(self) -> "Dashboard":
        return Dashboard(self._start(self.programs / "glia", "dashboard", "--port", "0"))

    def _start(self, *words: Any) -> subprocess.Popen[str]:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(words, cwd=self.root, env=self.environment, text=True, **pipes)
        self._trial.stack.enter_context(process)
        self._trial.stack.callback(process.terminate)
        return process


class Agent:
    """The client's end of an MCP server on stdio."""

    def __init__(self, server: subprocess.Popen[str]) -> None:
        self._server = server
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
        self._ask("initialize", hello | {"clientInfo": {"name": "trial", "version": "1"}})

    def call(self, tool: str, **arguments: object) -> str:
        """Return the text of a tool's reply, after "error: " if it failed."""
        result = self._ask("tools/call", {"name": f"glia_{tool}", "arguments": arguments})
        return "error: " * bool(result.get("isError")) + result["content"][0]["text"]

    def leave(self) -> None:
        self._server.stdin.close()
        self._server.wait()

    def _ask(self, method: str, params: object) -> Any:
        message = {"jsonrpc": "2.0", "id": os.urandom(4).hex(), "method": method, "params": params}
        print(json.dumps(message), file=self._server.stdin, flush=True)
        return json.loads(self._server.stdout.readline())["result"]


class Dashboard:
    def __init__(self, server: subprocess.Popen[str]) -> None:
        self._base, self._token = server.stdout.readline().strip().split("?token=")

    def get(self, path: str) -> str:
        """Return the answer to a request. Raise HTTPError unless it succeeds."""
        asked = Request(f"{self._base}api/{path}", None, {"Authorization": f"Bearer {self._token}"})
        return build_opener(ProxyHandler({})).open(asked).read().decode()
