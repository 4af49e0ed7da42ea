"""TypeScript's callers. `check_calls` explains the comments in each project."""

import json

SHAPES = """
export class Circle { area() {} }
export class Square { area() {} }
"""
USES_SHAPES = 'import { Circle, Square } from "./shapes";'


def test_names_follow_exports_but_not_to_what_a_module_keeps_private(check_calls):
    check_calls(
        {
            "a.ts": "function run() {}\nexport function one() {}\n"
            "export default function main() {}",
            "b.ts": 'export function run() {}\nexport * from "./index";',
            "index.ts": """
export * from "./a.js";
export * from "./b";
export * as inner from "./a";
export { one as first } from "./a";
""",
            "globals.d.ts": "declare function track(): void;",
            "more.ts": "export {};\ndeclare global {\n  function audit(): void;\n}",
            "use.ts": """
import begin from "./a";
import { run, first, inner } from "./index";
import { one } from "elsewhere";
run(); // calls b.ts:run
first(); // calls one
inner.one(); // calls one
begin(); // calls main
one();
track(); // calls track
audit(); // calls audit
namespace Tools {
  export function a() {}
  export function b() { a(); } // calls Tools.a
}
Tools.b(); // calls Tools.b
""",
        }
    )


def test_modules_are_found_through_manifests(check_calls):
    exports = {"./extra": {"import": "./dist/esm/deep/more.js"}}
    package = {"name": "@my/kit", "exports": exports, "imports": {"#own": "./src/own.js"}}
    check_calls(
        {
            "config/base.json": '{"compilerOptions": {"paths": {"@/*": ["../app/src/*"],}}} // c',
            "app/tsconfig.json": '{"extends": "../config/base"}',
            "app/src/tools.ts": "export function tool() {}",
            "kit/package.json": json.dumps(package),
            "kit/src/deep/more.ts": 'import { own } from "#own";\n'
            "export function more() { own(); } // calls own",
            "kit/src/own.ts": "export function own() {}",
            "kit/src/stray.ts": 'import { tool } from "@/tools";\ntool(); // may call tool',
            "app/use.ts": """
import { tool } from "@/tools";
import { more } from "@my/kit/extra";
tool(); // calls tool
more(); // calls more
""",
        }
    )


def test_members_follow_declared_types_and_merged_declarations(check_calls):
    check_calls(
        {
            "shapes.ts": SHAPES,
            "a.ts": f"""{USES_SHAPES}
interface Store {{ find(): Circle; init(): void }}
const Store: {{ new (): Store }} = make();
class Disk implements Store {{ find() {{ return new Circle(); }} }}
class Service {{
  named = new Map<string, Square>();
  constructor(private store: Store) {{}}
  get tile() {{ return new Square(); }}
  async load(): Promise<Circle[]> {{}}
  async use() {{
    this.store.find().area(); // calls Store.find, Circle.area
    const {{ store, tile }} = this;
    tile.area(); // calls Square.area
    this.named.get("a")!.area(); // calls Square.area
    (await this.load()).forEach((each) => each.area()); // calls Service.load, Circle.area
    for (const [, each] of this.named) each.area(); // calls Square.area
  }}
}}
new Store().find(); // calls Store.find
new Service(null); // calls Service.constructor
function expect() {{ return {{ toBe() {{}} }}; }}
expect().toBe(); // calls expect, expect.toBe
interface Kit {{ expect: typeof Service.prototype.load }}
async function borrowed(kit: Kit) {{
  (await kit.expect())[0].area(); // calls Circle.area
}}
""",
        }
    )


def test_type_parameters_are_filled_by_arguments_defaults_and_bases(check_calls):
    check_calls(
        {
            "shapes.ts": SHAPES,
            "a.ts": f"""{USES_SHAPES}
class Box<T = Circle> {{ constructor(item?: T) {{}} get(): T {{}} same(): this {{}} }}
class Tiles extends Box<Square> {{ count() {{}} }}
function same<T>(value: T): T {{}}
function inject<T>(kind: new () => T): T {{}}
function each<T>(items: T[], visit: (item: T) => void) {{}}
async function fetched<T>(): Promise<T> {{}}
async function use(box: Box, tiles: Tiles, squares: Square[]) {{
  box.get().area(); // calls Box.get, Circle.area
  tiles.get().area(); // calls Box.get, Square.area
  tiles.same().count(); // calls Box.same, Tiles.count
  const kept = same(new Square()); // calls same
  kept.area(); // calls Square.area
  inject(Circle).area(); // calls inject, Circle.area
  each(squares, (square) => square.area()); // calls each, Square.area
  const made = new Box(kept); // calls Box.constructor
  made.get().area(); // calls Box.get, Square.area
  const late = await fetched<Circle>(); // calls fetched
  late.area(); // calls Circle.area
}}
""",
        }
    )


def test_an_overload_is_chosen_by_its_arguments_or_not_at_all(check_calls):
    check_calls(
        {
            "shapes.ts": SHAPES,
            "a.ts": f"""{USES_SHAPES}
function shape(radius: number): Circle;
function shape(width: number, height: number): Square;
function shape(...sizes: number[]): Circle | Square {{}}
function named(name: "circle"): Circle;
function named(name: "square"): Square;
const wide = shape(1, 2); // calls shape
wide.area(); // calls Square.area
const which = named("square"); // calls named
which.area(); // may call Circle.area, Square.area
""",
        }
    )


def test_a_test_of_type_holds_only_in_the_code_that_it_guards(check_calls):
    check_calls(
        {
            "shapes.ts": SHAPES,
            "a.ts": f"""{USES_SHAPES}
function isSquare(x: unknown): x is Square {{}}
class Thing {{ isRound(): this is Circle {{}} }}
function use(x: unknown, thing: Thing, either: Circle | Square) {{
  if (x instanceof Circle) {{
    x.area(); // calls Circle.area
    others.forEach((x) => x.area()); // may call Circle.area
  }}
  x.area(); // may call Circle.area
  isSquare(x) && x.area(); // calls isSquare, Square.area
  thing.isRound() ? thing.area() : 0; // calls Thing.isRound, Circle.area
  if (!(either instanceof Square)) {{
    return either.area(); // calls Circle.area
  }}
  either.area(); // calls Square.area
}}
""",
        }
    )


def test_mixins_and_wrapped_functions_keep_their_members(check_calls):
    check_calls(
        {
            "shapes.ts": SHAPES,
            "a.ts": f"""{USES_SHAPES}
function Named<T extends new () => object>(Base: T) {{
  return class extends Base {{
    label() {{ this.spell(); }} // calls Named.spell
    spell() {{}}
  }};
}}
class Tile extends Named(Square) {{}} // calls Named
new Tile().label(); // calls Named.label
new Tile().area(); // calls Square.area
function lazy(make: () => void): Circle {{}}
const round = lazy(() => {{}}); // calls lazy
round.area(); // calls Circle.area
const save = debounce(() => {{}});
save(); // calls save
""",
        }
    )


def test_a_call_through_a_variable_is_uncertain(check_calls):
    check_calls(
        {
            "a.ts": """
export function send() {}
export class Job { send = send; }
export function use(job: Job, send: () => void) {
  job.send(); // may call send
  send(); // may call send
}
""",
        }
    )
