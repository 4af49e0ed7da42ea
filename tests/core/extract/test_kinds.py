import json

import pytest

from glia_workers.core.extract import fingerprint
from glia_workers.core.extract.extraction import extract
from glia_workers.core.extract.languages import BY_SUFFIX
from glia_workers.core.extract.lexer import for_suffix
from tests.support import write


def named(path, text):
    return list(dict.fromkeys(c.symbol for c in extract(path, text).chunks if c.symbol))


def calls(path, text):
    return {(r.source, r.target) for r in extract(path, text).relationships if r.kind == "calls"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("const A = a(b(c(1, () => {\n  const local = { f() {} }\n})))\n", ["A"]),
        ("const A = a<T>()(b(function () {})) as B\n", ["A"]),
        ("export default a(b(function Named() {}), 2)\n", ["Named"]),
        ("const job = new Cron('x', () => {})\n", ["job"]),
        ("export default a(() => 1)\n", ["default"]),
        ("module.exports.job = a('x', async () => {})\n", ["job"]),
        ("class A {\n  save = debounce(9, () => {})\n}\n", ["A", "A.save"]),
        ("const s = a(b((set) => {\n  return {\n    add: () => 1,\n  }\n}))\n", ["s", "s.add"]),
        ("const o = {\n  in: {\n    f() {},\n  },\n  g: a(() => 1),\n} as const\n", ["o", "o.in", "o.in.f", "o.g"]),
        ("const o = Object.freeze({\n  f() {},\n})\n", ["o", "o.f"]),
        ("(function () {\n  const o = {\n    f() {},\n  }\n})()\n", ["o", "o.f"]),
        ("export default {\n  methods: {\n    f() {},\n  },\n}\n", ["f"]),
        ("const data = a({ b: 1 })\nit('x', () => {\n  const r = a(1, () => 2)\n})\n", []),
    ],
)  # fmt: skip
def test_a_name_that_holds_functions_is_a_definition(text, expected):
    assert named("a.ts", text) == expected
    assert set(expected) <= {each.symbol for each in extract("a.ts", text).symbols.definitions}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("NS_BEGIN(a)\nAPI struct A {\n void f() {}\n};\nNS_END\n", ["A", "A.f"]),
        ("class API ALIGN(8) A final {\n void f() {}\n};\n", ["A", "A.f"]),
        ("class A {\n Q_OBJECT\n" + " PROP(int a READ a)\n" * 9 + "public slots:\n void f() {}\n};\n", ["A", "A.f"]),
        ("static MY_INLINE std::vector<int> f() {}\nstd::string MY_CALL g() {}\n", ["f", "g"]),
        ("class A {\n void f() const LOCKS(mu) {\n }\n};\n", ["A", "A.f"]),
        ("/* API int x */\nBOOL\nf(void) {}\nTEST(A, B) {}\nstatic HANDLE g() {}\n", ["f", "A.B", "g"]),
    ],
)  # fmt: skip
def test_macros_around_a_declaration_do_not_hide_its_name(text, expected):
    assert named("a.cpp", text) == expected


def test_a_macro_above_a_function_stays_in_its_chunk():
    text = "// Why.\nMY_API\nint f() {\n  return 1;\n}"
    assert [chunk.content for chunk in extract("a.c", text).chunks] == [text]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("run", "#!/usr/bin/env -S python3.12 -u\ndef f():\n    pass\n", ["f"]),
        ("run.cgi", "#!/usr/bin/ruby -w\ndef f\nend\n", ["f"]),
        ("run", "#! /bin/sh\nfunction do-it {\n  :\n}\n", ["do-it"]),
        ("run", "#!/usr/bin/perl\nfunction f() {}\n", []),
        ("a.install", "\n<?php\nfunction f() {}\n", ["f"]),
        ("a.inc", "function f() {}\n", []),
        ("a.m", "function y = f(x)\n  y = g(x);\nend\n", []),
        ("a.sc", "def f() = 1\n", ["f"]),
        ("a.h", "NS_ASSUME_NONNULL_BEGIN\n@protocol P\n- (void)f;\n@end\n", ["P"]),
        ("a.lua", "function M:a() end\nM.b = function() end\nlocal function c() end\n", ["M.a", "M.b", "c"]),
        ("a.tf", 'variable "a" {}\ndata "b" "c" {\n  d {}\n}\nlocals {\n}\n', ["var.a", "data.b.c", "locals"]),
        ("a.dart", "class A {\n  A.b();\n  int get c => 1;\n}\ntypedef D = int;\n", ["A", "A.b", "A.c", "D"]),
        ("a.vue", '<!-- <script>\nfunction no() {}\n</script> -->\n<script lang="ts" generic="T extends A<B>">\nfunction f(a: T) {}\n</script>\n', ["f"]),
        ("a.svelte", "<script module>\nfunction f() {}\n</script>\n<p>é</p><script>function g() {}</script>\n", ["f", "g"]),
        ("a.astro", "---\nfunction f() {}\n---\n<script src='a' />\n<script>\nfunction g() {}\n</script>\n", ["f", "g"]),
        ("a.html", '<script type="text/template">\nfunction no() {}\n</script>\n', []),
    ],
)  # fmt: skip
def test_definitions_are_found_in_the_language_that_the_text_has(path, text, expected):
    assert named(path, text) == expected


def test_an_elixir_definition_does_not_call_itself():
    assert calls("a.ex", "def f(a) when a do\n  a |> g\nend\n") == {("f", "g")}


def test_a_terraform_block_calls_the_blocks_that_it_refers_to():
    text = 'resource "a" "b" {\n  x = "${var.c}"\n  y = data.d.e.id\n  z = each.key\n}\n'
    assert calls("a.tf", text) == {("a.b", "c"), ("a.b", "e")}


@pytest.mark.parametrize(
    "routine",
    [
        "create or replace function book() returns void as $x$\nbegin\n  perform pay(1);\nend;\n$x$ language plpgsql;",
        "CREATE DEFINER=`a`@`b` PROCEDURE `book`()\nBEGIN\n  IF 1 THEN SET a = ';'; END IF;\n  CALL pay(1);\nEND //",
        "CREATE PROC [book] AS\n  CREATE TABLE t (a int);\n  EXEC dbo.pay 1;\n  SELECT 1;\nGO",
        "CREATE PROCEDURE book IS\n  n NUMBER;\nBEGIN pay(1);\nEND;\n/",
        "CREATE TRIGGER book AFTER INSERT ON t\nBEGIN\n  SELECT CASE 1 WHEN 1 THEN 2 END;\n  SELECT pay(1);\nEND;",
    ],
)  # fmt: skip
def test_an_sql_routine_is_one_chunk_in_any_dialect(routine):
    text = f"-- Don't CREATE TABLE no.\n{routine}\nSELECT 2;\nCREATE TABLE IF NOT EXISTS s.rides (a int);\n"
    chunks = [(chunk.symbol, chunk.lines) for chunk in extract("a.sql", text).chunks]
    assert chunks == [("book", (1, 6)), ("", (7, 7)), ("s.rides", (8, 8))]
    assert ("book", "pay") in calls("a.sql", text)


def notebook(*cells, indent=1):
    output = {"source": ["decoy"], "data": {"image/png": "QUJD" * 5000}}
    cells = [
        {"cell_type": kind, "outputs": [output], "source": text.splitlines(keepends=True)}
        for kind, text in cells
    ]
    return json.dumps({"cells": cells, "nbformat": 4}, indent=indent)


CELLS = [
    ("markdown", "# Fares\ndef no(): are rounded."),
    ("code", "%%bash\ndef nor(): pass"),
    ("code", '!pip list\n\ndef fare():\n    return "é\ud83d"'),
    ("code", "%time fare()"),
]


@pytest.mark.parametrize("indent", [1, None])
def test_a_notebook_is_its_cells_as_they_were_typed(indent):
    found = extract("a.ipynb", notebook(*CELLS, indent=indent))
    assert [(chunk.symbol, chunk.content) for chunk in found.chunks] == [
        ("Fares", CELLS[0][1]),
        ("", CELLS[1][1]),
        ("", "!pip list"),
        ("fare", 'def fare():\n    return "é\ufffd"'),
        ("", "%time fare()"),
    ]
    (fare,) = found.symbols.definitions
    assert (fare.first_line, fare.last_line) == found.chunks[3].lines
    assert found.symbols.references["fare", "call"] == {"fare": [found.chunks[4].lines[0]]}


def test_a_cell_has_the_line_numbers_of_the_file():
    text = notebook(*CELLS)
    (fare,) = extract("a.ipynb", text).symbols.definitions
    assert "def fare" in text.split("\n")[fare.line - 1]


def test_an_unfinished_cell_costs_no_other_its_names():
    cells = ["x = f(1,", "def a():\n    y = !ls (\n    return ':('", "a?", "def b(): 1"]
    assert named("a.ipynb", notebook(*(("code", cell) for cell in cells))) == ["a", "b"]


def test_a_secret_in_a_cell_is_redacted():
    (chunk,) = extract("a.ipynb", notebook(("code", 'password = "x9fakeQ7fake41"'))).chunks
    assert chunk.content == 'password = "[REDACTED]"'


@pytest.mark.parametrize("text", ['{"cells": [{"source": "walrus"', '{"cells": ["walrus"]}'])
def test_a_broken_notebook_is_indexed_as_text(text):
    assert [chunk.content for chunk in extract("a.ipynb", text).chunks] == [text]


def test_running_a_notebook_again_changes_no_fact_but_editing_it_does(root, memory):
    text = notebook(*CELLS)
    write(root, {"a.ipynb": text})
    memory.learn("One fare.", id="fare", about="a.ipynb:fare")
    memory.learn("All of it.", id="file", about="a.ipynb")
    write(root, {"a.ipynb": text.replace('"decoy"', '"more",\n"lines"')})
    memory.scan()
    assert memory.list(stale=True) == []
    write(root, {"a.ipynb": text.replace("return", "yield")})
    memory.scan()
    assert {fact.id for fact in memory.list(stale=True)} == {"fare", "file"}


def test_a_component_calls_from_its_script_and_its_markup():
    text = "<b>{{ f(1) }} {{ a.f() }}</b>\n<script>\nimport { f } from './a'\nf()\n</script>\n"
    assert extract("a.vue", text).symbols.references["f", "call"] == {"f": [4, 1]}


@pytest.mark.parametrize(
    ("path", "start", "comment"),
    [
        ("a.sql", "", "-- c\n/* d */"),
        ("a.lua", "", "--[==[ c\nd ]==] -- e"),
        ("a.ex", "", "# c"),
        ("a.tf", "", "# c\n// d\n/* e */"),
        ("a.dart", "", "/// c"),
        ("a.m", "#import <a.h>\n", "// c"),
        ("a.vue", "", "// c"),
        ("run", "#!/bin/bash\n", "# c"),
    ],
)
def test_fingerprints_ignore_comments_and_nothing_else(path, start, comment):
    def tokens(text):
        return fingerprint.tokens(fingerprint.lexed_as(path, start + text), start + text)

    assert tokens(f"a = 1 {comment}\nb = '--#'") == tokens("a = 1\nb = '--#'")
    assert tokens("b = '--#' + 1") != tokens("b = '--#' + 2")


def test_every_language_has_a_lexer():
    assert [suffix for suffix in BY_SUFFIX if not for_suffix(suffix)] == []


def test_a_long_chain_of_calls_is_read():
    assert ("f", "b") in calls("a.dart", "void f() { a" + ".b()\n" * 10_000 + "; }")
