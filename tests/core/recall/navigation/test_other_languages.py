"""Callers in the languages that have no reader of their own."""

import pytest

from tests.core.recall.navigation.test_lookup import files_of, wrong_lines

PROJECTS = {
    "sh": """
--- lib.sh
say-hi() {
  echo hi
}
--- bin/run
#!/bin/bash
source "$HERE/../lib.sh"
own() {
  # Greet them.
  say-hi x # => say-hi
}
own # => own
""",
    "scala": """
--- A.scala
class Base {
  def save(): Unit = {}
}
object Util {
  def make(): Int = 1
}
--- B.scala
import a.Util
class Heir extends Base {
  def run(x: Foo): Unit = {
    // Saves it.
    save() // => Base.save
    Util.make() // => Util.make
    x.save() // => ?save
  }
}
""",
    "ex": """
--- a.ex
defmodule App.Row do
  def save(x), do: x
  def again(x) do
    x |> save() # => App.Row.save
    fn y -> save(y) end # => App.Row.save
  end
end
--- b.exs
defmodule B do
  alias App.Row
  def run(x) do
    App.Row.save(x) # => App.Row.save
    Row.save(x) # => ?save
  end
end
""",
    "dart": """
--- a.dart
void top() {}
class Base {
  void save() {}
}
--- b.dart
import 'a.dart';
class Heir extends Base {
  void run(x) {
    save(); // => Base.save
    this.save(); // => Base.save
    top(); // => top
    x..save(); // => ?save
  }
}
""",
    "lua": """
--- a.lua
local M = {}
local function help() end
function M.save()
  help() --# => help
end
function M.go(x)
  M.save() --# => M.save
  x:save() --# => ?save
end
--- b.lua
local a = require("a")
a.save() --# => ?save
""",
    "m": """
--- a.m
@implementation Row
- (void)save {}
- (void)go:(id)x {
  [self save]; // => Row.save
  [x save]; // => ?save
  grow(1); // => grow
}
@end
--- b.c
int grow(int x) { return x; }
""",
    "sql": """
--- a.sql
create function f() returns int as $$ select 1 $$;
--- b.sql
select f(); --# => f
""",
}


@pytest.mark.parametrize("suffix", PROJECTS)
def test_calls_are_certain_where_scope_settles_them(scanned, suffix):
    with scanned(files_of(PROJECTS[suffix])) as graph:
        assert wrong_lines(graph, PROJECTS[suffix]) == []
