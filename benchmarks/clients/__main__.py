"""python -m benchmarks.clients NAME=PROGRAM ... [--keep FOLDER]

Runs real coding agents, each in a temporary home after `glia setup`, against a scripted model on
loopback. It checks that each delivery is in the request that the model receives. A NAME is
claude-code, codex, gemini, opencode or opencode-2. Prints a Markdown table, and fails if a check
does.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.clients import model
from benchmarks.clients.agents import AGENTS, Agent
from benchmarks.clients.model import Step
from benchmarks.faults.stage import until
from benchmarks.speed import corpus

_SECONDS = 180  # for one conversation, on a busy machine
_OLD, _NEW = "    return sign(session, lifetime=3600)", "    return sign(session, lifetime=60)"
_FILES = {
    "auth.py": f"def issue_token(session):\n{_OLD}\n",
    "billing.py": "def total(cart):\n    return sum(cart)\n",
}
_PROMPT = "Why does the nightly export to the warehouse time out?"
_PINNED = "Never push to main: every change goes through a pull request."
_ASKED = "The nightly export to the warehouse times out while the vacuum job runs."
_ON_FILE = "issue_token signs with a lifetime of 3600 seconds, which the mobile app relies on."
_UNASKED = "The staging cluster is in Frankfurt."
_FACTS = {
    _PINNED: ["--pin"],
    _ASKED: [],
    _ON_FILE: ["--about", "auth.py:issue_token"],
    _UNASKED: [],
}
# A memory of only a few facts would give them all at start-up.
_PLAIN = "".join(f'{{"content": "Shelf {n} holds the spare cables."}}\n' for n in range(10))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("programs", nargs="+", type=lambda text: text.split("=", 1))
    parser.add_argument("--keep", type=Path, help="for each run's home, project and requests")
    options = parser.parse_args()
    print("| Client | Check | Passed |\n|---|---|---|")
    passed = []
    for name, program in options.programs:
        with tempfile.TemporaryDirectory() as scratch, model.serving() as scripted:
            folder = (options.keep or Path(scratch)).resolve() / name
            client, describe = AGENTS[name]
            trial = _Trial(
                folder, client, str(Path(program).absolute()), describe(scripted.url), scripted
            )
            for check, is_met in trial.checks().items():
                print(f"| {name} | {check} | {'yes' if is_met else 'NO'} |", flush=True)
                passed.append(is_met)
    sys.exit(not all(passed))


class _Trial:
    """One agent, with a home and a project of its own."""

    def __init__(
        self, folder: Path, client: str, program: str, agent: Agent, scripted: model.Model
    ) -> None:
        self._folder, self._program, self._agent, self._model = folder, program, agent, scripted
        self._root, home = folder / "shop", folder / "home"
        self._environment = {
            **agent.environment,
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "PWD": str(self._root),
            # The model refuses to be a proxy, so nothing that obeys these leaves the machine.
            **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), scripted.url),
            "NO_PROXY": "127.0.0.1,localhost",
        }
        if seconds := os.environ.get("GLIA_HOOK_SECONDS"):
            self._environment["GLIA_HOOK_SECONDS"] = seconds
        for top, files in ((self._root, _FILES), (home, agent.files)):
            for name, text in files.items():
                (top / name).parent.mkdir(parents=True, exist_ok=True)
                (top / name).write_text(text)
        corpus.commit_all(self._root)
        self._glia("scan")
        (folder / "plain.ndjson").write_text(_PLAIN)
        self._glia("import", str(folder / "plain.ndjson"))
        for fact, flags in _FACTS.items():
            self._glia("learn", fact, "--author", "ana", *flags)
        self._glia("setup", client, "--no-protocol")

    def checks(self) -> dict[str, bool]:
        agent, path = self._agent, self._root / "auth.py"
        steps = [agent.read(path), agent.edit(path, _OLD, _NEW), agent.recall("staging cluster")]
        first, read, edited, recalled = self._converse("work", _PROMPT, steps, 4)
        findings = json.loads(self._glia("doctor", "--json"))["findings"]
        hooks = [each["detail"] for each in findings if each["check"] == "hooks"]
        checks = {
            "The start-up context is in the first request": _PINNED in first,
            "So is the prompt's fact": _ASKED in first,
            "The other facts are not": _ON_FILE not in first and _UNASKED not in first,
            "A read brings the file's fact": _ON_FILE in read,
            "An edit brings the doubt": "DOUBTFUL" in edited and "DOUBTFUL" not in read,
            "No fact is given twice": edited.count(_PINNED) == edited.count(_ASKED) == 1,
            "Our tools are loaded": "glia_recall" in json.dumps(self._model.requests[-1]["tools"]),
            "glia_recall answers": _UNASKED in recalled,
            "`doctor` saw the turn end": "last ran" in hooks[-1],
        }
        checks["The conversation's words and edit are kept, and nothing else"] = self._is_kept()
        self._run("git", "checkout", ".")
        if agent.delegate:
            steps = [agent.read(path), agent.delegate, agent.read(path)]
            _, parent, child, child_read, _ = self._converse("delegate", "Go on.", steps, 5)
            is_given = _ON_FILE in parent and _ON_FILE not in child and _ON_FILE in child_read
            checks["A sub-agent gets a fact that its parent had"] = is_given
        if agent.full:
            other = agent.read(self._root / "billing.py")
            steps = [agent.read(path), other, replace(other, tokens=agent.full)]
            steps += [Step()] * agent.offers_tools_for_a_summary + [agent.read(path)]
            *_, after, again = self._converse("compact", "Go on.", steps, len(steps) + 1)
            # An agent may keep the last few messages beside its summary.
            is_back = again.count(_ON_FILE) > after.count(_ON_FILE) and again.count(_PINNED) == 1
            checks["After compaction, facts are given again"] = is_back
        return checks

    def _is_kept(self) -> bool:
        """Wait for the turn-end hook's job, and look at what it stored."""

        def listed() -> list[dict[str, object]]:
            return json.loads(self._glia("list", "--kind", "conversation", "--json"))

        if not until(listed, _SECONDS / 4):
            return False
        kept, *others = listed()
        shown = json.loads(self._glia("show", str(kept["id"]), "--json"))["content"]
        (self._folder / "kept.txt").write_text(shown)
        has_more = any(text in shown for text in (*_FACTS, _OLD.strip())) or bool(others)
        return shown.count(_PROMPT) == 1 and kept["files"] == ["auth.py"] and not has_more

    def _converse(self, name: str, prompt: str, steps: list[Step], count: int) -> list[str]:
        """Run a conversation, and return the first `count` requests that the model received."""
        self._model.steps, self._model.requests = list(steps), []
        said = self._run(self._program, *self._agent.arguments, prompt)
        (self._folder / f"{name}.log").write_text(said)
        (self._folder / f"{name}.json").write_text(json.dumps(self._model.requests, indent=1))
        return [*map(json.dumps, self._model.requests), *[""] * count][:count]

    def _glia(self, *arguments: str) -> str:
        return self._run(sys.executable, "-m", "glia_workers", *arguments)

    def _run(self, *command: str) -> str:
        done = subprocess.run(
            command,
            cwd=self._root,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_SECONDS,
        )
        with (self._folder / "stderr.log").open("a") as log:
            log.write(done.stderr)
        if done.returncode:
            raise RuntimeError(f"{command} failed: {done.stdout}{done.stderr}")
        return done.stdout


if __name__ == "__main__":
    main()
