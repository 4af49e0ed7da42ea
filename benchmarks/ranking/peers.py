"""What we are compared with. Each takes texts by key, and gives a function from query to keys."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import apsw
import numpy as np

from glia_workers.core.hdm import encoding, tokens

Texts = Sequence[tuple[str, str]]  # a key may have several texts
Ranker = Callable[[str, int], list[str]]

_CHUNK_CHARACTERS = 700


def chunks(root: Path) -> Texts:
    """Every UTF-8 file in pieces of one size, each with its path."""
    found = []
    for path in sorted(root.rglob("*")):
        name = path.relative_to(root).as_posix()
        if path.is_file() and not name.startswith(".glia/"):
            try:
                text = path.read_text("utf-8")
            except UnicodeDecodeError:
                continue
            starts = range(0, len(text), _CHUNK_CHARACTERS)
            found += [(name, f"{name} {text[at : at + _CHUNK_CHARACTERS]}") for at in starts]
    return found


def fts5(texts: Texts) -> Ranker:
    """The porter tokeniser, with the query's words ORed."""
    database = apsw.Connection(":memory:")
    database.execute("CREATE VIRTUAL TABLE t USING fts5(key UNINDEXED, text, tokenize=porter)")
    with database:
        database.executemany("INSERT INTO t VALUES (?, ?)", texts)

    def rank(query: str, limit: int) -> list[str]:
        match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
        found = database.execute("SELECT key FROM t(?) ORDER BY rank LIMIT ?", (match, limit))
        return [key for (key,) in found]

    return rank


def bm25s(texts: Texts) -> Ranker:
    """Its defaults, with English stop words and the Snowball stemmer."""
    import bm25s
    import Stemmer

    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize([text for _, text in texts], **options), show_progress=False)

    def rank(query: str, limit: int) -> list[str]:
        words = bm25s.tokenize(query, return_ids=False, **options)
        rows, scores = index.retrieve(words, k=limit, show_progress=False)
        return [texts[row][0] for row, score in zip(rows[0], scores[0], strict=True) if score > 0]

    return rank


def resonance(texts: Texts) -> Ranker:
    """Our vectors and nothing else: a full scan, with the query weighted by rarity."""
    holders: Counter[str] = Counter()
    vectors = np.empty((len(texts), encoding.DIMENSION), np.float32)
    for vector, (_, text) in zip(vectors, texts, strict=True):
        counts = Counter(tokens.terms(text))
        holders.update(counts.keys())
        vector[:] = encoding.encode(counts)
        vector /= max(np.linalg.norm(vector), 1)

    def rank(query: str, limit: int) -> list[str]:
        terms = [t for t in tokens.terms(query) if holders[t] and t not in tokens.STOP_TERMS]
        scores = vectors @ encoding.superpose({t: np.log1p(len(texts) / holders[t]) for t in terms})
        best = np.argpartition(-scores, limit)[:limit]
        return [texts[row][0] for row in best[np.argsort(-scores[best])]]

    return rank


PEERS = {"FTS5": fts5, "bm25s": bm25s, "resonance alone": resonance}
