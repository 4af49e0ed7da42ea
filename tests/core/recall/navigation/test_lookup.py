"""Navigation in the languages of classes and namespaces.

In each project, a line that ends in `=> A.m` certainly calls `A.m` and no namesake of it, a line
with `=> ?m` is listed as uncertain for every `m`, and one with `=> -m` is listed for none.
"""

import re
from dataclasses import replace

import pytest

from glia_workers.core.extract.extraction import extract
from glia_workers.core.extract.languages import BY_SUFFIX
from glia_workers.core.extract.symbols.general import GeneralReader
from glia_workers.core.model.symbols import Use
from glia_workers.core.recall.navigation.graph import graph_of

JAVA = """
--- a/Store.java
package a;
public interface Store {
  Row find(int id);
}
--- a/Row.java
package a;
public class Row {
  public void save() {}
  public static Row blank() { return null; }
  public void add(int one) {}
}
--- b/Row.java
package b;
public class Row {
  public void save() {}
}
--- c/Disk.java
package c;
import a.Row;
import a.Store;
import java.util.List;
import static a.Row.blank;
class Disk extends Row implements Store {
  Store other;
  public Row find(int id) { return null; }
  public void add(int one, int two) {}
  <T extends Store> void run(List<Row> rows, T store, b.Row far) {
    other.find(1) // => Store.find
      .save(); // => a/Row.java:Row.save
    far.save(); // => b/Row.java:Row.save
    store.find(1); // => Store.find
    for (var row : rows) row.save(); // => a/Row.java:Row.save
    blank(); // => Row.blank
    add(1); // => Row.add
    add(1, 2); // => Disk.add
    rows.add(null); // => -add
    rows.forEach(other -> other.save()); // => ?save
    new Disk(); // => Disk
  }
}
"""
CSHARP = """
--- Row.cs
namespace App.Data {
  public partial class Row {
    public void Save() {}
  }
  public static class Extras {
    public static Row Twice(this Row row) { return row; }
  }
}
--- RowMore.cs
namespace App.Data;
public partial class Row {
  public Row Next { get; set; }
  void Again() {
    this.Save(); // => Row.cs:Row.Save
  }
}
--- Other.cs
namespace Other;
class Row {
  public void Save() {}
}
--- Use.cs
using App.Data;
using Far = Other.Row;
class Use {
  async Task Run(Task<Row> later, Far far, dynamic any) {
    var row = new Row();
    row.Next?.Save(); // => Row.cs:Row.Save
    row.Twice(); // => Extras.Twice
    (await later).Save(); // => Row.cs:Row.Save
    far.Save(); // => Other.cs:Row.Save
    any.Save(); // => ?Save
  }
}
"""
RUST = """
--- Cargo.toml
[package]
name = "my-db"
--- src/lib.rs
mod store;
pub use store::{Row, open as connect};
--- src/store/mod.rs
mod more;
pub struct Row { next: Option<Box<Row>> }
pub trait Save {
    fn save(&self);
}
pub fn open() -> Result<Row, ()> { todo!() }
impl Row {
    pub fn new() -> Self { todo!() }
}
--- src/store/more.rs
use super::{Row, Save};
impl Save for Row {
    fn save(&self) {
        if let Some(next) = &self.next {
            next.save(); // => Row.save
        }
    }
}
fn any(one: &dyn Save) {
    one.save(); // => Save.save
    Vec::new(); // => -new
    crate::store::open(); // => open
}
mod tests {
    use super::*;
    fn check() {
        assert!(Row::new()); // => Row.new
    }
}
--- tests/all.rs
use my_db::connect;
fn all() {
    let row = connect()?; // => open
    row.save(); // => Row.save
    things.for_each(|row| row.save()); // => ?save
}
"""
KOTLIN = """
--- a/Row.kt
package a
class Row(val next: Row?) {
  fun save() = apply { }
  companion object {
    fun blank(): Row = Row(null)
  }
}
fun Row.twice() {
  save() // => Row.save
}
--- b/Use.kt
package b
import a.Row as Line
import a.twice
class Use {
  fun save() {}
  fun run(line: Line) {
    val other = Line.blank() // => Row.blank
    other.next?.save() // => Row.save
    line.twice() // => twice
    save() // => Use.save
    line.apply { save() } // => ?save
  }
}
"""
C = """
--- util.h
#define TWICE(x) grow(x) // => grow
int grow(int);
--- util.c
#include "util.h"
static int step(void) { return 1; }
int grow(int x) {
  return step(); // => util.c:step
}
--- main.c
#include "util.h"
static int step(void) { return 2; }
int main(void) {
  step(); // => main.c:step
  TWICE(1); // => TWICE
  return grow(1); // => grow
}
void each(int (*grow)(int)) {
  grow(1); // => ?grow
}
"""
CPP = """
--- include/db/store.h
namespace db {
class Store {
 public:
  virtual void Save() = 0;
};
class Disk : public Store {
 public:
  Disk(int size);
  void Save() override;
  Store* other_;
};
}
--- disk.cc
#include "db/store.h"
namespace db {
Disk::Disk(int size) {}
void Disk::Save() {
  other_->Save(); // => Store.Save
}
}
--- main.cc
#include "db/store.h"
using namespace db;
template <typename T> void Run(T any) {
  Disk disk(1); // => Disk.Disk
  disk.Save(); // => Disk.Save
  auto made = std::make_unique<db::Disk>(1);
  made->Save(); // => Disk.Save
  any.Save(); // => ?Save
}
"""
PHP = """
--- src/Row.php
<?php
namespace App\\Data;
trait Saves {
  function save(): static {}
}
class Row {
  use Saves;
  static function blank(): self {}
}
--- src/Job.php
<?php
namespace App;
use App\\Data\\Row as Line;
class Job {
  function __construct(private Line $line) {}
  function save() {}
  function run($any) {
    $this->line?->save(); // => Saves.save
    $made = Line::blank(); // => Row.blank
    $made->save(); // => Saves.save
    $this->save(); // => Job.save
    save(); // => -save
    $any->save(); // => ?save
    new Job($made); // => Job.__construct
  }
}
"""
SWIFT = """
--- Row.swift
protocol Saving {
  func save()
}
struct Row {
  var next: Row?
}
--- More.swift
extension Row: Saving {
  func save() {
    guard let other = next else { return }
    other.save() // => Row.save
  }
}
extension Saving {
  func twice() -> Int {
    save() // => Saving.save
  }
}
--- Use.swift
func run(rows: [Row]) {
  for row in rows {
    let sum = 1 + row.twice() // => Saving.twice
  }
  rows.forEach { $0.save() } // => ?save
}
"""
RUBY = """
--- lib/app/row.rb
module App
  module Saving
    def save; end
  end
  class Row
    include Saving
    def initialize; end
    def size=(value); end
    def again
      save # => App.Saving.save
    end
  end
end
--- lib/app/more.rb
module App
  module Saving
  end
end
--- lib/app/job.rb
require "app/row"
module App
  class Job
    def save; end
    def start
      @row = Row.new # => App.Row.initialize
    end
    def run(any, save)
      @row.save # => App.Saving.save
      @row.size = 1 # => App.Row.size=
      any.save # => ?save
      save # => -save
      App::Saving.save # => App.Saving.save
    end
    class Step
      def go
        start # => ?start
      end
    end
  end
end
"""
GENERAL = """
--- a.cc
#include "b.cc"
struct Base {
  void save() {}
};
struct Heir : Base {
  void run(Thing stop) {
    save(); // => Base.save
    this->save(); // => Base.save
    other.save(); // => ?save
    make().save(); // => ?save
    start(); // => start
    stop(); // => ?stop
  }
};
--- b.cc
void start() {}
void stop() {}
"""
PROJECTS = {
    "java": JAVA,
    "c#": CSHARP,
    "rust": RUST,
    "kotlin": KOTLIN,
    "c": C,
    "c++": CPP,
    "php": PHP,
    "swift": SWIFT,
    "ruby": RUBY,
}


def files_of(project):
    _, *parts = re.split(r"(?m)^--- (.*)\n", project)
    return dict(zip(parts[::2], parts[1::2], strict=True))


@pytest.fixture
def graph_for(root, memory, pipeline, request):
    def build(project):
        for path, text in files_of(project).items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
        memory.scan(workers=1)
        reading = pipeline.stores.index.read()
        request.addfinalizer(lambda: reading.__exit__(None, None, None))
        return graph_of(reading.__enter__())

    return build


def wrong_lines(graph, project):
    """Return the marked lines of a project that the graph does not list as they say."""
    wrong = []
    for path, text in files_of(project).items():
        for line, code in enumerate(text.split("\n"), 1):
            if mark := re.search(r"(?://|#) => ([?-]?)(?:(\S+):)?(\S+)$", code):
                sign, home, symbol = mark.groups()
                namesakes = graph.find(symbol.rpartition(".")[2])
                listed = {
                    (each.source, each.symbol): reference.certain
                    for each in namesakes
                    for reference in graph.references(each, Use.CALL)
                    if (reference.source, reference.line) == (path, line)
                }
                certain = [key for key in listed if listed[key]]
                if sign:
                    is_right = not certain and len(listed) == len(namesakes) * (sign == "?")
                else:
                    meant = [key for key in certain if key[1] == symbol and home in (None, key[0])]
                    is_right = meant and all(key in meant or key[1] in symbol for key in certain)
                if not namesakes or not is_right:
                    wrong.append((code.strip(), listed))
    return wrong


@pytest.mark.parametrize("language", PROJECTS)
def test_a_call_is_certain_only_for_what_it_calls(graph_for, language):
    assert wrong_lines(graph_for(PROJECTS[language]), PROJECTS[language]) == []


def test_a_language_with_only_the_usual_captures_is_resolved_by_scope(graph_for, monkeypatch):
    monkeypatch.setitem(BY_SUFFIX, ".cc", replace(BY_SUFFIX[".cc"], reader=GeneralReader))
    graph = graph_for(GENERAL)
    assert wrong_lines(graph, GENERAL) == []
    assert [(each.source, each.line) for each in graph.importers("b.cc")] == [("a.cc", 1)]
    assert [(each.symbol, each.kind, each.signature) for each in graph.outline("a.cc")][:2] == [
        ("Base", "class", "struct Base"),
        ("Base.save", "method", "void save()"),
    ]


@pytest.mark.parametrize(
    ("language", "path", "importers"),
    [
        ("java", "a/Row.java", ["c/Disk.java"]),
        ("java", "b/Row.java", []),
        ("c#", "RowMore.cs", ["Use.cs"]),
        ("rust", "src/store/mod.rs", ["src/lib.rs", "src/store/more.rs"]),
        ("kotlin", "a/Row.kt", ["b/Use.kt"]),
        ("c", "util.h", ["main.c", "util.c"]),
        ("c++", "include/db/store.h", ["disk.cc", "main.cc"]),
        ("php", "src/Row.php", ["src/Job.php"]),
        ("ruby", "lib/app/row.rb", ["lib/app/job.rb"]),
    ],
)
def test_a_file_knows_what_imports_it(graph_for, language, path, importers):
    assert [each.source for each in graph_for(PROJECTS[language]).importers(path)] == importers


@pytest.mark.parametrize(
    ("language", "method", "override"),
    [
        ("java", "Store.find", "Disk.find"),
        ("rust", "Save.save", "Row.save"),
        ("swift", "Saving.save", "Row.save"),
        ("c++", "Store.Save", "Disk.Save"),
    ],
)
def test_a_call_through_an_interface_may_reach_its_implementation(
    graph_for, language, method, override
):
    graph = graph_for(PROJECTS[language])
    (declared,), (implemented,) = graph.find(method), graph.find(override)
    assert graph.subtypes(declared) == [implemented]
    through = {(r.source, r.line) for r in graph.references(declared, Use.CALL) if r.certain}
    maybe = {(r.source, r.line) for r in graph.references(implemented, Use.CALL) if not r.certain}
    assert through
    assert through <= maybe


@pytest.mark.parametrize("language", PROJECTS)
def test_half_typed_code_gives_symbols_within_the_file(language):
    for path, text in files_of(PROJECTS[language]).items():
        for cut in range(0, len(text), 23):
            for broken in (text[:cut], text[:cut] + text[cut + 9 :]):
                definitions = extract(path, broken).symbols.definitions
                assert all(1 <= each.line <= broken.count("\n") + 1 for each in definitions)


def test_an_expression_does_not_grow_with_a_chain_of_calls():
    def longest(links):
        text = f"class A {{ void m() {{ var a = b(){'.c()' * links}; a.d(); }} }}"
        references = extract("A.java", text).symbols.references.values()
        return max(len(str(expression)) for sites in references for expression in sites)

    assert longest(150) == longest(75)
