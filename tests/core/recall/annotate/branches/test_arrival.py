import pytest

from glia_workers import Memory
from glia_workers.core.model.occasion import Occasion
from glia_workers.core.system import git as our_git
from tests.core.recall.annotate.branches.conftest import AUTH, BILLING, commit, unmerged
from tests.support import delete_repository, git, run, url_of, write

ARRIVALS = {
    "merge": ["merge -q --no-edit feature"],
    "rebase": ["rebase -q main feature", "switch -q main", "merge -q --ff-only feature"],
    "squash": ["merge -q --squash feature", "commit -qm squashed"],
    "cherry-pick": ["cherry-pick feature"],
}
FEATURE = {"k": "feature"}


def arrive(root, way):
    for command in [*ARRIVALS[way], "branch -qD feature"]:
        git(root, *command.split())


def clone(root, name, *options):
    git(root.parent, "clone", "-q", *options, url_of(root), name)
    return root.parent / name


@pytest.fixture
def git_calls(monkeypatch):
    calls, call = [], our_git._call
    monkeypatch.setattr(our_git, "_call", lambda *a, **k: calls.append(a[1]) or call(*a, **k))
    return calls


def test_elsewhere_it_is_labelled_ranked_lower_and_not_doubted(root, on_main):
    on_main.learn("Cards are charged at the end of the month, by invoice.", id="here")
    on_main.scan()
    here, there = on_main.recall("cards are charged", kind="fact").hits
    assert (here.id, here.unmerged, there.unmerged) == ("here", None, "feature")
    assert (there.stale, there.doubt, here.doubt) == (True, 0, 0)
    on_main.pin("k")
    assert on_main.deliver(Occasion("start")).facts[-1].id == "k"
    for text in (on_main.context("cards").text, run(root, "list").stdout):
        assert ("UNMERGED" in text, "STALE" in text, "DOUBTFUL" in text) == (True, False, False)


@pytest.mark.parametrize("way", ARRIVALS)
def test_it_is_ordinary_once_its_work_arrives_and_stays_so_when_that_goes(root, on_main, way):
    assert unmerged(on_main) == FEATURE
    git(root, "branch", "before")
    arrive(root, way)
    assert unmerged(on_main) == {}
    git(root, "rm", "-q", "billing.py")
    commit(root, {})
    assert unmerged(on_main) == {}
    assert on_main.show("k").doubt >= 0.5
    git(root, "switch", "-q", "before")
    assert unmerged(on_main) == FEATURE


def test_the_work_of_an_abandoned_branch_never_arrives(root, on_main):
    git(root, "branch", "-qD", "feature")
    git(root, "reflog", "expire", "--expire=now", "--all")
    git(root, "gc", "-q", "--prune=now")
    assert unmerged(on_main) == FEATURE


def test_a_cherry_pick_brings_only_its_own_facts(root, on_main):
    git(root, "switch", "-q", "feature")
    commit(root, {"billing.py": BILLING + "\n\ndef refund_card(order):\n    stripe.undo(order)\n"})
    on_main.learn("refund_card takes a week.", id="later")
    git(root, "switch", "-q", "main")
    git(root, "cherry-pick", "feature~")
    assert unmerged(on_main) == {"later": "feature"}


@pytest.mark.parametrize("way", ["merge", "squash"])
def test_uncommitted_work_arrives_though_it_was_revised_first(root, on_feature, way):
    write(root, {"auth.py": AUTH.replace("30", "60")})
    on_feature.learn("The timeout is 60 seconds.", id="k")
    git(root, "stash", "-q")
    git(root, "switch", "-q", "main")
    assert unmerged(on_feature) == FEATURE
    git(root, "switch", "-q", "feature")
    commit(root, {"auth.py": AUTH.replace("30", "90")})
    git(root, "switch", "-q", "main")
    assert unmerged(on_feature) == FEATURE
    arrive(root, way)
    assert unmerged(on_feature) == {}


def test_a_plan_for_a_branch_with_no_changes_yet_arrives_with_the_branch(root, on_feature):
    on_feature.learn("This branch adds payments.", id="k")
    git(root, "switch", "-q", "main")
    assert unmerged(on_feature) == FEATURE
    git(root, "switch", "-q", "feature")
    commit(root, {"billing.py": BILLING})
    git(root, "switch", "-q", "main")
    arrive(root, "squash")
    assert unmerged(on_feature) == {}


def test_each_worktree_and_a_detached_head_get_their_own_answers(root, on_main, tmp_path):
    git(root, "worktree", "add", "-q", "--detach", tmp_path / "tree", "feature")
    with Memory.open(tmp_path / "tree") as detached:
        commit(detached.root, {"tax.py": "def add_vat(total):\n    return total * 1.2\n"})
        detached.learn("add_vat rounds nothing.", id="vat")
        assert unmerged(detached) == {}
    name = git(tmp_path / "tree", "rev-parse", "HEAD")[:12]
    assert unmerged(on_main) == {**FEATURE, "vat": name}
    git(root, "merge", "-q", "--no-edit", name)
    assert unmerged(on_main) == {}


def test_the_default_branch_may_have_any_name_and_the_project_any_folder(root):
    write(root, {"shop/auth.py": AUTH})
    git(root, "init", "-q", "-b", "develop")
    commit(root, {})
    with Memory.open(root / "shop") as memory:
        write(root, {"shop/auth.py": AUTH.replace("30", "60")})
        memory.learn("The timeout is 60 seconds.", id="default")
        git(root, "switch", "-qc", "feature")
        commit(root, {"shop/billing.py": BILLING})
        memory.learn("charge_card must be idempotent.", id="k")
        git(root, "switch", "-q", "develop")
        git(root, "pack-refs", "--all")
        assert unmerged(memory) == FEATURE
        arrive(root, "squash")
        commit(root, {"shop/billing.py": ""})
        assert unmerged(memory) == {}


def test_a_clone_without_the_branch_judges_by_content_and_no_git_means_ordinary(root, on_main):
    with Memory.open(clone(root, "theirs", "--depth=1")) as theirs:
        theirs.import_facts(on_main.export())
        assert unmerged(theirs) == FEATURE
        arrive(root, "squash")
        git(theirs.root, "pull", "-q", "--ff-only")
        assert unmerged(theirs) == {}
        (theirs.root / "billing.py").unlink()
        delete_repository(theirs.root)
        assert unmerged(theirs) == {}


def test_a_shallow_clone_takes_the_word_of_the_shared_facts(root, on_main):
    arrive(root, "squash")
    on_main.snapshot()
    (root / "billing.py").unlink()
    commit(root, {})
    with Memory.open(clone(root, "theirs", "--depth=1")) as theirs:
        theirs.init()
        assert [(fact.id, fact.unmerged) for fact in theirs.list()] == [
            ("general", None),
            ("k", None),
        ]


@pytest.mark.parametrize("way", ["merge", "squash"])
def test_facts_with_only_a_branch_and_a_commit_are_judged_too(root, on_main, way):
    old = [{k: v for k, v in f.items() if k not in ("work", "ties")} for f in on_main.export()]
    before_any_commit = {"branch": "feature", "commit": git(root, "rev-parse", "main~").strip()}
    on_main.import_facts([*old, {"id": "early", "content": "We use Stripe.", **before_any_commit}])
    assert unmerged(on_main) == {**FEATURE, "early": "feature"}
    arrive(root, way)
    assert unmerged(on_main) == {}
    commit(root, {"billing.py": "X = 1\n"})
    assert unmerged(on_main) == {}


def test_saying_it_again_on_main_makes_it_ordinary_and_a_branch_cannot_take_it(root, on_main):
    on_main.learn("Cards are charged at once.", id="k", about="")
    on_main.learn("We will use Stripe.", id="plan")
    git(root, "switch", "-q", "feature")
    on_main.learn("We will use Stripe.")
    on_main.learn("charge_card must be idempotent.", id="again")
    git(root, "switch", "-q", "main")
    assert unmerged(on_main) == {"again": "feature"}
    on_main.learn("charge_card must be idempotent.")
    assert unmerged(on_main) == {}


@pytest.mark.parametrize("is_told", [False, True])
def test_an_unmerged_update_outdates_nothing_until_it_arrives(root, on_feature, is_told):
    on_feature.learn("The timeout is 30 seconds.", id="old")
    commit(root, {"auth.py": AUTH.replace("30", "60")})
    on_feature.learn("The timeout is 60 seconds.", id="k", replaces="old" if is_told else None)
    git(root, "switch", "-q", "main")
    old, new = on_feature.recall("timeout", kind="fact").hits
    assert (old.id, old.doubt, old.superseded_by, old.conflicts) == ("old", 0, None, [])
    assert (new.unmerged, on_feature.conflicts()) == ("feature", [])
    assert on_feature.context().ids == ["old", "k"]
    arrive(root, "merge")
    new, old = on_feature.recall("timeout", kind="fact").hits
    assert (new.id, old.doubt >= 0.5) == ("k", True)


def test_git_is_asked_only_about_missing_work_and_once_for_each_head(root, on_main, git_calls):
    def calls_to_list():
        git_calls.clear()
        with Memory.open(root) as fresh:
            fresh.list()
        return len(git_calls)

    on_main.scan()
    assert (calls_to_list() > 0, calls_to_list()) == (True, 0)
    arrive(root, "squash")
    on_main.learn("Deploys are on Tuesdays.")
    on_main.scan()
    assert calls_to_list() == 0
    commit(root, {"billing.py": "X = 1\n"})
    on_main.scan()
    assert calls_to_list() > 1
    commit(root, {"other.py": "X = 2\n"})
    on_main.scan()
    assert (calls_to_list(), calls_to_list()) == (1, 0)


@pytest.mark.parametrize(
    "entry", ["[1]", "{", '["b","--all","--all",1,{}]', '["b","abcdef0","abcdef0",1,{"a":3}]']
)
def test_an_entry_that_cannot_be_read_means_ordinary(root, on_main, entry):
    on_main.import_facts([{"id": "k", "content": "Edited by hand.", "work": [entry]}])
    assert unmerged(on_main) == {}


@pytest.mark.parametrize("layout", ["file", "folder"])
@pytest.mark.parametrize("is_committed", [True, False])
def test_it_is_shared_only_beside_its_work(root, on_feature, layout, is_committed):
    def shared():
        paths = [root / "brain.ndjson", *root.glob("brain-facts/*")]
        return "".join(path.read_text() for path in paths if path.is_file())

    git(root, "switch", "-q", "main")
    on_feature.learn("The timeout is 30 seconds.", id="timeout")
    on_feature.snapshot(layout=layout)
    commit(root, {})
    git(root, "switch", "-qC", "feature")
    commit(root, {"auth.py": AUTH.replace("30", "60"), "billing.py": BILLING})
    on_feature.learn("charge_card must be idempotent.", id="k")
    on_feature.snapshot()
    assert "idempotent" in shared()
    if is_committed:
        commit(root, {})
    on_feature.learn("The timeout is 60 seconds.", id="timeout")
    on_feature.learn("I prefer small commits.")
    git(root, "switch", "-q", "main")
    assert on_feature.snapshot().elsewhere == ["k", "timeout"]
    words = ("idempotent", "60 seconds", "30 seconds", "small commits")
    assert [word in shared() for word in words] == [False, False, True, True]
    commit(root, {})
    git(root, "merge", "-q", "--no-edit", "feature")
    assert on_feature.snapshot().elsewhere == []
    assert [word in shared() for word in words] == [True, True, False, True]
