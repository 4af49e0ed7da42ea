"""One user has upgraded, and a teammate has not."""

import subprocess

from benchmarks.upgrade import holdings
from benchmarks.upgrade.trial import Trial
from benchmarks.upgrade.user import User

_CODE = "TONNES = 2\n\n\ndef weigh_walrus():\n    return TONNES\n"


def shared_file(trial: Trial) -> None:
    early, late = _team(trial)
    early.script("fill")
    _push(early)
    _pull(late)
    before = late.script("read")
    early.install(trial.new)
    (early.root / "walrus.py").write_text(_CODE)
    (early.root / "haul.sh").write_text("set -e\n\nhaul() {\n  tar c .\n}\n")
    early.glia("scan")
    early.glia("learn", "It packs everything.", "--id", "shell", "--about", "haul.sh:haul")
    early.glia("learn", "`weigh_walrus` gives 2.", "--id", "tied", "--about", "walrus.py")
    early.glia("learn", "Nothing but `weigh_walrus` reads `TONNES`.", "--id", "inferred")
    early.glia("learn", "We ship on Fridays.", "--id", "fridays", "--replaces", "deploys")
    _push(early)
    _learn_on_a_merged_branch(early)
    ours = _added_fields(early)
    trial.check(
        "the new release has ties and work", all(map(any, zip(*ours.values(), strict=True)))
    )

    _pull(late)
    del before["facts"]["deploys"]
    now = late.script("read")
    trial.check_none("0.1.0 keeps its facts fresh", holdings.losses(before, now))
    new = [now["facts"].get(id) for id in ("tied", "inferred", "fridays", "branched")]
    trial.check("and has the new ones", all(fact and not fact["stale"] for fact in new), new)
    print(f"          on a shell function, it says: {now['facts']['shell']['stale_reason']}")
    trial.check("and writes the same file", not late.report("snapshot")["changed"])
    late.glia("pin", "tied")
    late.glia("relabel", "branched", "--tags", "zoo")
    late.glia("confirm", "inferred")
    late.glia("learn", "The teammate wrote this.", "--id", "theirs")
    early.glia("relabel", "tied", "--tags", "weights")
    for user in (late, early):
        _commit(user)
    for user in (late, early, late, early):
        _pull(user)
        _push(user)
    _pull(late)
    back = _added_fields(early)
    trial.check("a round trip loses no new field", back.items() >= ours.items(), back)
    for user in (early, late):
        tied = user.report("show", "tied")
        trial.check("both edits arrive", tied["pinned"] and tied["tags"] == ["weights"], tied)
        trial.check("the file settles", not user.report("snapshot")["changed"])
    trial.check_says("the teammate's fact arrives", early.glia("show", "theirs"), "teammate wrote")

    fresh = User(trial, "newcomer", trial.folder / "origin", trial.new)
    fresh.glia("scan")
    doubted = [f["id"] for f in fresh.report("list") if f["stale"] or f["doubt"] >= 0.5]
    trial.check_none("a new clone doubts no more", set(doubted) - {"outdated", "deploys"})

    early.glia("snapshot", "--layout", "folder")
    early.glia("learn", "This came after the move.", "--id", "moved")
    _push(early)
    late.glia("learn", "The teammate wrote this too.", "--id", "unshared")
    late.git("pull", "-q", "--no-rebase", "--no-edit")
    for command in ("scan", "snapshot", "status"):
        told = late.glia(command, code=None)
        trial.check_says(f"with brain-facts/, {command} says to upgrade", told, "upgrade glia")
    late.install(trial.new)
    late.glia("scan")
    _push(late)
    _pull(early)
    ids = [{f["id"] for f in user.report("list", "--scope", "project")} for user in (early, late)]
    trial.check("after upgrading, both have all", ids[0] == ids[1] >= {"moved", "unshared"})


def server(trial: Trial) -> None:
    early, late = _team(trial)
    early.script("fill")
    _push(early)
    url = trial.cluster.new_database()
    for user in (early, late):
        user.environment["GLIA_DATABASE_URL"] = url
    early.glia("team", "push")
    early.glia("scan")
    _pull(late)
    late.glia("up", "--detach")
    before = {user: user.script("read") for user in (early, late)}
    early.install(trial.new)
    early.glia("scan")
    early.glia("learn", "`most_uploads` is small.", "--id", "new", "--about", holdings.OUTDATED)
    trial.check_none("the facts are whole", holdings.losses(before[early], early.script("read")))

    answers = {}
    for words in (["recall", "deploys"], ["status"], ["learn", "A late one.", "--id", "late"]):
        answers[words[0]] = told = late.glia(*words, code=None)
        trial.check_says(f"0.1.0's {words[0]} says to upgrade", told, "upgrade glia-workers")
    trial.check_says("and it recalls what it had", answers["recall"], "Tuesdays")
    print(f"          its answer to a learn: {' '.join(answers['learn'].split())}")
    is_queued = any(job["content"] == "A late one." for job in late.report("jobs"))
    trial.check("its learn waits in its queue", is_queued)
    late.install(trial.new)
    late.glia("scan")
    now = late.script("read")
    trial.check_none("after upgrading, all is whole", holdings.losses(before[late], now))
    trial.check("and current", "new" in now["facts"])
    trial.check_says("its learn arrives", early.glia("show", "late", code=None), "A late one.")
    for user in (early, late):
        health = user.report("doctor", "--deep", code=None)
        trial.check("doctor --deep finds no error", health["ok"], health["findings"])
    _check_going_back(trial, early)


def _check_going_back(trial: Trial, user: User) -> None:
    """Follow docs/upgrading.md."""
    texts = {fact["id"]: fact["content"] for fact in user.report("export")}
    user.glia("team", "pull")
    del user.environment["GLIA_DATABASE_URL"]
    _push(user)
    back = User(trial, "back", trial.folder / "origin", trial.old)
    back.glia("scan")
    back.environment["GLIA_DATABASE_URL"] = trial.cluster.new_database()
    back.glia("team", "push")
    now = {fact["id"]: fact["content"] for fact in back.report("export")}
    trial.check("0.1.0 takes the facts to a new server", now == texts, set(now) ^ set(texts))


def _team(trial: Trial) -> tuple[User, User]:
    origin = trial.folder / "origin"
    subprocess.run(
        ["git", "clone", "-q", "--bare", "--shared", trial.repository, origin], check=True
    )
    return User(trial, "early", origin, trial.old), User(trial, "late", origin, trial.old)


def _learn_on_a_merged_branch(user: User) -> None:
    user.git("checkout", "-qb", "feeding")
    (user.root / "feeding.py").write_text("def feed_walrus(clams):\n    return clams * 4000\n")
    _commit(user)
    user.glia("scan")
    user.glia("learn", "`feed_walrus` counts clams.", "--id", "branched", "--about", "feeding.py")
    _commit(user)
    user.git("checkout", "-q", "-")
    user.git("merge", "-q", "feeding")
    _push(user)


def _added_fields(user: User) -> dict[str, tuple]:
    """Return the fields that release 0.1.0 lacks, of each fact that has any."""
    fields = {f["id"]: (f.get("ties"), f.get("work")) for f in user.report("export")}
    return {id: added for id, added in fields.items() if any(added)}


def _commit(user: User) -> None:
    user.glia("snapshot")
    user.git("add", "-A")
    user.git("commit", "-qm", "Share facts", "--allow-empty")


def _push(user: User) -> None:
    _commit(user)
    user.git("push", "-q")


def _pull(user: User) -> None:
    user.git("pull", "-q", "--no-rebase", "--no-edit")
    user.glia("scan")
