"""What is measured on: released wheels in one repository, and generated text."""

import random
import re
import shutil
import sys
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from benchmarks.ranking import sets
from benchmarks.speed.timing import call, glia, seconds

WHEELS = ("django==3.0", "sphinx==3.1.0", "twisted==24.3.0", "networkx==3.3", "botocore==1.34.100")
WHEELS += ("jedi==0.19.1", "faker==25.0.0", "tzdata==2024.1")
PEER = "glia-memory==0.4.1"
_SUMMARY = re.compile(r'"""\s*([A-Z][^\n"]{20,100})\n')
_SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
_WORDS = [a + b + c for a in _SYLLABLES for b in _SYLLABLES for c in _SYLLABLES]
random.Random(0).shuffle(_WORDS)
_ZIPF = list(accumulate(1 / rank for rank in range(10, len(_WORDS) + 10)))


def repository(cache: Path) -> Path:
    root = cache / "wheels"
    if not (root / ".git").exists():
        for wheel in WHEELS:
            source, name = sets.unpacked("pypi", wheel, cache / "downloads"), wheel.split("=")[0]
            shutil.copytree(source, root / name, dirs_exist_ok=True)
        commit_all(root)
    return root


def commit_all(root: Path) -> None:
    call("git", "init", "-q", cwd=root)
    call("git", "add", ".", cwd=root)
    author = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com")
    call("git", *author, "-c", "gc.auto=0", "commit", "--allow-empty", "-qm", "Start", cwd=root)


def indexed(cache: Path) -> Path:
    glia(root := repository(cache), "scan")
    return root


def forget(cache: Path) -> None:
    shutil.rmtree(cache / "wheels" / ".glia", ignore_errors=True)


def forget_index(cache: Path) -> None:
    for file in cache.glob("wheels/.glia/index.db*"):
        file.unlink()


def peer(cache: Path) -> Path:
    """The folder of GLIA's programs. Its command has our name, so it has its own environment."""
    programs = cache / "peer" / "bin"
    if not (programs / "glia").exists():
        call(sys.executable, "-m", "venv", programs.parent)
        call(programs / "pip", "install", "-q", PEER)
    return programs


def sample(cache: Path, to: Path) -> Path:
    """Some 5,000 glyphs' worth, since GLIA would take half an hour over the whole."""
    for name in ("conch", "protocols"):
        shutil.copytree(repository(cache) / "twisted" / "twisted" / name, to / name)
    return to


def scanned_by_peer(cache: Path, root: Path) -> float:
    """Have GLIA index a sample there, and return how long its scan took."""
    command = peer(cache) / "glia"
    call(command, "init", cwd=sample(cache, root))
    return seconds(call, command, "scan", cwd=root)


def queries(root: Path, count: int) -> tuple[list[str], list[str]]:
    """The first lines of docstrings, and three of the longer words of as many others."""
    chance = random.Random(0)
    texts = (path.read_text(errors="replace") for path in sorted(root.rglob("*.py")))
    lines = sorted({line for text in texts for line in _SUMMARY.findall(text)})
    chance.shuffle(lines)
    words = (re.findall(r"[A-Za-z]{4,}", line) for line in lines[count:])
    keywords = [" ".join(chance.sample(found, 3)) for found in words if len(found) >= 3]
    return lines[:count], keywords[:count]


def sentence(chance: random.Random, words: int = 12) -> str:
    """Made-up words, as unevenly frequent as those of a language."""
    return " ".join(chance.choices(_WORDS, cum_weights=_ZIPF, k=words))


def facts(count: int) -> Iterator[dict[str, str]]:
    chance = random.Random(count)
    return ({"id": f"fact-{n}", "content": sentence(chance)} for n in range(count))


def module(chance: random.Random, functions: int) -> str:
    return "\n".join(
        'def {}_{}({}):\n    """{}"""\n    return {}({})\n'.format(
            *sentence(chance, 3).split(), sentence(chance), *sentence(chance, 2).split()
        )
        for _ in range(functions)
    )
