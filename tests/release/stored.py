"""python -m tests.release.stored FOLDER

Writes what a user of this version would have stored, and what it holds. Run it once for each new
format, and commit the folder beside the others. A folder that was released is never written again.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from benchmarks import postgres
from glia_workers import Fact, Memory
from glia_workers.client.dashboard.delivery_judge import DeliveryJudge, Verdict
from glia_workers.core.cognition.usage import Use
from glia_workers.core.model.lineage import Line
from glia_workers.core.model.validation import draft
from glia_workers.core.mutations.amend import Link, Pin
from glia_workers.core.recall.delivery import grounds
from glia_workers.tasks.jobs.amend import amend_job
from glia_workers.tasks.jobs.commits import commits_job
from glia_workers.tasks.jobs.conversations import forget_job
from glia_workers.tasks.jobs.decision import Decision, Grounds, decision_job
from glia_workers.tasks.jobs.embed import embed_job
from glia_workers.tasks.jobs.file import file_job
from glia_workers.tasks.jobs.kinds import KINDS
from glia_workers.tasks.jobs.learn import learn_job
from glia_workers.tasks.jobs.merge import merge_job
from glia_workers.tasks.jobs.proposals import decide_job
from glia_workers.tasks.jobs.reanchor import reanchor_job
from glia_workers.tasks.jobs.replace import replace_job
from glia_workers.tasks.jobs.tally import tally_job
from glia_workers.tasks.jobs.think import think_job
from glia_workers.tasks.jobs.tie import tie_job
from glia_workers.tasks.jobs.use import use_job
from glia_workers.tasks.queue import capture_jobs
from glia_workers.tasks.queue.job import Priority
from glia_workers.tasks.queue.ledger import Ledger
from tests import transcripts
from tests.support import git, repository, write

CODE = {"auth.py": "LIFETIME = 3600\n\n\ndef issue_token(user):\n    return sign(user, LIFETIME)\n"}
ON_A_BRANCH = {"refresh.py": "def refresh_token(token):\n    return token.renewed(7200)\n"}
QUERIES = ("token expiry", "slow requests", "серверами", "数据")
GUESSES = ("doubt", "doubt_reason", "tied_to", "updated_by")  # which a later release may improve


def holdings(memory):
    """All that a user can get out of it, as JSON."""
    memory.scan()
    found = {
        "facts": [
            {key: value for key, value in asdict(fact).items() if key not in GUESSES}
            for fact in memory.list()
        ],
        "history": {id: list(map(asdict, memory.history(id))) for id in ("expiry", "gone")},
        "conflicts": [conflict.ids for conflict in memory.conflicts()],
        "first hits": [memory.recall(query, kind="fact").hits[0].id for query in QUERIES],
    }
    return json.loads(json.dumps(found))


def fill(memory):
    learn = memory.learn
    memory.scan()
    learn("Token expiry is in minutes.", id="expiry", tags=["auth"], about="auth.py:issue_token")
    learn("Token expiry is in seconds.", id="expiry", source="review", pinned=True)
    learn("A token lasts an hour.", id="hour", about="auth.py:LIFETIME", links=["expiry"])
    learn("This module signs.", id="module", about="auth.py", expires="2999-01-01")
    learn("The timeout is 30 seconds.", id="short")
    learn("The timeout is 60 seconds.", id="long", claims=["retries=3"])
    learn("The port is 80.", id="old-port")
    learn("The port is 81.", id="new-port")
    learn("Release", id="release", steps=["Tag", "Push"])
    learn(
        "It broke.", layer="episodic", author="ci", session="s", at="2026-01-02", outcome="mended"
    )
    memory.import_facts([{"id": "any", "content": "Сервер хранит 数据库. Zoë 🦭", "ticket": [7]}])
    learn("A mistake.", id="gone")
    learn("Nothing but `issue_token` may call `sign`.", id="inferred")
    learn("We lint with flake8.", id="flake8")
    learn("We lint with ruff.", id="ruff", replaces="flake8")
    learn("We deploy by hand.", id="by-hand")
    memory.snapshot()
    memory.relabel("ruff", tags=["lint"])
    memory.feedback("by-hand", "outdated")
    memory.forget("gone")
    memory.supersede("old-port")
    memory.confirm("hour")
    memory.outcome("release", worked=True)
    memory.feedback(["long", "auth.py#issue_token"], query="slow requests")
    memory.judge(Verdict("hour", "project", ["file auth.py"], withholds=True))
    learn_on_a_branch(memory)
    memory.think()
    memory.snapshot()


def learn_on_a_branch(memory):
    git(memory.root, "checkout", "-qb", "refresh")
    write(memory.root, ON_A_BRANCH)
    git(memory.root, "add", *ON_A_BRANCH)
    git(memory.root, "commit", "-qm", "Refresh tokens")
    memory.scan()
    memory.learn("`refresh_token` renews for 7200.", id="refresh", about="refresh.py")
    git(memory.root, "checkout", "-q", "main")
    git(memory.root, "merge", "-q", "refresh")
    memory.scan()


def withheld(memory):
    """The grounds on which a user has rejected the delivery of the fact `hour`."""
    with memory._read({"kind": "fact", "scope": "project"}) as reader:
        return grounds.rejected(reader.facts[0].cognition.usage(["hour"])["hour"])


def proposals(memory):
    return [item.content for item in memory.review(kinds=["proposal"])]


def conversations(memory):
    """The words of every conversation, by the client's id of it."""
    return {each.session: memory.show(each.id).content for each in memory.conversations()}


def talk(memory, scratch):
    """Keep one conversation, and forget another. Of a third's proposals, dismiss one."""
    rules = [("user", "always use pnpm here"), ("user", "never touch the generated client")]
    transcripts.claude_code(scratch, "rules", "/project", rules)
    for session in ("kept", "forgotten"):
        transcripts.claude_code(scratch, session, "/project", transcripts.TALK)
    memory.import_facts(scratch / ".claude")
    memory.forget_conversations("forgotten")
    memory.dismiss(next(i.id for i in memory.review(kinds=["proposal"]) if "pnpm" in i.content))


def enqueue(path):
    ledger = Ledger(path, KINDS)
    with closing(ledger.database):
        failing = learn_job(draft({"content": "It had failed.", "id": "failed"}), "project")
        ledger.add([failing], lease=1)
        ledger.fail([failing.uuid], "an error", max_attempts=1)
        waiting = [
            learn_job(draft({"content": "It was queued.", "id": "queued"}), "project"),
            amend_job("project", "queued", Link(to="expiry")),
            merge_job(Line("merged", Fact("merged", "A teammate's.").record(), ())),
            use_job("project", Use("helpful", ("queued",), ("wait",), ())),
            file_job("auth.py", 1, Priority.SAVE),
            think_job("project"),
            embed_job(),
            replace_job(learn_job(draft({"content": "New.", "id": "new"}), "project"), ["ruff"]),
            tie_job(),
            decision_job("project", Decision([("short", Pin())]), Grounds({"short": 1})),
            reanchor_job(Fact("module", "", revision=1), ["a-new-fingerprint"]),
            commits_job(),
            tally_job(),
            capture_jobs.read_job("/transcripts/live.jsonl", is_live=True),
            capture_jobs.search_job("codex"),
            forget_job(["a-conversation"]),
            decide_job("never deploy on a Friday"),
        ]
        ledger.add(waiting)


def dump_team(root):
    with closing(postgres.Cluster()) as cluster:
        url = cluster.new_database()
        os.environ |= {"GLIA_DATABASE_URL": url, "GLIA_PROJECT": "stored"}
        with Memory.open(root) as memory:
            memory.push_facts()
        command = [postgres.programs() / "pg_dump", "--inserts", "--no-owner", url]
        lines = subprocess.run(command, check=True, capture_output=True).stdout.split(b"\n")
    return b"".join(x + b"\n" for x in lines if x and not x.startswith((b"--", b"\\", b"SET ")))


def main(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"GLIA_HOME": f"{scratch}/home", "HOME": f"{scratch}/user"}
        root = Path(scratch, "project")
        repository(root, CODE)
        with DeliveryJudge.open(root) as memory:
            fill(memory)
            expected = holdings(memory) | {"export": memory.export()}
            memory.backup(folder / "backup.db.zst")
            talk(memory, Path(scratch))
            expected["conversations"] = conversations(memory)
            expected["proposals"] = proposals(memory)
            expected["withheld"] = withheld(memory)
            memory.backup_conversations(folder / "conversations.db.zst")
            memory.compact()
        shutil.copy(root / ".glia/conversations.db", folder)
        shutil.copy(root / ".glia/store.db", folder)
        shutil.copy(root / "brain.ndjson", folder)
        with Memory.open(root) as memory:
            memory.snapshot(layout="folder")
        shutil.copytree(root / "brain-facts", folder / "as-folder/brain-facts")
        shutil.copy(root / "brain.ndjson", folder / "as-folder")
        (folder / "team.sql").write_bytes(dump_team(root))
        enqueue(root / ".glia/queue.db")
        shutil.copy(root / ".glia/queue.db", folder)
    write(folder, {"expected.json": json.dumps(expected, indent=1, ensure_ascii=False) + "\n"})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
