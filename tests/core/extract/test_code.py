import pytest

from glia_workers.core.extract.extraction import extract

# Each has a documented method `pay` of a `Card` that extends `Base` and calls `charge`.
SAMPLES = {
    "a.py": "import bank.api\n\nclass Card(Base):\n    # Pays.\n    @retry\n    def pay(self):\n        self.gate.charge()\n",
    "a.js": "import x from './bank/api.js'\nclass Card extends Base {\n  /** Pays. */\n  pay() {\n    gate.charge()\n  }\n}\n",
    "a.ts": "import {x} from 'bank/api'\nexport class Card extends Base<T> {\n  // Pays.\n  pay(): void {\n    charge()\n  }\n}\n",
    "a.tsx": "import x from 'bank/api'\nclass Card extends Base {\n  // Pays.\n  pay = () => {\n    return <b>{charge()}</b>\n  }\n}\n",
    "A.java": "import bank.api;\nclass Card extends Base {\n  /**\n   * Pays.\n   */\n  @Override\n  void pay() {\n    gate.charge();\n  }\n}\n",
    "a.go": 'package a\nimport "bank/api"\ntype Card struct {\n\tBase\n}\n\n// Pays.\nfunc (c *Card) pay() {\n\tgate.charge()\n}\n',
    "a.rs": "use bank::api;\nimpl<T> Base for Card<T> {\n    /// Pays.\n    #[inline]\n    fn pay(&self) {\n        gate::charge();\n    }\n}\n",
    "a.cs": "using bank.api;\nnamespace N {\n class Card : Base {\n  /// Pays.\n  void pay() {\n   gate.charge<int>();\n  }\n }\n}\n",
    "a.cpp": '#include "bank/api.h"\nclass Card : public Base {\n int n;\n};\n// Pays.\nint& Card::pay() {\n  gate::charge();\n}\n',
    "a.rb": "require 'bank/api'\nclass Card < Base\n  # Pays.\n  def pay\n    gate.charge(1)\n  end\nend\n",
    "a.php": "<?php\nuse bank\\api;\nclass Card extends Base {\n  /** Pays. */\n  function pay() {\n    $gate->charge();\n  }\n}\n",
    "a.kt": "import bank.api\nclass Card : Base() {\n  /** Pays. */\n  fun pay() {\n    gate.charge()\n  }\n}\n",
    "a.scala": "import bank.api\nclass Card extends Base[T] {\n  /** Pays. */\n  def pay(): Unit = {\n    gate.charge()\n  }\n}\n",
    "a.ex": 'defmodule Card do\n  use Base\n  import Bank.Api\n  @doc "Pays."\n  def pay(a) when a do\n    Gate.charge(a)\n  end\nend\n',
    "a.dart": "import 'bank/api.dart';\nclass Card extends Base {\n  /// Pays.\n  @override\n  void pay() {\n    gate.charge();\n  }\n}\n",
    "a.m": '#import "bank/api.h"\n@interface Card : Base\n@end\n@implementation Card\n// Pays.\n- (void)pay:(int)a twice:(BOOL)b {\n  [gate charge:a to:b];\n}\n@end\n',
    "a.swift": "import bank.api\nclass Card: Base {\n  /// Pays.\n  func pay() {\n    gate.charge()\n  }\n}\n",
}


def symbols(path, text):
    return [chunk.symbol for chunk in extract(path, text).chunks]


@pytest.mark.parametrize("path", SAMPLES)
def test_a_definition_has_its_body_comment_lines_and_relationships(path):
    _, chunks, relationships, _ = extract(path, SAMPLES[path])
    (pay,) = [chunk for chunk in chunks if chunk.symbol == "Card.pay"]
    assert "Pays." in pay.content
    assert "charge" in pay.content
    assert pay.content == "\n".join(SAMPLES[path].split("\n")[pay.lines[0] - 1 : pay.lines[1]])
    assert {("Card.pay", "calls", "charge"), ("Card", "inherits", "Base")} <= set(relationships)
    imported = "api" if path == "a.scala" else "bank/api"
    assert ("imports", imported) in [(r.kind, r.target.lower()) for r in relationships]
    if not path.endswith((".go", ".cpp")):  # whose methods stand outside their type
        owner = "Card~2" if path == "a.m" else "Card"  # the first is its interface
        assert (owner, "contains", "pay") in relationships


def test_c_names_are_found_behind_pointers_typedefs_and_conditionals():
    text = "#ifdef X\ntypedef struct {\n int a;\n} card_t;\n/* Pays. */\nstatic int **pay(void) {\n charge();\n}\n#endif\n"
    assert symbols("a.c", text) == ["", "card_t", "pay"]
    assert ("pay", "calls", "charge") in extract("a.c", text).relationships


def test_javascript_functions_are_named_however_they_are_declared():
    text = "const a = () => 1\nFoo.prototype.b = function () {}\nmodule.exports = {\n  c () {},\n  d: () => 2\n}\n"
    assert [name for name in symbols("a.js", text) if name] == ["a", "Foo.b", "c", "d"]


def test_definitions_of_one_name_have_different_ids_that_survive_edits_elsewhere():
    text = "def f():\n    return 1\n\nLIMIT = 3\n\ndef f():\n    return 2\n"
    before = [chunk.id for chunk in extract("a.py", text).chunks]
    after = [chunk.id for chunk in extract("a.py", "def g():\n    pass\n\n" + text).chunks]
    assert len(set(before)) == 3
    assert after == ["g", *before]


def test_a_long_function_is_cut_into_parts_and_nothing_is_dropped():
    text = "def long():\n" + "".join(f"    step_{n} = compute({n})\n" for n in range(900))
    chunks = extract("a.py", text).chunks
    assert len(chunks) > 2
    assert "\n".join(chunk.content for chunk in chunks) == text.rstrip()


def test_a_file_that_does_not_parse_is_indexed_as_text():
    text = "}}} ))) this is ((( not {{{ go at all ]]] ???\n" * 3
    _, (chunk,), relationships, _ = extract("a.go", text)
    assert (chunk.symbol, chunk.content, relationships) == ("", text.strip(), [])


def test_one_syntax_error_does_not_cost_the_other_definitions():
    assert "fine" in symbols("a.py", "def fine():\n    return 1\n\ndef broken(:\n    pass\n")


def test_very_deep_nesting_is_indexed():
    text = "x = " + "f(\n" * 20_000 + "needle" + ")" * 20_000
    assert any("needle" in chunk.content for chunk in extract("a.js", text).chunks)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.swift", "let x = 1\n/**\n Explains.\n */\nfunc pay() {}\n"),
        ("a.rs", "use a; // Not this.\n/// Explains.\n#[derive(\n  Debug,\n)]\nstruct pay;\n"),
        ("a.ts", "class A {\n  /** Explains. */\n  @Get({\n    a: 1,\n  })\n  pay() {}\n}\n"),
    ],
)
def test_comments_and_annotations_of_several_lines_stay_with_their_definition(path, text):
    (pay,) = [chunk for chunk in extract(path, text).chunks if chunk.symbol.endswith("pay")]
    assert pay.lines[0] == 2


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "a.tsx",
            "export const B = forwardRef((p, r) => {\n})\nexport default function () {\n  go()\n}\n",
            ["B", "default"],
        ),
        (
            "a.h",
            "class API_EXPORT A : public B {\n void a() {}\n void b() {}\n};\n",
            ["A", "A.a", "A.b"],
        ),
        ("a.cc", "TEST_F(Suite, Alpha) {\n}\nvoid A::\n  b() {}\n", ["Suite.Alpha", "A.b"]),
        ("a.ts", "function f(a: A): A;\nfunction f(a: B): B;\nfunction f(a) {\n}\n", ["f"]),
        ("a.py", "@overload\ndef f(a): ...\ndef f(a):\n    pass\ndef f(): 1\n", ["f", "f"]),
        ("a.rs", "impl<'a> T for &'a mut A {\n fn g() {}\n}\n", ["A", "A.g"]),
        ("a.go", "package a\ntype (\n A int\n B int\n)\n", ["", "A", "B"]),
        (
            "a.cs",
            "class A {\n int N => 1;\n public static A operator +(A a) => a;\n}\n",
            ["A", "A.N", "A.operator"],
        ),
    ],
)
def test_less_plain_declarations_are_named(path, text, expected):
    assert symbols(path, text) == expected
