"""The routes that search and open code and the past, without a browser."""

from contextlib import suppress

import pytest

from glia_workers import InputError
from glia_workers.client.dashboard.browser import Browser
from glia_workers.client.dashboard.views import Views
from tests import transcripts
from tests.support import git, repository, write

AWKWARD = ["", " ", "/", "//", "..", "/../..", "\0", "/\0", "../\0", "~x", "C:\\a", "[", "\n"]
AWKWARD += ["a.py:", "a.py:0", "a.py:999", "a.py#", "a.py:\0", "#", ":", "conv-#0", "x/" * 3000]
AWKWARD += ["/" + "x" * 5000, "../" + "x" * 5000, "." + "x" * 5000, "{a,b}" * 40]


@pytest.fixture
def views(root):
    with Browser.open(root) as memory:
        yield Views(memory, memory)


def text_of(opened):
    return ["".join(piece for piece, _ in line) for line in opened["painted"]]


def test_bad_input_is_answered_or_refused_as_such(views, root, memory, tmp_path):
    repository(root, {"a.py": "def f():\n    return 1\n"})
    transcripts.claude_code(tmp_path / "user", "s1", root, transcripts.TALK)
    memory.keep_conversations("claude-code")
    memory.scan()
    head = git(root, "rev-parse", "HEAD").strip()
    asks = [views.code, views.code_history, views.chunk, views.map]
    asks += [views.commit, views.conversation]
    asks += [lambda text: views.search("f", path=text), lambda text: views.commit_file(head, text)]
    for text in AWKWARD:
        for ask in asks:
            with suppress(InputError):  # any other error would be HTTP 500
                ask(text)
    with pytest.raises(InputError, match=r"no file or definition 'gone\.py'"):
        views.code("gone.py#@0a1b2c3d")
    assert len(views.conversation("s1#999")["turns"]) == 3


def test_code_is_shown_as_it_was_indexed_and_long_code_in_pages(views, root, memory):
    short = 'function f() {\n  return {\n    password: "hunter2hunter2",\n  };\n}\n'
    write(root, {"lib/a.js": short, "lib/long.txt": "".join(f"w{n}\n" for n in range(2500))})
    memory.scan()
    whole = text_of(views.code("lib/a.js"))
    assert (len(whole), "hunter2" in whole[2]) == (5, False)
    write(root, {"lib/a.js": f"// Not scanned yet.\n{short}"})
    behind = views.code("lib/a.js:f")
    assert (text_of(behind), "may have changed" in behind["notes"][0]) == (whole, True)
    assert "g is not there" in views.code("lib/a.js:g")["notes"][0]
    assert text_of(views.code("lib/long.txt", line=2400))[399] == "w2399"
    for name in ("lib/", "lib/*.{js,txt}"):
        choices = views.code(name)["choices"]
        assert [each["source"] for each in choices] == ["lib/a.js", "lib/long.txt"]


def test_the_path_filter_takes_any_part_of_a_path(views, root, memory):
    write(root, dict.fromkeys(["src/utils/jwt.js", "src/other.js"], "function digest() {}\n"))
    memory.scan()
    for path in ("jwt.js", "utils/jwt", "/src/utils", f"{root}/src/utils"):
        hits = views.search("digest", path=path)["hits"]
        assert [hit["source"] for hit in hits] == ["src/utils/jwt.js"], path


def test_a_section_opens_whole_without_its_namesake(views, root, memory):
    paragraphs = "\n\n".join(["word " * 100] * 10)
    write(root, {"log.md": f"# Fixed\n{paragraphs}\n# Added\nOne.\n# Fixed\nTwo.\n"})
    memory.scan()
    assert views.code("log.md#Fixed~2")["lines"] == [1, 20]
    assert text_of(views.code("log.md:Fixed", line=24)) == ["# Fixed", "Two."]


def test_a_search_says_when_it_goes_no_deeper_and_a_listing_goes_on(views, memory):
    memory.import_facts({"content": f"Walrus {n}."} for n in range(105))
    last = views.search("walrus", offset=90)
    assert (last["more"], "only the best 100" in last["notes"][-1]) == (False, True)
    assert len(views.search("*", offset=100)["hits"]) == 5
    assert views.search("*")["notes"] == []  # and not that these are 11 of them
