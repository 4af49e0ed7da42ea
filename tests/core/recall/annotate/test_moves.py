import shutil

import pytest

from tests.support import write

HANDLER = "def handler(event):\n    return limit({})\n"
METHOD = "    def close(self):\n        return flush({})\n"


def judged(memory):
    """Where the fact `k` says that its code is, and how it has changed."""
    fact = memory.show("k")
    return fact.about, fact.stale_reason and fact.stale_reason.split(" ", 1)[1]


@pytest.fixture(params=["scanned", "not scanned"])
def catch_up(request, memory):
    return memory.scan if request.param == "scanned" else lambda: None


@pytest.mark.parametrize("are_alike", [False, True], ids=["all different", "all alike"])
def test_one_of_many_namesakes_is_followed_when_its_folder_moves(root, memory, are_alike):
    names = [f"r{n:03}" for n in range(105)]
    write(root, {f"app/{n}/route.py": HANDLER.format(are_alike or n) for n in names})
    memory.scan()
    memory.learn("It is limited.", id="k", about="app/r104/route.py:handler")
    (root / "app").rename(root / "src")
    assert judged(memory) == ("src/r104/route.py:handler", None)
    memory.scan()
    assert judged(memory) == ("src/r104/route.py:handler", None)
    write(root, {"src/r104/route.py": HANDLER.format("more")})
    assert judged(memory) == ("src/r104/route.py:handler", "has changed; see src/r104/route.py:1-2")
    shutil.rmtree(root / "src/r104")
    assert judged(memory)[1] == (None if are_alike else "no longer exists")


def test_confirming_a_fact_whose_code_moved_ties_it_to_the_new_place(root, memory, catch_up):
    write(root, {f"app/{name}.py": HANDLER.format(name) for name in "abc"})
    memory.scan()
    memory.learn("It is limited.", id="k", about="app/b.py:handler")
    (root / "app").rename(root / "src")
    write(root, {"src/b.py": HANDLER.format(2)})
    catch_up()
    memory.confirm("k")
    assert [fact["about"] for fact in memory.export()] == ["src/b.py:handler"]
    assert judged(memory) == ("src/b.py:handler", None)
    write(root, {"src/b.py": HANDLER.format(3)})
    assert "has changed" in judged(memory)[1]


def test_a_namesake_in_a_folder_that_was_always_there_is_not_taken_for_deleted_code(root, memory):
    paths = ["app/users/route.py", "app/admin/users/route.py", "app/posts/route.py"]
    write(root, {path: HANDLER.format(n) for n, path in enumerate(paths)})
    memory.scan()
    memory.learn("It is limited.", id="k", about="app/users/route.py:handler")
    shutil.rmtree(root / "app/users")
    memory.scan()
    assert judged(memory) == ("app/users/route.py:handler", "no longer exists")


def test_a_method_is_followed_to_the_base_class_and_not_to_a_namesake(root, memory, catch_up):
    others = {"other/base.py": "class App:\n" + METHOD.format(0), "lib/__init__.py": ""}
    others["lib/twin.py"] = "class Twin:\n" + METHOD.format(1)
    write(root, {"lib/web.py": "class Web:\n" + METHOD.format(1), **others})
    memory.scan()
    memory.learn("Closing flushes.", id="k", about="lib/web.py:Web.close")
    moved = {"lib/web.py": "from .middle import Middle as M\nclass Web(M):\n    x = 1\n"}
    moved["lib/middle.py"] = "from .core.app import App\nclass Middle(App[int]):\n    y = 1\n"
    write(root, {**moved, "lib/core/app.py": "class App:\n" + METHOD.format(2)})
    catch_up()
    assert judged(memory) == ("lib/core/app.py:App.close", "has changed; see lib/core/app.py:2-3")
    memory.confirm("k")
    assert judged(memory) == ("lib/core/app.py:App.close", None)
    write(root, {"lib/core/app.py": "class App:\n" + METHOD.format(3)})
    assert "has changed" in judged(memory)[1]


@pytest.mark.parametrize(
    ("suffix", "method", "plain", "derived"),
    [
        ("ts", "close() { return N }", "class @ {\n#\n}\n", "class Web extends Base {\n x = 1\n}"),
        ("java", "int close() { return N; }", "class @ {\n#\n}\n", "class Web extends Base {}"),
        ("rb", "def close\n N\nend", "class @\n#\nend\n", "class Web < Base\n X = 1\nend\n"),
    ],
)
def test_so_it_is_in_other_languages(root, memory, suffix, method, plain, derived):
    def code(name, value):
        return plain.replace("@", name).replace("#", method.replace("N", value))

    write(root, {f"Web.{suffix}": code("Web", "1"), f"Other.{suffix}": code("Other", "3")})
    memory.learn("Closing flushes.", id="k", about=f"Web.{suffix}:Web.close")
    write(root, {f"Web.{suffix}": derived, f"Base.{suffix}": code("Base", "2")})
    memory.scan()
    assert judged(memory)[0] == f"Base.{suffix}:Base.close"


def test_a_deleted_method_is_gone_though_another_class_has_one_of_its_name(root, memory):
    other = "class Other:\n" + METHOD.format(2)
    write(root, {"a.py": "class Web:\n" + METHOD.format(1) + other})
    memory.learn("Closing flushes.", id="k", about="a.py:Web.close")
    write(root, {"a.py": "class Web:\n    x = 1\n" + other})
    assert judged(memory) == ("a.py:Web.close", "no longer exists")


def test_a_method_is_followed_when_its_class_is_renamed(root, memory):
    write(root, {"a.py": "class Web:\n" + METHOD.format(1)})
    memory.learn("Closing flushes.", id="k", about="a.py:Web.close")
    write(root, {"a.py": "class Site:\n" + METHOD.format(2)})
    assert judged(memory) == ("a.py:Site.close", "has changed; see a.py:2-3")


def test_a_whole_file_is_followed_when_it_moves_and_changes(root, memory, catch_up):
    write(root, {"app/limits.toml": "requests_per_minute = 5\n", "old/limits.toml": "a = 1\n"})
    memory.scan()
    memory.learn("Five a minute.", id="k", about="app/limits.toml")
    shutil.rmtree(root / "old")
    (root / "app").rename(root / "src")
    write(root, {"src/limits.toml": "requests_per_minute = 6\n"})
    catch_up()
    assert judged(memory) == ("src/limits.toml", "has changed; see src/limits.toml:1-1")


def test_a_moved_fact_is_found_and_shown_by_its_new_path(root, memory):
    write(root, {"app/a.py": HANDLER.format(1)})
    memory.learn("It is limited.", id="k", about="app/a.py:handler")
    memory.learn("All of it is generated.", id="whole", about="app/a.py")
    (root / "app").rename(root / "src")
    memory.scan()
    assert [fact.about for fact in memory.list(path="src")] == ["src/a.py:handler", "src/a.py"]
    assert [hit.id for hit in memory.recall("event").hits] == ["src/a.py#handler", "k", "whole"]
    assert {fact.id for fact in memory.show("src/a.py").facts} == {"k", "whole"}
    assert "app/" not in memory.context().text
