import pytest

from glia_workers.core.extract import fingerprint
from glia_workers.core.model.chunk import Chunk
from glia_workers.core.recall.annotate.places import FilePlaces
from tests.support import write

MISREAD = [
    ("a.js", r"const ok = /^https?:\/\//.test(url) && size < 5"),
    ("a.ts", r"return url.replace(/[/]\/*/, 5) /* no */"),
    ("a.js", r"if (/['`]\/\//.test(a)) go('//', 5)"),
    ("a.js", "get(`${a ? `http://b` : c}/5`)"),
    ("a.jsx", "const a = <a>http://b/5</a>"),
    ("a.rb", "sql = <<~SQL\n  SELECT #{columns} LIMIT 5\nSQL\nrun(sql)"),
    ("a.rb", "f(<<-A, <<'B')\n  a\n  A\n# 5\nB"),
    ("a.rb", "text = %Q(#{name} (is) 5)"),
    ("a.rb", "text.match /#{name}/, 5"),
    ("a.rb", 'say "one\n#{name} 5"'),
    ("a.rb", 'say "#{a["#"]}", 5'),
]


def place(path, text):
    return FilePlaces(path, [Chunk("", "", (1, 1), text)]).at("")


@pytest.mark.parametrize(("path", "text"), MISREAD)
def test_a_change_in_or_after_a_literal_that_looks_like_a_comment_is_seen(path, text):
    before, after = place(path, text), place(path, text.replace("5", "6"))
    assert before.fingerprint == after.fingerprint  # all that release 0.1.0 compared
    assert not after.matches(before.anchors)
    assert before.matches([before.fingerprint])
    comment = "#" if path.endswith("rb") else "//"
    assert place(path, f"{text}\n{comment} a remark").matches(before.anchors)


@pytest.mark.parametrize(
    ("path", "one", "other"),
    [
        ("a.ts", "function f<A, B>(a: A) {}", "function f<\n  A,\n  B,\n>(a: A) {}"),
        ("a.tsx", "const f = <T,>(a: T) => a", "const f = <T>(a: T) => a;"),
        ("a.rs", "fn f() -> Map<A, B> {}", "fn f() -> Map<\n A,\n B,\n> {}"),
        ("a.js", "x = a / b / (c) / d // one", "x = a/b/(c)/d // two"),
        ("a.jsx", "f(<a b={c} />, <b>{d}</b>) // one", "f(<a b={c}/>, <b>{d}</b>) // two"),
        ("a.rb", "a = b / c % (d) << e # one\nf", "a = b/c%(d)<<e # two\nf"),
        ("a.rb", "f <<~A # one\n  #{b}\nA\n", "  f <<~A # two\n    #{b}\n  A\n"),
    ],
)
def test_layout_and_comments_are_still_no_change(path, one, other):
    assert place(path, one).matches(place(path, other).anchors)
    assert place(path, other).matches(place(path, one).anchors)


def test_the_first_releases_fingerprints_are_still_taken_as_it_took_them():
    taken = [fingerprint.digest(fingerprint.tokens(path, text)) for path, text in MISREAD]
    assert fingerprint.digest(taken) == "ead7a60003d1"


def test_a_fact_turns_stale_for_a_change_after_a_regex_and_fresh_when_confirmed(root, memory):
    code = "function ok(url) {\n  return /^https?:\\/\\//.test(url) && url.length < 5\n}\n"
    write(root, {"a.js": code})
    memory.learn("Addresses are short.", id="k", about="a.js:ok")
    write(root, {"a.js": code.replace("5", "6")})
    assert memory.show("k").stale
    memory.confirm("k")
    assert not memory.show("k").stale
