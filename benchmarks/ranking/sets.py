"""The two public sets, read in place, and the packages that the code queries are about."""

import json
import random
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}
Fact = dict[str, str]


class Question(NamedTuple):
    text: str
    relevant: frozenset[str]  # fact ids, or paths
    group: str  # its category, or its package


class Conversation(NamedTuple):
    facts: list[Fact]
    questions: list[Question]


def conversations(data: Path) -> list[Conversation]:
    """One episodic fact a turn, and the questions of categories 1 to 4 that have evidence."""
    found = []
    for sample in json.loads(next(data.glob("locomo*.json")).read_text()):
        talk = sample["conversation"]
        facts = [
            _fact(turn, key, talk[f"{key}_date_time"])
            for key, turns in talk.items()
            if re.fullmatch(r"session_\d+", key)
            for turn in turns
        ]
        ids = {fact["id"] for fact in facts}
        questions = [
            Question(asked["question"], frozenset(evidence), CATEGORIES[asked["category"]])
            for asked in sample["qa"]
            if asked["category"] in CATEGORIES
            and (evidence := ids.intersection(re.findall(r"D\d+:\d+", str(asked["evidence"]))))
        ]
        found.append(Conversation(facts, questions))
    return found


def distractors(others: Sequence[Conversation], own: Conversation, count: int) -> list[Fact]:
    """Turns on the same everyday topics and dates, by other people.

    Each joins the start of one turn from the other conversations to the end of another.
    """
    chance = random.Random(count)
    turns = [fact["content"].split()[1:] for other in others for fact in other.facts]
    first, last = (datetime.fromisoformat(own.facts[end]["at"]) for end in (0, -1))
    facts = []
    for number in range(count):
        session, (start, end) = number // 20, chance.sample(turns, 2)
        author = f"Guest{session % 50 * 2 + number % 2}"
        words = start[: len(start) // 2] + end[len(end) // 2 :]
        at = first + timedelta(days=random.Random(session).randint(0, (last - first).days))
        labels = {"author": author, "session": f"other_{session}", "at": at.isoformat()}
        content = f"{author}: {' '.join(words)}"
        facts.append({"id": f"X{number}", "content": content, "layer": "episodic", **labels})
    return facts


def code_questions(data: Path) -> dict[tuple[str, str], list[Question]]:
    """By registry and package."""
    found: dict[tuple[str, str], list[Question]] = {}
    for line in next(data.glob("code-queries*.ndjson")).read_text().splitlines():
        row = json.loads(line)
        question = Question(row["query"], frozenset(row["files"]), _name(row["package"]))
        found.setdefault((row["registry"], row["package"]), []).append(question)
    return found


def unpacked(registry: str, package: str, cache: Path) -> Path:
    """A released package's files, downloaded once with pip or npm."""
    folder = cache / re.sub(r"\W+", "-", package)
    if not (folder / "package").exists():
        folder.mkdir(parents=True, exist_ok=True)
        if registry == "npm":
            subprocess.run(
                ["npm", "pack", "-s", package], cwd=folder, check=True, stdout=sys.stderr
            )
            with tarfile.open(next(folder.glob("*.tgz"))) as tarball:
                tarball.extractall(folder, filter="data")
        else:
            download = ["download", "-q", "--no-deps", "--only-binary", ":all:", package]
            subprocess.run([sys.executable, "-m", "pip", *download], cwd=folder, check=True)
            with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
                wheel.extractall(folder / "package")
    shutil.rmtree(folder / "package" / ".glia", ignore_errors=True)  # an earlier run's index
    return folder / "package"


def _name(package: str) -> str:
    return re.split(r"==|(?<=.)@", package)[0]


def _fact(turn: dict[str, str], session: str, when: str) -> Fact:
    caption = f" [shares {turn['blip_caption']}]" if turn.get("blip_caption") else ""
    return {
        "id": turn["dia_id"],
        "content": f"{turn['speaker']}: {turn['text']}{caption}",
        "layer": "episodic",
        "author": turn["speaker"],
        "session": session,
        "at": datetime.strptime(when, "%I:%M %p on %d %B, %Y").isoformat(),
    }


def mistyped(questions: Sequence[Question]) -> list[Question]:
    """The same questions, with one slip in the longest word of each."""
    chance, changed = random.Random(0), []
    for question in questions:
        word = max(re.findall("[A-Za-z]+", question.text), key=len)
        at, letter = chance.randrange(len(word) - 1), chance.choice("etaoinshr")
        head, one, two, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
        slip = chance.choice([two + one, two, letter + two, one + letter + two])
        changed.append(question._replace(text=question.text.replace(word, head + slip + tail)))
    return changed


def lookups(root: Path, group: str) -> tuple[list[Question], list[Question]]:
    """Queries that are just a name defined once, and queries that are just a file's path."""
    chance, places = random.Random(0), {}
    files = sorted(
        p.relative_to(root).as_posix() for p in root.rglob("*") if p.suffix in (".py", ".js")
    )
    files = [name for name in files if (root / name).read_text(errors="replace").strip()]
    for name in files:
        text = (root / name).read_text(errors="replace")
        for defined in re.findall(r"^ *(?:def|class|function) (\w+)", text, re.MULTILINE):
            places.setdefault(defined, []).append(name)
    once = sorted(defined for defined, where in places.items() if len(where) == 1)
    return (
        [Question(name, frozenset(places[name]), group) for name in chance.sample(once, 50)],
        [Question(name, frozenset([name]), group) for name in chance.sample(files, 50)],
    )


def labelled(path: Path, group: str) -> list[Question]:
    """One of the project's own model-labelled sets."""
    rows = map(json.loads, path.read_text().splitlines())
    return [
        Question(row["query"], frozenset(row.get("files") or [row["id"]]), group) for row in rows
    ]
