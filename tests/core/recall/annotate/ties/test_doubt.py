"""A change casts doubt on a fact as far as it touches what the fact says."""

import pytest

from glia_workers.core.model.ties import Tie, statement_of
from tests.support import ids, report, run, write

AUTH = '''\
import hashlib

from settings import MAX_AGE


def issue_token(user):
    """Make a signed token."""
    digest = hashlib.sha256(user.name.encode()).hexdigest()
    return {"token": digest, "expires": MAX_AGE, "audience": audience_of(user)}


def audience_of(user):
    return user.tenant or "public"


def set_cookie(response, token):
    response.set_cookie("session", token, max_age=3600, httponly=True)


def accepted_upload(name):
    return name.endswith((".png", ".jpeg"))
'''
PROJECT = {
    "auth.py": AUTH,
    "settings.py": "MAX_AGE = 30 * 60\nPAGE_SIZE = 25\n",
    "web/retry.ts": "export function retryDelay(attempt) {\n  return attempt * 250;\n}\n",
    "package.json": '{\n  "scripts": {\n    "lint": "eslint ."\n  },\n'
    '  "devDependencies": {\n    "eslint": "^8.1.0",\n    "left-pad": "1.3.0"\n  }\n}\n',
    "pyproject.toml": '[project]\nname = "shop"\nrequires-python = ">=3.9"\n',
    "CHANGELOG.md": "# Changes\n\nAdded `audience_of` and `PAGE_SIZE`.\n",
}


@pytest.fixture
def project(root, memory):
    write(root, PROJECT)
    memory.scan()
    return memory


def edit(root, path, old, new):
    text = (root / path).read_text()
    assert old in text
    write(root, {path: text.replace(old, new)})


UNTRUE = [
    (
        "The session cookie has a `max_age` of 3600.",
        None,
        ("auth.py", "max_age=3600", "max_age=7200"),
        "`max_age` was 3600, is 7200",
    ),
    (
        "The session cookie lasts an hour.",
        "auth.py:set_cookie",
        ("auth.py", "max_age=3600", "max_age=7200"),
        "`max_age` was 3600, is 7200",
    ),
    (
        "The session cookie lasts an hour.",
        "auth.py:set_cookie",
        ("auth.py", "max_age=3600", "max_age=60"),
        "`max_age` was 3600, is 60",
    ),
    (
        "Tokens expire after thirty minutes.",
        "auth.py:issue_token",
        ("settings.py", "30 * 60", "45 * 60"),
        "`MAX_AGE` was 30 * 60, is 45 * 60",
    ),
    (
        "PAGE_SIZE is 25.",
        None,
        ("settings.py", "25", "50"),
        "`PAGE_SIZE` was 25, is 50",
    ),
    (
        "Each retry waits 250 ms longer.",
        "web/retry.ts:retryDelay",
        ("web/retry.ts", "250", "500"),
        "was 250, is 500",
    ),
    (
        "Tokens are hashed with sha256.",
        "auth.py:issue_token",
        ("auth.py", "sha256", "blake2b"),
        "`sha256`",
    ),
    (
        "A token's audience is the user's tenant.",
        "auth.py:issue_token",
        ("auth.py", "user.tenant", "user.realm"),
        "no longer has `tenant`",
    ),
    (
        "Call `audience_of` to learn who may see a user's orders.",
        None,
        ("auth.py", "audience_of", "scope_for"),
        "`audience_of` is no longer in the code",
    ),
    (
        "An SVG is never accepted as an upload.",
        "auth.py:accepted_upload",
        ("auth.py", '".png"', '".svg", ".png"'),
        "`SVG` is new in auth.py:accepted_upload",
    ),
    (
        "We support Python back to 3.9.",
        None,
        ("pyproject.toml", "3.9", "3.12"),
        '`requires-python` was ">=3.9", is ">=3.12"',
    ),
    (
        "Strings are padded with `left-pad`.",
        None,
        ("package.json", "left-pad", "zod"),
        "`left-pad` is no longer in the code",
    ),
    (
        "The cookie is httponly.",
        "auth.py:set_cookie",
        ("auth.py", "httponly=True", "httponly=False"),
        "`httponly` was True, is False",
    ),
]


def test_a_change_to_what_a_fact_says_makes_it_doubtful_and_is_named(root, project):
    for number, (content, about, change, reason) in enumerate(UNTRUE):
        id = project.learn(content, id=f"fact-{number}", about=about).id
        assert (project.show(id).doubt, project.show(id).doubt_reason) == (0, None), content
        edit(root, *change)
        fact = project.show(id)  # with no scan, since doubt follows the files on disk
        assert fact.doubt >= 0.5 and reason in fact.doubt_reason, content
        write(root, PROJECT)
        assert project.show(id).doubt == 0, content
        project.forget(id)


HARMLESS = [
    ("auth.py", "def issue_token(user):", "def issue_token(user: User) -> dict[str, object]:"),
    ("auth.py", "    digest = h", "    if user.locked:\n        raise Locked\n    digest = h"),
    ("auth.py", "digest", "hashed"),
    ("auth.py", "Make a signed token.", "Return a token, which used to be made by md5."),
    ("settings.py", "30 * 60", "1800"),
    ("settings.py", "PAGE_SIZE = 25", "PAGE_SIZE = 26"),
    (
        "auth.py",
        "def issue_token(user):\n",
        "def issue_token(user):\n    return signed_for(user)\n\n\ndef signed_for(user):\n",
    ),
]


def test_types_branches_comments_and_refactoring_count_little(root, project):
    said = "Tokens are hashed with sha256 and expire after thirty minutes."
    project.learn(said, id="tokens", about="auth.py:issue_token")
    for change in HARMLESS:
        edit(root, *change)
        assert project.show("tokens").doubt < 0.5, change
        write(root, PROJECT)


def test_code_that_moves_keeps_its_fact_sound_but_a_named_path_does_not(root, project):
    project.learn("`issue_token` hashes the user's name with sha256.", id="hash")
    project.learn("Signing is in auth.py.", id="where")
    (root / "security").mkdir()
    (root / "auth.py").rename(root / "security/tokens.py")
    for _ in ("before a scan", "after it"):
        assert project.show("hash").doubt < 0.2
        assert project.show("where").doubt_reason == "auth.py no longer exists"
        project.scan()


def test_code_that_catches_up_with_a_fact_or_drops_what_it_shuns_casts_no_doubt(root, project):
    project.learn("The session cookie's `max_age` is 7200.", id="ahead")
    project.learn("Never use `left-pad`; it is only there until the next release.", id="shun")
    edit(root, "auth.py", "3600", "7200")
    edit(root, "package.json", "left-pad", "zod")
    assert [fact.id for fact in project.list() if fact.doubt >= 0.5] == []


def test_a_general_fact_has_no_tie_and_an_episode_no_doubt(root, project):
    project.learn("I prefer small commits.", id="general")
    project.learn("PAGE_SIZE is 25.", id="episode", layer="episodic")
    edit(root, "settings.py", "25", "50")
    assert project.show("general").ties == []
    assert (project.show("episode").tied_to, project.show("episode").doubt) == (["settings.py"], 0)


def test_confirming_ends_doubt_until_the_next_change_and_undo_brings_it_back(root, project):
    project.learn("Tokens are hashed with `sha256`.", id="hash")
    edit(root, "auth.py", "sha256", "blake2b")
    project.scan()
    project.confirm("hash")
    assert project.show("hash").doubt == 0
    project.undo("hash")
    assert project.show("hash").doubt >= 0.5
    project.learn("Tokens are hashed with `blake2b`.", id="hash")
    assert (project.show("hash").doubt, len(project.show("hash").ties)) == (0, 1)
    edit(root, "auth.py", "blake2b", "sha3_256")
    assert project.show("hash").doubt >= 0.5


def test_people_are_warned_by_doubt_and_a_doubtful_fact_ranks_lower(root, project):
    project.learn("The session cookie has a `max_age` of 3600.", id="age")
    project.learn("The session cookie is httponly, for scripts.", id="flag", about="auth.py")
    assert ids(project, "session cookie age", kind="fact") == ["age", "flag"]
    edit(root, "auth.py", "3600", "7200")
    project.scan()
    found = project.recall("session cookie", kind="fact", explain=True).hits
    assert [(hit.id, hit.stale) for hit in found] == [("flag", True), ("age", False)]
    assert found[1].explain["doubt"] < 0
    printed = run(root, "recall", "session cookie", "--kind", "fact").stdout
    assert printed.count("DOUBTFUL") == 1 and "STALE" not in printed
    assert "was 3600, is 7200" in report(root, "show", "age")["doubt_reason"]


def test_a_fact_is_shown_with_the_code_that_it_names(project):
    project.learn("Clients depend on the exact keys that `issue_token` returns.", id="keys")
    assert project.show("keys").tied_to == ["auth.py:issue_token"]
    assert [hit.id for hit in project.show("issue_token").facts] == ["keys"]
    assert project.show("set_cookie").facts == []


def test_a_tie_to_an_impossible_path_stops_no_read_and_quotes_nothing_outside(root, project):
    write(root.parent, {"outside.py": "PAGE_SIZE = 777\n"})
    paths = ("x" * 300, "../outside.py", str(root.parent / "outside.py"))
    for number, path in enumerate(paths):
        content = f"Pages are as {'very ' * number}long as ever."
        tie = Tie(statement_of(content), "0", (path,), paths=(path,))
        project.import_facts([{"content": content, "ties": [tie.encoded()]}])
    assert len(project.list()) == len(paths)
    assert "777" not in str(project.review())


def test_a_tie_that_cannot_be_read_is_ignored(root, project):
    damaged = ["[", "[1,2,3,4,5,6]", '["a","b",[],[[7,0,0,0,0,0,0,0,0,0]],{},[]]', "null"]
    project.import_facts([{"id": "odd", "content": "I prefer tabs.", "ties": damaged}])
    assert (project.show("odd").doubt, project.doctor(deep=True).ok) == (0, True)


def test_code_after_a_long_string_is_read(root, memory):
    write(
        root,
        {"q.py": 'def rows():\n    sql = """\n    SELECT 1\n    """\n    run(sql, limit=50)\n'},
    )
    memory.learn("At most 50 rows are read.", id="rows", about="q.py:rows")
    edit(root, "q.py", "50", "70")
    assert memory.show("rows").doubt_reason == "`limit` was 50, is 70"
