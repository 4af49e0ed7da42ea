"""Python's callers. `check_calls` explains the comments in each project."""

SHAPES = """
class Circle:
    def area(self): ...
class Square:
    def area(self): ...
"""


def test_names_follow_imports_aliases_and_reexports(check_calls):
    check_calls(
        {
            "src/app/__init__.py": "from .work import run as start\nfrom .more import *",
            "src/app/work.py": "def run(): ...\ndef stop(): ...",
            "src/app/more.py": "def extra(): ...",
            "src/app/other.py": "def run(): ...",
            "use.py": """
import app.work
import subprocess
from app import start, extra, other
app.work.run()  # calls src/app/work.py:run
start()  # calls src/app/work.py:run
other.run()  # calls src/app/other.py:run
extra()  # calls extra
subprocess.run()
def late():
    from app.work import stop as halt
    halt()  # calls stop
def shadowed(extra):
    extra()  # may call extra
""",
        }
    )


def test_methods_follow_self_super_and_the_order_of_bases(check_calls):
    check_calls(
        {
            "a.py": """
from enum import Enum
class Base:
    def __init__(self): ...
    def save(self): ...
    @classmethod
    def make(cls):
        return cls()
    def run(self):
        self.save()  # calls Base.save
class Left(Base): ...
class Right(Base):
    def save(self):
        super().save()  # calls Base.save
class Both(Left, Right): ...
def use(both: Both, base: Base):
    both.save()  # calls Right.save
    Right.make().save()  # calls Base.make, Right.save
    Base()  # calls Base.__init__
class Colour(Enum):
    RED = 1
    def paint(self): ...
Colour.RED.paint()  # calls Colour.paint
"""
        }
    )


def test_receivers_follow_annotations_values_and_collections(check_calls):
    check_calls(
        {
            "shapes.py": SHAPES,
            "a.py": """
from contextlib import contextmanager
from typing import Optional, cast
from shapes import Circle, Square
class Holder:
    def __init__(self, one: "Optional[Circle]", named: "dict[str, list[Square]]"):
        self.one, self.named = one, named
    @property
    def made(self):
        return Square()
    def use(self, anything, *rest: Circle):
        self.one.area()  # calls Circle.area
        self.made.area()  # calls Square.area
        for name, squares in self.named.items():
            squares[0].area()  # calls Square.area
        [each.area() for each in rest]  # calls Circle.area
        cast(Circle, anything).area()  # calls Circle.area
        anything.area()  # may call Circle.area, Square.area
        with opened() as shape:  # calls opened
            shape.area()  # calls Circle.area
@contextmanager
def opened():
    yield Circle()
""",
            "conftest.py": "from shapes import Square\ndef tile():\n    yield Square()",
            "test_a.py": "def test_it(tile):\n    tile.area()  # calls Square.area",
        }
    )


def test_type_variables_are_filled_by_arguments_and_bases(check_calls):
    check_calls(
        {
            "shapes.py": SHAPES,
            "a.py": """
from typing import Generic, TypeVar, overload
from shapes import Circle, Square
T = TypeVar("T")
class Box(Generic[T]):
    def __init__(self, item: T): ...
    def get(self) -> T: ...
class Tiles(Box[Square]): ...
def build(kind: type[T]) -> T: ...
def first[E](items: list[E]) -> E: ...
@overload
def shape(radius) -> Circle: ...
@overload
def shape(width, height) -> Square: ...
def shape(*sizes): ...
def use(tiles: Tiles, circles: list[Circle]):
    tiles.get().area()  # calls Box.get, Square.area
    build(Circle).area()  # calls build, Circle.area
    box = Box(Circle())  # calls Box.__init__
    box.get().area()  # calls Box.get, Circle.area
    Box[Square](None)  # calls Box.__init__
    head = first(circles)  # calls first
    head.area()  # calls Circle.area
    wide = shape(1, 2)  # calls shape
    wide.area()  # calls Square.area
""",
        }
    )


def test_a_test_of_type_holds_only_in_the_code_that_it_guards(check_calls):
    check_calls(
        {
            "shapes.py": SHAPES,
            "a.py": """
from shapes import Circle, Square
def use(x, either: Circle | Square):
    if isinstance(x, Circle):
        x.area()  # calls Circle.area
    x.area()  # may call Circle.area
    isinstance(x, Square) and x.area()  # calls Square.area
    if isinstance(either, Circle):
        return
    either.area()  # calls Square.area
    assert isinstance(x.part, Circle)
    x.part.area()  # calls Circle.area
    match x:
        case Square() as found:
            found.area()  # calls Square.area
        case [either]:
            either.area()  # may call Square.area
""",
        }
    )


def test_a_value_from_one_branch_does_not_reach_another(check_calls):
    check_calls(
        {
            "shapes.py": SHAPES,
            "a.py": """
from shapes import Circle, Square
def use(flag):
    shape = Circle()
    if flag:
        shape = Square()
        shape.area()  # calls Square.area
    else:
        shape.area()  # calls Circle.area
    shape.area()  # calls Circle.area, Square.area
    shape = Square()
    shape.area()  # calls Square.area
""",
        }
    )


def test_a_decorator_may_replace_a_function_with_an_object(check_calls):
    check_calls(
        {
            "shapes.py": SHAPES,
            "a.py": """
from shapes import Circle, Square
class Task:
    def delay(self): ...
    def __call__(self): return Square()
def task(retries):
    return lambda function: Task()
def logged(function):
    return function
@task(3)  # calls task
def queued(): return Circle()
@logged
def plain(): return Circle()
queued.delay()  # calls Task.delay
queued().area()  # calls queued, Square.area
plain().area()  # calls plain, Circle.area
""",
        }
    )
