import os
import shutil
import subprocess
import sys

import pytest

from glia_workers import Memory, Occasion
from glia_workers.core.recall.annotate import current_files
from glia_workers.core.recall.annotate.current_files import CurrentFiles
from tests.support import digest, git, repository, write
from tests.systems import needs_links

CODE = "def max_age():\n    return 3600\n"


@pytest.fixture
def anchored(root, memory):
    repository(root, {"a.py": CODE, ".gitignore": "private/\n"})
    memory.scan()
    memory.learn("Sessions last an hour.", id="k", about="a.py:max_age")
    return memory


def test_after_a_pull_the_start_up_context_warns_before_any_scan(root, anchored, tmp_path):
    git(tmp_path, "clone", "-q", root, "theirs")
    write(tmp_path / "theirs", {"a.py": CODE.replace("3600", "7200")})
    git(tmp_path / "theirs", "commit", "-qam", "Two hours")
    git(root, "pull", "-q", tmp_path / "theirs", "main")
    before = digest(anchored)
    assert anchored.show("k").stale
    assert any(warning in anchored.context().text for warning in ("STALE", "DOUBTFUL"))
    assert digest(anchored) == before


def test_a_change_that_was_undone_is_not_held_against_a_fact(root, anchored):
    write(root, {"a.py": CODE.replace("3600", "7200")})
    anchored.scan()
    write(root, {"a.py": CODE})
    assert not anchored.show("k").stale


def test_no_parser_is_loaded_for_a_file_whose_bytes_are_as_they_were_indexed(root, anchored):
    os.utime(root / "a.py", (1, 1))
    script = (
        "import sys; from glia_workers import Memory; Memory.open(sys.argv[1]).context();"
        "print([m for m in ('tree_sitter', 'chardet', 'pydantic') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script, root], text=True) == "[]\n"


def test_a_clone_that_is_not_scanned_parses_only_the_files_that_differ(root, memory, tmp_path):
    repository(root, {"a.py": CODE})
    memory.scan()
    memory.learn("`max_age` is 3600 seconds.", id="k", about="a.py:max_age", pinned=True)
    memory.snapshot()
    shutil.copytree(root, clone := tmp_path / "clone", ignore=shutil.ignore_patterns(".glia"))
    current_files.parse.cache_clear()
    with Memory.open(clone) as fresh:
        assert "3600" in fresh.deliver(Occasion("start")).text
        assert current_files.parse.cache_info().misses == 0
        write(clone, {"a.py": CODE.replace("3600", "7200")})
        assert "DOUBTFUL" in fresh.deliver(Occasion("start")).text


@needs_links
def test_only_what_a_scan_would_read_is_read(root, anchored, tmp_path):
    write(tmp_path, {"outside/a.py": CODE})
    write(root, {"private/b.py": CODE, ".env": "A=1", "new.py": CODE})
    (root / "link").symlink_to(tmp_path / "outside")
    refused = ["private/b.py", ".env", "link/a.py", "../outside/a.py", f"{tmp_path}/outside/a.py"]
    with anchored._stores.index.read() as index:
        files = CurrentFiles(index, root)
        assert [path for path in [*refused, "none.py", "a\0", ""] if files.chunks(path)] == []
        assert [chunk.symbol for chunk in files.chunks("new.py")] == ["max_age"]


def test_past_its_limit_a_read_goes_by_the_index_and_says_so(root, anchored, monkeypatch):
    monkeypatch.setattr(current_files, "_MOST_PARSED_CHARACTERS", 0)
    write(root, {"a.py": CODE.replace("3600", "7200")})
    assert not anchored.show("k").stale
    assert any("a.py may have changed" in note for note in anchored.context().notes)
