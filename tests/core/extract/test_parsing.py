import pytest

from glia_workers.core.extract import code, parsing
from glia_workers.core.extract.extraction import extract
from glia_workers.core.extract.languages import BY_SUFFIX


def symbols(path, text):
    return [chunk.symbol for chunk in extract(path, text).chunks if chunk.symbol]


def test_a_file_of_endless_comments_is_indexed_as_text():
    text = "def first():\n    pass\n" + "# a comment\n" * 10_000 + "def last():\n    pass\n"
    chunks = extract("a.py", text).chunks
    assert {chunk.symbol for chunk in chunks} == {""}
    assert "\n".join(chunk.content for chunk in chunks).split() == text.split()


@pytest.mark.parametrize(
    ("suffix", "repeated"),
    [(".c", "/* "), (".kt", "a,"), (".ts", ">!"), (".php", "a,"), (".java", "a<"), (".go", ">a(")],
)
def test_a_parse_that_would_take_quadratic_work_is_given_up(suffix, repeated):
    start = {".php": "<?php ", ".go": "func f() { x = "}.get(suffix, "")
    grammar, _ = code.load(BY_SUFFIX[suffix])
    assert parsing.parse(grammar, (start + repeated * 20_000).encode()) is None


def test_a_large_file_with_comments_a_table_and_an_error_is_parsed():
    functions = "".join(f"# Größe\ndef f{n}(a):\n    return g(a, 'é')\n" for n in range(3000))
    text = "x = [" + "1," * 20_000 + "]\n" + "# old code\n" * 500 + "y = = 1\n\n" + functions
    assert symbols("a.py", text) == [f"f{n}" for n in range(3000)]


def test_markdown_with_endless_quotes_is_indexed_as_text():
    assert symbols("a.md", "# Title\ntext\n" + "> # a\nb\n\n" * 1000)[0] == "Title"
    assert symbols("a.md", "# Title\ntext\n" + "> # a\nb\n" * 1000) == []


def test_a_heading_of_unclosed_links_keeps_its_words():
    (symbol, *_) = symbols("a.md", "# [Guide](a.md) " + "](" * 200_000 + "\ntext\n")
    assert symbol.startswith("Guide (((")


def test_a_document_of_too_many_lines_is_indexed_as_text():
    assert symbols("a.feature", "Feature: Pay\nScenario: Card\n" + "\n" * 500_000) == []


def test_a_huge_file_is_parsed_though_balancing_its_tree_takes_many_rounds():
    grammar, _ = code.load(BY_SUFFIX[".py"])
    assert parsing.parse(grammar, b"x = f(a, b)\n" * 150_000).child_count == 150_000


def test_no_node_is_lost_while_a_tree_is_balanced():
    grammar, _ = code.load(BY_SUFFIX[".scala"])
    for count in range(4900, 5000, 10):
        names = parsing.parse(grammar, b"import a.{" + b"b," * count + b"c}").child(0).children[-1]
        assert str(names).count("identifier") == count + 1
