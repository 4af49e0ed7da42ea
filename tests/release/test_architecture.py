import ast
import re
from pathlib import Path

import glia_workers

PACKAGE = Path(glia_workers.__file__).parent
PAGE = (Path(__file__).parents[2] / "docs/architecture.md").read_text("utf-8")


def test_every_module_that_the_page_names_exists():
    named = re.findall(r"`((?:client|tasks|core)/[\w/]*)`", PAGE)
    named += [f"core/recall/{n}" for n in re.findall(r"`((?:query|rank|annotate)/\w+)`", PAGE)]
    assert len(named) > 50
    assert [
        n for n in named if not (PACKAGE / n).is_dir() and not (PACKAGE / f"{n}.py").is_file()
    ] == []


def test_every_public_class_has_a_docstring():
    bare = [
        f"{path.relative_to(PACKAGE)}: {node.name}"
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ClassDef) and node.name[0] != "_" and not ast.get_docstring(node)
    ]
    assert bare == []
