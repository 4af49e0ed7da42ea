"""Scans, as whole processes: the first, one with nothing to do, and a new worktree's."""

from pathlib import Path

import apsw
import tree_sitter

from benchmarks.speed import corpus
from benchmarks.speed.timing import call, compare, glia, p50, row, seconds
from glia_workers import Memory
from glia_workers.core.extract import code
from glia_workers.core.extract.extraction import extract
from glia_workers.core.extract.languages import BY_SUFFIX
from glia_workers.core.text.decoding import decode


def run(cache: Path, scratch: Path) -> None:
    root = corpus.repository(cache)
    corpus.forget(cache)
    call("git", "worktree", "prune", cwd=root)
    full = seconds(glia, root, "scan")
    with Memory.open(root) as memory:
        stats, skipped = memory.stats(), memory.scan().skipped
    names = call("git", "ls-files", "-z", cwd=root).split("\0")[:-1]
    trees, chunks = _parsing(root, [name for name in names if name not in skipped])
    compare(f"Full scan: {len(names):,} files, {stats.chunks:,} chunks", full, "parsing", chunks)
    compare("The same", full, "tree-sitter alone", trees)
    unchanged = p50([seconds(glia, root, "scan") for _ in range(5)])
    compare("Scan with nothing changed", unchanged, "the full scan", full)
    call("git", "worktree", "add", "-q", "--detach", scratch / "worktree", cwd=root)
    first = seconds(glia, scratch / "worktree", "scan")
    compare("First scan of a new worktree", first, "the full scan", full)
    call("git", "worktree", "remove", "--force", scratch / "worktree", cwd=root)
    each = (root / ".glia" / "index.db").stat().st_size / stats.chunks
    row("Store size for a glyph", f"{each / 1000:.1f} KB")
    _beside_the_peer(cache, scratch)


def _parsing(root: Path, names: list[str]) -> tuple[float, float]:
    """One process's time to build the syntax trees, and to turn the texts into chunks."""
    trees = chunks = 0.0
    for name in names:
        text = decode((root / name).read_bytes())
        if language := BY_SUFFIX.get(Path(name).suffix):
            trees += seconds(tree_sitter.Parser(code.load(language)[0]).parse, text.encode())
        chunks += seconds(extract, name, text)
    return trees, chunks


def _beside_the_peer(cache: Path, scratch: Path) -> None:
    """On the same sample. Each counts its own glyphs. GLIA's store is left for the writers."""
    ours, theirs = corpus.sample(cache, scratch / "sample"), scratch / "peer"
    took = seconds(glia, ours, "scan"), corpus.scanned_by_peer(cache, theirs)
    stores = ours / ".glia" / "index.db", theirs / ".glia" / "memory.db"
    counts = [apsw.Connection(str(s)).execute("SELECT count(*) FROM glyphs").get for s in stores]
    compare("Scan of a sample", took[0], "GLIA", took[1])
    rates = [count / time for count, time in zip(counts, took, strict=True)]
    row("Its glyphs a second", f"{rates[0]:,.0f}", f"GLIA {rates[1]:,.0f}", rates[0] / rates[1])
    sizes = [s.stat().st_size / count / 1000 for s, count in zip(stores, counts, strict=True)]
    row(
        "Its size for a glyph", f"{sizes[0]:.1f} KB", f"GLIA {sizes[1]:.1f} KB", sizes[0] / sizes[1]
    )
