"""Half-typed, circular and enormous code is read and resolved without a fault."""

import gc
import re

import pytest

from glia_workers.core.extract.extraction import extract
from glia_workers.core.model.symbols import Use
from glia_workers.core.store.code_index.symbols import rows_of

SAMPLES = {
    "a.py": """\
from .b import c as d, e
class A[T](B[T], metaclass=M):
    @property
    async def f(self: "A[T]", *a: tuple[T, ...], b=1) -> dict[str, T] | None:
        with (await g(a)) as (h, *i):
            self.j = [k.m() for k in h if isinstance(k, (A, B))][0] or {1: (yield)}
        match b:
            case A(x=y) as z: return cast(A, z).f() if is_a(z) else type(z)()
""",
    "a.ts": """\
import a, * as b from "b"; export * as c from "c"; export default class extends m(a) {}
interface I<out T = A[]> extends J<T> { (x: T["k"]): x is [a: T]; [k: string]: typeof a.b.c }
export const { d, e: [, f = 1], ...g } = await h<I>(...i), j = require("j").k;
class A { constructor(private p: { q(): void }) { for (const r of <A>p) r?.s((t) => t.u()); } }
if (!(d instanceof A) || isB(d)) module.exports = { v() { return this.v(); }, ...(w as X) };
""",
    "a.go": """\
package a
import b "c/d"
type A[T any] struct { *b.B; c, d map[string][]T }
func (a *A[T]) F(e ...func() (f, g chan T)) (h struct{ i int }) {
    for j, k := range append(e, new(A[int]).c) { switch l := (<-k()).(type) { case *A: l.F() } }
}
""",
}


def certain_lines(graph, name):
    references = graph.references(graph.find(name)[0], Use.CALL)
    return [(each.source, each.line) for each in references if each.certain]


@pytest.mark.parametrize("path", SAMPLES)
def test_code_is_read_wherever_it_is_cut_short_or_lacks_a_token(path):
    text, with_definitions = SAMPLES[path], 0
    tokens = list(re.finditer(r"\w+|\S", text))
    for token in tokens:
        for broken in (text[: token.end()], text[: token.start()] + text[token.end() :]):
            with_definitions += bool(rows_of(extract(path, broken).symbols).definitions)
    assert with_definitions > len(tokens)
    assert gc.isenabled()


def test_cycles_end_and_leave_other_answers_whole(scanned):
    stars = "".join(f'export * from "./m{n}";\n' for n in range(12))
    files = {f"m{n}.ts": stars for n in range(12)} | {
        "m11.ts": stars + "export function far() {}",
        "use.ts": """\
import { far, missing } from "./m0";
far(); missing.far();
type A = B; type B = A | A[]; interface C extends C, D {} interface D extends C {}
interface Pair<T> { twice(): Pair<[T, T]>; next: Pair<Pair<T>>["next"] }
function f(a: A, c: C) { const x = () => x(); a.far(); c.far(); x().far() }
declare const p: Pair<C>; p.next.far();
"""
        + "p" + ".twice()" * 28 + ".far();",
        "a.js": 'module.exports = require("./b"); require("./b")().far();',
        "b.js": 'module.exports = require("./a");',
        "a.py": "from b import B, x\nclass A(B): ...\nA().near()\nx.near()\n"
        "def near(): ...\nnear()",
        "b.py": "from a import A, x\nclass B(A): ...",
        "tsconfig.json": '{"extends": "./tsconfig"}',
        "package.json": '{"name": "\\ud800", "exports": {".": [7]}}',
    }  # fmt: skip
    with scanned(files) as graph:
        assert certain_lines(graph, "far") == [("use.ts", 2)]
        assert certain_lines(graph, "near") == [("a.py", 6)]
        assert [each.symbol for each in graph.subtypes(graph.find("A", "a.py")[0])] == ["B"]


def test_long_chains_and_deep_nesting_are_cut_off(scanned):
    start = "class A:\n  def m(self): return self\nA().m()\n"
    files = {
        "chain.py": start + "A()" + "\\\n.m()" * 1000,
        "aliases.py": "from chain import A\nv0 = A()\n"
        + "".join(f"v{n + 1} = v{n}.m().m().m().m()\n" for n in range(150)),
        "locals.py": "def f(v0):\n"
        + "".join(f"  v{n + 1} = v{n}\n" for n in range(1500))
        + "  v1500.m()",
        "heirs.py": "from chain import A as C0\n"
        + "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(300))
        + "C300().m()",
        "nested.ts": "const " + "[\n" * 900 + "a" + "]\n" * 900 + " = b;\n"
        + "f(" + "{ a:\n" * 900 + "(x) => x.m()" + "}\n" * 900 + ");",
    }  # fmt: skip
    with scanned(files) as graph:
        found = certain_lines(graph, "A.m")
        assert {("chain.py", 3), ("aliases.py", 3)} <= set(found)
        assert not {source for source, _ in found} & {"locals.py", "nested.ts"}
