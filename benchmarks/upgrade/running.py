"""Upgrading while release 0.1.0's `up` and MCP server are running, and going back."""

import shutil
from contextlib import suppress
from urllib.parse import quote

import psutil

from benchmarks.upgrade import holdings
from benchmarks.upgrade.trial import Trial, soon
from benchmarks.upgrade.user import Agent, User

_SAVED = "def weigh_walrus():\n    return 1\n\n\ndef feed_walrus():\n    return weigh_walrus()\n"
_TOLD = "earlier release"


def in_place(trial: Trial) -> None:
    """The new code replaces the old, under the processes that have loaded part of the old."""
    user, agent, before = _at_work(trial)
    backup = user.report("backup")["path"]
    workers = [p["pid"] for p in user.report("status")["processes"] if p["role"] == "worker"]
    for pid in workers:
        psutil.Process(pid).suspend()
    user.script("queue")
    user.install(trial.new)
    for pid in workers:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(pid).resume()
    (user.root / "walrus.py").write_text(_SAVED)
    learned = agent.call("learn", content="The walrus is fed at noon.", id="noon")
    print(f"          the old server's answer to a learn: {learned}")

    found = user.glia("recall", "most_uploads", "--kind", "code")
    trial.check_says("the old index answers", found, holdings.OUTDATED)
    trial.check_says("and asks for a scan", found, "run `glia scan`")
    trial.check_says("the old hook answers", user.hook("SessionStart"), "Tuesdays")
    trial.check_none("nothing differs before any write", _losses(user, before))
    trial.check_says("status tells of the old processes", user.glia("status"), _TOLD)
    trial.check_says("doctor does", user.glia("doctor", code=None), _TOLD)
    user.glia("show", holdings.OUTDATED)
    trial.check("show has the index rebuilt", soon(lambda: _has_callers(user)))
    trial.check_says("the dashboard has callers", _page(user, "walrus.py#weigh_walrus"), "feed_")

    user.glia("learn", "The new release wrote this.")
    told = agent.call("recall", query="deploys")
    trial.check_says("the old server says to restart", told, "restart this process")
    (user.root / "seal.py").write_text("def count_seals():\n    return 2\n")
    trial.check("saves are followed", soon(lambda: "seal.py" in user.glia("recall", "count_seals")))
    _check_whole(trial, user, before, holdings.QUEUED)
    is_stored = "noon" in user.script("read")["facts"]
    trial.check("the old server's learn was stored or refused", is_stored != ("error: " in learned))
    _check_git_hook(trial, user)
    agent.leave()
    _check_following_the_advice(trial, user)
    old_facts = user.report("list", "--backup", backup)
    trial.check("an old backup opens", len(old_facts) == len(before["facts"]) - 1)  # but the global
    _check_going_back(trial, user, before)


def beside(trial: Trial) -> None:
    """The new release is installed elsewhere, so the old processes restart as old ones."""
    user, agent, before = _at_work(trial)
    user.script("queue")
    user.install(trial.new, "other-tools")
    page = _page(user, f"{holdings.OUTDATED}#most_uploads")
    trial.check_says("the dashboard shows the old index", page, "most_uploads")
    trial.check("and has it rebuilt", soon(lambda: user.report("stats")["commits"]))
    told = user.glia("scan")
    trial.check_says("a scan tells of the old processes", told, _TOLD)
    (user.root / "walrus.py").write_text(_SAVED)
    learned = agent.call("learn", content="The walrus is fed at noon.", id="noon")
    print(f"          the old server's answer to a learn: {learned}")
    trial.check_says("doctor tells of the old hook", user.glia("doctor", code=None), "glia setup")
    agent.leave()
    _check_following_the_advice(trial, user)
    trial.check("saves are followed", soon(lambda: _has_callers(user)))
    accepted = {} if "error: " in learned else {"noon": "The walrus is fed at noon."}
    _check_whole(trial, user, before, holdings.QUEUED | accepted)
    user.glia("hook", "install")
    _check_git_hook(trial, user)


def _at_work(trial: Trial) -> tuple[User, Agent, dict]:
    """Return a user of 0.1.0 with everything running, their agent, and what the memory holds."""
    user = User(trial, "user", trial.repository, trial.old)
    anchored = user.script("fill")
    print(f"          {len(anchored)} anchored facts")
    user.glia("hook", "install")
    user.glia("setup", "claude-code")
    user.glia("up", "--detach")
    agent = user.agent()
    trial.check_says("0.1.0 serves", agent.call("recall", query="deploys"), "Tuesdays")
    before = user.script("read")
    stale = [id for id, fact in before["facts"].items() if fact["stale"]]
    trial.check("0.1.0 has one stale fact", stale == ["outdated"], stale)
    return user, agent, before


def _losses(user: User, before: dict) -> list[str]:
    return holdings.losses(before, user.script("read"))


def _has_callers(user: User) -> bool:
    return "feed_walrus" in user.glia("show", "walrus.py:weigh_walrus", code=None)


def _page(user: User, chunk: str) -> str:
    """Open each view of the dashboard, and return its page of this code."""
    dashboard = user.dashboard()
    for view in ("project", "facts", "stale", "review", "status", "storage", "search?q=import"):
        dashboard.get(view)
    dashboard.get(f"map?id={quote(chunk)}")
    return dashboard.get(f"code?id={quote(chunk)}")


def _check_whole(trial: Trial, user: User, before: dict, accepted: dict[str, str]) -> None:
    trial.check("the queue empties", soon(lambda: not user.report("jobs")), user.glia("jobs"))
    now = user.script("read")
    trial.check_none("no fact is lost, changed, stale or doubtful", holdings.losses(before, now))
    missing = [id for id in accepted if len(now["history"].get(id, ())) != 1]
    trial.check_none("what was queued is applied once", missing)
    health = user.report("doctor", "--deep", code=None)
    trial.check("doctor --deep finds no error", health["ok"], health["findings"])
    doubted = [item["id"] for item in user.report("review", "--kind", "doubt")]
    trial.check("only the stale fact is up for review", len(doubted) == 1, doubted)


def _check_git_hook(trial: Trial, user: User) -> None:
    user.glia("down")
    with (user.root / "brain.ndjson").open("a") as shared:
        shared.write('{"id": "pulled", "content": "This came through git."}\n')
    user.git("commit", "-qm", "Nothing", "--allow-empty")
    trial.check_says("the git hook merges", user.glia("show", "pulled", code=None), "through git")


def _check_following_the_advice(trial: Trial, user: User) -> None:
    user.glia("setup", "claude-code")
    trial.check_says("up starts anew", user.glia("up", "--detach", code=None), "Watching")
    findings = user.report("doctor", code=None)["findings"]
    trial.check_none("doctor has no warning left", [f for f in findings if f["level"] != "ok"])
    answer = user.hook("UserPromptSubmit", prompt="can we do deploys on Tuesdays")
    trial.check_says("the new hooks answer", answer, "Deploys are on")
    agent = user.agent()
    trial.check_says("the new server answers", agent.call("recall", query="deploys"), "Tuesdays")
    agent.leave()


def _check_going_back(trial: Trial, user: User, before: dict) -> None:
    """Follow docs/upgrading.md."""
    user.glia("learn", "I like long answers.", "--id", "mine", "--global")
    user.glia("learn", "`weigh_walrus` gives tonnes.", "--id", "later", "--about", "walrus.py")
    user.glia("snapshot", "--layout", "file")
    old = {}
    for flag in ((), ("--global",)):
        listed = user.report("backup", "--list", *flag)
        old[flag] = next(each["path"] for each in listed if "before-migration" in each["path"])
    user.glia("uninstall")
    user.install(trial.old)
    trial.check_says("0.1.0 refuses the new store", user.glia("list", code=1), "upgrade")
    shutil.move(user.root / ".glia", user.home / "glia-0.2")
    for path in (user.home / ".local/share/glia-workers").glob("store.db*"):
        shutil.move(path, user.home)
    for flag, path in old.items():
        user.glia("restore", path, *flag)
    user.glia("scan")
    now = user.script("read")
    trial.check_none("going back keeps the old facts", holdings.losses(before, now))
    later = now["facts"].get("later")
    trial.check("and the shared ones since", later and not later["stale"], later)
    trial.check_says("and is healthy", user.glia("doctor", "--deep", code=None), "digest")
