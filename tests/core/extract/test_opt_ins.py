import pytest

from tests.support import repository, run, sources, write

CLONES = {
    "clones/plain/a.py": "walrus",
    "clones/plain/a.log": "walrus",
    "clones/plain/.env": "walrus",
    "clones/plain/node_modules/b.js": "walrus",
}


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize(
    ("rule", "line"), [("clones/", "!clones/"), ("/clones/*", "!/clones"), ("clon*", "!clones/**")]
)
def test_a_named_folder_comes_in_and_other_rules_hold_inside(root, memory, in_git, rule, line):
    (repository if in_git else write)(root, {".gitignore": f"{rule}\n*.log\n", **CLONES})
    repository(root / "clones/own", {"c.py": "walrus", "d.tmp": "walrus", ".gitignore": "*.tmp"})
    memory.scan()
    assert sources(memory, "walrus") == []
    write(root, {".gliaignore": f"{line}\r\n"})
    memory.scan()
    assert sorted(sources(memory, "walrus")) == ["clones/own/c.py", "clones/plain/a.py"]
    (root / ".gliaignore").unlink()
    memory.scan()
    assert sources(memory, "walrus") == []


@pytest.mark.parametrize("outer", ["clones", "node_modules"])
def test_scanning_an_ignored_folder_names_the_line_that_brings_in_just_that(root, memory, outer):
    files = {f"{outer}/{name}": "walrus" for name in ("[id]/a.py", "i/b.py", "c.py")}
    repository(root, {".gitignore": "clones/\n", **files})
    told = run(root, "scan", root / outer / "[id]").stderr
    write(root, {".gliaignore": told.split("`")[1]})
    memory.scan()
    assert sources(memory, "walrus") == [f"{outer}/[id]/a.py"]


def test_a_list_of_what_to_keep_does_not_overrule_git(root, memory):
    files = dict.fromkeys(["src/a.py", "src/local.py", "src/build/b.py", "build/c.py"], "walrus")
    repository(root, {".gitignore": "build/\n", ".gliaignore": "*.*\n!*/\n!*.py\n!src/\n"})
    write(root, {".git/info/exclude": "local.py\n", **files})
    memory.scan()
    assert sources(memory, "walrus") == ["src/a.py"]
