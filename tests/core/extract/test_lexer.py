import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glia_workers.core.extract import fingerprint, lexer

# The tokens that stored fingerprints are made of, as plain patterns, which take quadratic time.
STRING = r"""\"\"\".*?\"\"\"|'''.*?'''|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
REST = r"\n[ \t]*|\w+|\S"
PLAIN = {
    ".py": rf"#[^\n]*|\\\n|({STRING}|{REST})",
    ".sh": rf"(?<!\S)#[^\n]*|\\\n|({STRING}|{REST})",
    ".js": rf"//[^\n]*|/\*.*?\*/|({STRING}|`[^`]*+`|{REST})",
}


@settings(max_examples=500)
@given(st.text("\"'`\\/*#\n a", max_size=30), st.sampled_from(sorted(PLAIN)))
def test_the_lexer_finds_the_tokens_that_stored_fingerprints_are_made_of(text, suffix):
    plain = re.finditer(PLAIN[suffix], text, re.DOTALL)
    expected = [(*found.span(), found[1] is not None) for found in plain]
    assert list(lexer.pieces(lexer.for_suffix(suffix), text)) == expected


@pytest.mark.parametrize("opener", ['\\"', "\\'", "/* "])
def test_openers_that_are_never_closed_are_punctuation(opener):
    assert fingerprint.tokens("a.js", opener * 50_000) == list(opener.strip()) * 50_000


def test_code_that_ends_in_a_line_continuation_has_tokens():
    assert fingerprint.tokens("a.sh", "x = (a)\\") == ["x", "=", "a"]
