import os

import pytest

from glia_workers.client.hooks import touches
from glia_workers.client.hooks.events import Event
from tests.support import write

PATCH = """\
*** Begin Patch
*** Update File: a.py
@@ def f():
-    one
-    two
+    three
     same
+    four
*** Add File: src/b c.py
+new
*** End Patch
"""
PATCHED = [("a.py", ("    three", "    four"), ("    one\n    two",)), ("src/b c.py", ("new",), ())]


@pytest.fixture
def touched(root):
    """Return what a tool's call touched, with paths from the root."""
    write(root, {"a.py": "", "src/b c.py": ""})

    def find(tool, given):
        event = Event("", {"tool_name": tool, "tool_input": given})
        kind, found = touches.of_tool(event, str(root))
        return kind, [
            (touch.path.removeprefix(f"{root}{os.sep}").replace(os.sep, "/"), touch)
            for touch in found
        ]

    return find


@pytest.mark.parametrize(
    ("tool", "given", "expected"),
    [
        ("Read", {"file_path": "a.py", "offset": 10, "limit": 5}, {"a.py": (10, 14)}),
        ("read_file", {"filePath": "a.py", "startLine": 2, "endLine": 4}, {"a.py": (2, 4)}),
        ("Read", '{"file_path": "a.py", "limit": "many"}', {"a.py": None}),
        ("Read", {"file_path": 3, "files": [None, "a\0"]}, {}),
        ("Bash", {"command": "sed -n '10,40p' a.py"}, {"a.py": (10, 40)}),
        ("Bash", {"command": "nl -ba a.py | sed -n 3,5p"}, {"a.py": (3, 5)}),
        ("Bash", {"command": "cd src && head -n 7 'b c.py' 2>&1"}, {"src/b c.py": (1, 7)}),
        ("Bash", {"command": "bash -lc 'cat a.py missing.py >/dev/null'"}, {"a.py": None}),
        ("Bash", {"command": "ls\ncat a.py; echo 'not closed"}, {"a.py": None}),
        ("Bash", {"command": "grep cat a.py; echo 'cat a.py' | head"}, {}),
        ("Bash", {"command": "python - <<END\ncat a.py\nEND"}, {}),
    ],
)
def test_a_read_gives_its_files_and_lines(touched, tool, given, expected):
    kind, found = touched(tool, given)
    assert (kind, {path: touch.lines for path, touch in found}) == ("read", expected)


@pytest.mark.parametrize(
    ("tool", "given", "expected"),
    [
        ("apply_patch", {"command": PATCH}, PATCHED),
        ("apply_patch", PATCH.replace("\n", "\r\n"), PATCHED),
        ("Bash", {"command": f"apply_patch <<'END'\n{PATCH}END"}, PATCHED),
        ("Bash", {"command": "sed -i.bak s/a/b/ a.py"}, [("a.py", (), ())]),
        ("Bash", {"command": "cat > a.py <<END\nx = 1\nEND"}, [("a.py", (), ())]),
        ("Write", {"file_path": "a.py", "content": "x"}, [("a.py", ("x",), ())]),
        (
            "MultiEdit",
            {"file_path": "a.py", "edits": [{"old_string": "1"}, {"new_string": "2"}]},
            [("a.py", ("2",), ("1",))],
        ),
        (
            "multi_replace_string_in_file",
            {"replacements": [{"filePath": "a.py", "newString": "1"}, {"filePath": "z.py"}]},
            [("a.py", ("1",), ()), ("z.py", (), ())],
        ),
    ],
)
def test_an_edit_gives_its_files_and_texts(touched, tool, given, expected):
    kind, found = touched(tool, given)
    assert (kind, [(path, t.written, t.removed) for path, t in found]) == ("edit", expected)
