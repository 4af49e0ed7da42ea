"""The few lines that tell an agent when to use its memory."""

from pathlib import Path

from glia_workers.client.setup.edits import Block
from glia_workers.core.project.paths import Project

FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
TEXT = """\
## Memory

This project has a memory that all agents share: the `glia_*` tools, or the `glia` command.

- **Recall** before you search files, choose a design or debug: `glia_recall`, or `glia recall "…"`.
  Open the hits that matter with `glia_show`, or `glia show ID`. Given a symbol or a path, it
  lists the callers, the tests and the facts.
- **Learn** what a later session would have to find out again: a decision and its reason, a
  convention, a pitfall, a procedure that worked. One fact at a time, with `glia_learn` or
  `glia learn "…"`. Give `about` (`path:symbol`) if it is true of some code. Leave out secrets, and
  what the code already says.
- **Correct** what you find doubtful or in conflict: confirm it, learn the right fact with
  `replaces` (`--replaces ID`), or give the feedback `outdated`.
- **Snapshot** before a commit, if the project has `brain.ndjson` or `brain-facts/`: run
  `glia snapshot`, and commit what it changed too.
"""


def block(project: Project, preferred: str = FILES[0]) -> Block:
    """Return the protocol block for a client: in AGENTS.md, unless it would not read that file.

    `preferred` is the client's own file of rules, which gets the block in that case.
    """
    own = project.root / preferred
    hiding = (preferred, ".claude/CLAUDE.md", "CLAUDE.local.md") if preferred == "CLAUDE.md" else ()
    is_needed = preferred == "GEMINI.md" or any((project.root / name).is_file() for name in hiding)
    if is_needed and not (own.is_file() and b"@AGENTS.md" in own.read_bytes()):
        return _block_at(project, own)
    return _block_at(project, project.root / FILES[0])


def blocks(project: Project) -> list[Block]:
    """Return a block for every file of the project that may hold one."""
    paths = (project.root / name for name in FILES)
    return [Block(path, TEXT) for path in paths if path.resolve().is_relative_to(project.root)]


def _block_at(project: Project, path: Path) -> Block:
    """Return the block for a file, and raise an error if the file is outside the project."""
    project.relative(path)  # a link in a repository must not lead us to write elsewhere
    return Block(path, TEXT)
