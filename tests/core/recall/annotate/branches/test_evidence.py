from tests.core.recall.annotate.branches.conftest import AUTH, BILLING, commit, unmerged
from tests.support import git, write
from tests.systems import needs_odd_names

ABOUT_THE_WORK = [
    "charge_card must be idempotent.",
    "Payments go through Stripe.",
    "Money moves by way of stripe.",
    "Billing is not audited yet.",
    "The timeout is 60 seconds.",
    "billing.py is owned by finance.",
    "Nobody may call `logout` any more.",
    "On this branch the build is red.",
    "Always call charge_card inside a transaction.",
]
GENERAL = [
    "I prefer small commits.",
    "Run the tests with pytest.",
    "Deploys happen on Tuesdays, in order of priority.",
    "Functions return early and import nothing lazily.",
    "login is rate limited by the proxy.",
    "Never log a total.",
    "Each feature needs a small design note.",
]


def test_facts_about_a_branchs_work_are_told_from_general_ones(root, on_feature):
    commit(root, {"billing.py": f"# Keep commits small, as we prefer.\n{BILLING}"})
    changed = AUTH.replace("30", "60").partition("\n\ndef logout")[0]
    write(root, {"auth.py": changed, "tests/test_billing.py": "import pytest\n# run the tests\n"})
    for text in ABOUT_THE_WORK + GENERAL:
        on_feature.learn(text, id=text)
    on_feature.learn("It is slow.", id="unchanged code", about="auth.py:login")
    on_feature.learn("It is too long.", id="changed code", about="auth.py:TIMEOUT")
    on_feature.learn("Stripe is my favourite.", id="global", scope="global")
    assert unmerged(on_feature) == {}
    commit(root, {})
    git(root, "switch", "-q", "main")
    assert unmerged(on_feature) == dict.fromkeys([*ABOUT_THE_WORK, "changed code"], "feature")


def test_added_types_do_not_claim_the_facts_about_that_code_and_a_new_value_does(root, on_feature):
    git(root, "switch", "-q", "main")
    commit(root, {"keys.py": "def key_lifetime(user):\n    return 3600\n"})
    git(root, "switch", "-qC", "feature")
    typed = AUTH.replace("login(user)", "login(user: Account | str)")
    commit(root, {"auth.py": typed, "keys.py": "def key_lifetime(user):\n    return 7200\n"})
    on_feature.scan()
    on_feature.learn(
        "`login` checks the user, and never sees a password or an account's number.", id="typed"
    )
    on_feature.learn("key_lifetime is two hours.", id="value")
    git(root, "switch", "-q", "main")
    assert unmerged(on_feature) == {"value": "feature"}


def test_a_new_dependency_version_or_constant_claims_the_fact_that_states_it(root, on_feature):
    def files(package, database, ttl, pool):
        return {
            "requirements.txt": f"celery==5.{database}\n{package}\n",
            "compose.yaml": f"services:\n  db:\n    image: postgres:{database}\n",
            "limits.py": f"TOKEN_TTL = {ttl}\nPOOL_SIZE = {pool}\n",
        }

    git(root, "switch", "-q", "main")
    commit(root, files("arrow", 14, 3600, 60))
    git(root, "switch", "-qC", "feature")
    commit(root, files("pendulum", 16, 7200, "6 * 10"))
    on_feature.scan()
    new = ["Dates are parsed with pendulum.", "We are on Postgres 16.", "Tokens last two hours."]
    for text in [*new, "Tasks run on Celery.", "The pool size is 60."]:
        on_feature.learn(text, id=text)
    git(root, "switch", "-q", "main")
    assert unmerged(on_feature) == dict.fromkeys(new, "feature")
    assert [fact.id for fact in on_feature.list() if fact.doubt >= 0.5] == []


def test_reformatting_is_no_work(root, on_feature):
    commit(
        root,
        {"auth.py": AUTH.replace("    return check(user)", "  # Why.\n  return check( user )")},
    )
    on_feature.learn("It is slow.", id="k", about="auth.py:login")
    git(root, "switch", "-q", "main")
    assert unmerged(on_feature) == {}


@needs_odd_names
def test_awkward_paths_are_read_and_the_repositorys_own_programs_are_not_run(root, on_feature):
    path = 'sub dir/Zoë "x" *.py'
    commit(root, {path: BILLING, ".gitattributes": "*.py filter=f diff=d\n"})
    for key in ("filter.f.clean", "diff.d.textconv", "diff.external"):
        git(root, "config", key, "touch ../ran; cat")
    write(root, {path: BILLING + "LIMIT = 5\n"})
    on_feature.learn("charge_card must be idempotent.", id="k")
    assert not (root.parent / "ran").exists()
    assert "Zoë" in on_feature.show("k").work[0]
    git(root, "switch", "-qf", "main")
    assert unmerged(on_feature) == {"k": "feature"}
