import pytest

from glia_workers.core.embedding.chunk_text import chunk_text
from glia_workers.core.model.glyph import Role


@pytest.mark.parametrize(
    ("path", "symbol", "content", "read"),
    [
        (
            "src/shop/order_book.py",
            "OrderBook.drop_stale",
            'def drop_stale(self, max_age):\n    """Forget old bids."""\n'
            "    return [bid for bid in self.bids if bid.age < max_age]",
            "shop order book: order book drop stale. Forget old bids. max age bid",
        ),
        (
            "lib/http.js",
            "readHTTPHeader",
            "/**\n * Parses one line.\n */\nfunction readHTTPHeader (rawLine) {\n"
            "  return get('https://host/' + rawLine) // may throw\n}",
            "lib http: read http header. Parses one line. may throw raw get https host",
        ),
        ("größe.go", "Größe", "func Größe() { 重量(maß) }", "größe: größe. 重量 maß"),
    ],
)
def test_code_is_read_as_its_names_then_its_comments_then_its_other_words(
    path, symbol, content, read
):
    assert chunk_text(path, Role.SOURCE, symbol, content) == read


def test_prose_keeps_its_sentences_and_long_code_is_cut():
    prose = "# Retries\n\nIf it fails, try again. " + "And again. " * 50
    assert chunk_text("a.md", Role.DOCS, "Retries", prose).endswith(" ".join(prose.split()))
    code = f"/* {'talk ' * 100}*/ " + " ".join(f"name{number}" for number in range(10_000))
    words = chunk_text("a.c", Role.SOURCE, "f", code).split()
    assert (len(words), words.count("talk"), words[-1]) == (48, 28, "name17")
