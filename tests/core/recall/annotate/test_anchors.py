import pytest

from glia_workers import GliaError
from glia_workers.core.extract import fingerprint
from glia_workers.core.recall.results import Via
from tests.support import report, run, write

TOKEN = """def issue_token(user, scope):
    if user.active:
        lifetime = 3600
    return sign(user.id, scope, 'v1', lifetime)
"""
AUTH = f"import os\n\n\n{TOKEN}\n\nclass Session:\n    def close(self):\n        pass\n"
REFORMATTED = """# Now with a comment.
def issue_token(
  user,
  scope,
):
  if (
      user.active
  ):

    lifetime=3600  # an hour
  return (
      sign(user.id, scope, "v1", lifetime)
  )
"""


@pytest.fixture
def anchored(root, memory):
    write(root, {"src/auth.py": AUTH})
    memory.learn("Expiry is in seconds.", id="k", about="src/auth.py:issue_token")
    return memory


def after(root, memory, files):
    """Why the fact is stale once the files are so, if it is."""
    for name in [name for name, text in files.items() if text is None]:
        (root / name).unlink()
    write(root, {name: text for name, text in files.items() if text is not None})
    memory.scan()
    (hit,) = memory.recall("expiry seconds", kind="fact").hits
    assert hit.stale == bool(hit.stale_reason) == bool(memory.list(stale=True))
    return hit.stale_reason


@pytest.mark.parametrize(
    "files",
    [
        {"src/auth.py": AUTH.replace(TOKEN, REFORMATTED)},
        {"src/auth.py": AUTH.replace("pass", "return 1").replace("import os", "X = 1\nY = 2")},
        {"src/auth.py": None, "lib/tokens.py": AUTH},
        {"src/auth.py": AUTH.replace(TOKEN, ""), "other.py": REFORMATTED},
        {"src/auth.py": "class Auth:\n" + "".join(f"    {line}\n" for line in TOKEN.splitlines())},
    ],
    ids=["reformatted", "edited elsewhere", "file moved", "definition moved", "moved into a class"],
)
def test_these_leave_a_fact_fresh(root, anchored, files):
    assert after(root, anchored, files) is None


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"src/auth.py": AUTH.replace("3600", "60")}, "has changed; see src/auth.py:4-7"),
        ({"src/auth.py": AUTH.replace("    return", "        return")}, "has changed"),
        ({"src/auth.py": AUTH.replace("3600", "60"), "copy.py": AUTH}, "has changed"),
        ({"src/auth.py": None, "b.py": TOKEN.replace("v1", "v2")}, "has changed; see b.py:1-4"),
        ({"src/auth.py": AUTH.replace("issue_token", "mint")}, "no longer exists"),
        ({"src/auth.py": None}, "no longer exists"),
    ],
)
def test_these_make_it_stale_until_it_is_confirmed_and_every_confirmed_version_counts(
    root, anchored, files, reason
):
    assert f"src/auth.py:issue_token {reason}" in after(root, anchored, files)
    anchored.confirm("k")
    assert after(root, anchored, {}) is None
    assert (
        after(
            root, anchored, {**dict.fromkeys(files.keys() - {"src/auth.py"}), "src/auth.py": AUTH}
        )
        is None
    )


def test_changing_back_clears_it_and_so_does_saying_it_again(root, anchored):
    changed = {"src/auth.py": AUTH.replace("3600", "60")}
    assert after(root, anchored, changed)
    assert "STALE" in run(root, "list", "--stale").stdout
    assert after(root, anchored, {"src/auth.py": AUTH}) is None
    write(root, changed)  # and not scanned
    assert anchored.learn("Expiry is in seconds.", about="src/auth.py:issue_token").id == "k"
    assert after(root, anchored, {}) is None


def test_new_text_is_judged_by_the_present_code_alone(root, anchored):
    after(root, anchored, {"src/auth.py": AUTH.replace("3600", "60")})
    anchored.learn("Expiry is sixty seconds.", id="k")
    assert after(root, anchored, {}) is None
    assert after(root, anchored, {"src/auth.py": AUTH})


@pytest.mark.parametrize(
    ("about", "edit"), [("src/auth.py", "import os"), ("src/auth.py:Session", "pass")]
)
def test_a_file_or_a_class_is_followed_when_it_moves_and_stale_when_any_of_it_changes(
    root, anchored, about, edit
):
    anchored.learn("Expiry is in seconds.", id="k", about=about)
    assert (
        after(root, anchored, {"src/auth.py": None, "renamed.py": AUTH.replace(TOKEN, REFORMATTED)})
        is None
    )
    assert after(root, anchored, {"renamed.py": None, "src/auth.py": AUTH.replace(edit, "x = 1")})


def test_a_code_hit_brings_its_facts_and_no_others(root, anchored):
    write(root, {"twin.py": "def issue_token():\n    return 'walrus'\n"})
    anchored.scan()
    hits = anchored.recall("lifetime").hits
    assert [(hit.id, hit.via) for hit in hits[1:]] == [
        ("k", Via("about", "src/auth.py#issue_token"))
    ]
    assert [
        len(anchored.recall(q, **o).hits)
        for q, o in [("walrus", {}), ("lifetime", {"kind": "code"})]
    ] == [1, 1]


@pytest.mark.parametrize(
    ("about", "message"),
    [
        ("src/auth.py:issue_tokn", "did you mean issue_token"),
        ("auth.py:issue_token", "did you mean src/auth.py"),
        ("../x.py", "outside the project"),
        (".env", "credentials"),
    ],
)
def test_an_anchor_that_does_not_resolve_is_refused_with_near_matches(
    root, anchored, about, message
):
    write(root, {".env": "A=1"})
    with pytest.raises(GliaError, match=message):
        anchored.learn("x", about=about)
    assert len(anchored.list()) == 1


def test_a_path_is_taken_from_where_the_user_is_and_a_method_needs_no_class(
    root, anchored, monkeypatch
):
    monkeypatch.chdir(root / "src")
    id = report(None, "learn", "Closing is free.", "--about", "auth.py:close")["id"]
    assert anchored.show(id).about == "src/auth.py:Session.close"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (
            "const f = x => { return g(x, 'a') }",
            'const f = (x) => {\n  return g(\n x,\n "a",\n );\n};',
            True,
        ),
        ("x = (a + b) * c", "x = a + b * c", False),
        ("f('a b')", "f('a  b')", False),
        ("get('http://a') // one", "get('http://b') // one", False),
        ("get(`http://a/v1`)", "get(`http://a/v2`)", False),
        ("if (a) { b() } c()", "if (a) { b(); c() }", False),
    ],
)
def test_shape_ignores_layout_and_nothing_else(one, other, same):
    assert (fingerprint.tokens("a.js", one) == fingerprint.tokens("a.js", other)) == same


@pytest.mark.parametrize(
    ("before", "after", "stale"),
    [("(1)", "(1,)", True), ("m[1]", "m[1,]", True), ("g([1])", "g(\n[1,],\n)", False)],
)
def test_a_comma_that_makes_a_tuple_is_a_change(root, memory, before, after, stale):
    write(root, {"a.py": f"def f():\n    return {before}\n"})
    memory.learn("About f.", id="k", about="a.py:f")
    write(root, {"a.py": f"def f():\n    return {after}\n"})
    memory.scan()
    assert memory.show("k").stale is stale


def test_in_a_script_a_hash_starts_a_comment_only_after_a_space():
    one, other, noted = (
        fingerprint.tokens("a.sh", f"[ $# -gt {rest}") for rest in ("1", "2", "1 # no")
    )
    assert noted == one != other


@pytest.mark.parametrize(
    ("path", "text", "symbol"),
    [
        ("a.py", "A = f(\n    LIMIT=1,\n)\nLIMIT: int = g(\n    5,\n)\nB = 7\n", "LIMIT"),
        ("a.py", 'LIMIT = """\nUp to\n5\n"""\nB = 7\n', "LIMIT"),
        ("a.ts", "export const LIMIT: Sizes = {\n  most: 5,\n};\nconst B = 7;\n", "LIMIT"),
        ("a.js", "const LIMIT = {\n  most() {\n    return 5\n  },\n}\nconst B = 7\n", "LIMIT"),
        ("a.go", "package a\n\nconst (\n\tLIMIT = 5 << 20\n\tB = 7\n)\n", "LIMIT"),
        ("a.py", '"""\nLIMIT: 7\n"""\nLIMIT = [\n#  7,\n  5,\n]  # `\nB = 7\n', "LIMIT"),
        ("a.py", "LIMIT = [\n1,\n]\nB = 7\nif LIMIT != 7: go()\nLIMIT += [5]\n", "LIMIT"),
        ("a.go", "package a\nconst LIMIT time.Duration = 5\nvar b = 7\n", "LIMIT"),
        ("a.c", "int LIMIT[] = {\n#ifdef X\n  1,\n#endif\n  5\n};\nint b = 7;\n", "LIMIT"),
        ("a.rs", "pub(crate) const LIMIT: u8 = 5;\nconst B: u8 = 7;\n", "LIMIT"),
        ("a.c", "#define LIMIT 5\n#define B 7\n", "LIMIT"),
        ("A.java", "class A {\n  static final int LIMIT = 5;\n  int b = 7;\n}\n", "A.LIMIT"),
    ],
)
def test_a_fact_about_a_constant_is_stale_only_when_that_changes(root, memory, path, text, symbol):
    write(root, {path: text})
    memory.learn("Expiry is in seconds.", id="k", about=f"{path}:LIMIT")
    assert memory.show("k").about == f"{path}:{symbol}"
    assert after(root, memory, {path: text.replace("7", "8")}) is None
    assert "has changed" in after(root, memory, {path: text.replace("5", "6")})
