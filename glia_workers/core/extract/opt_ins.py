"""The lines of `.gliaignore` that bring in what git ignores, such as `!clones/`.

Only a line that ends in a plain name does so. `!*.py` and `!*/` merely undo that file's own lines,
or a list of what to keep would bring in every build folder.
"""

import glob
import re
from fnmatch import fnmatchcase
from typing import NamedTuple

_CONTENTS = re.compile(r"(/\*\*?)?/?$")  # `!clones/*` and `!clones/**` mean the folder too
_ESCAPED = re.compile(r"\\(.)")


class OptIn(NamedTuple):
    """One such line. Paths are from the folder of its file."""

    parts: list[str]  # a pattern for each part of the path
    at_any_depth: bool

    @classmethod
    def parse(cls, line: str) -> "OptIn | None":
        """Return what a line opts in, or None if it is another kind of line."""
        if not line.startswith("!"):
            return None
        pattern = line[1:].rstrip()
        path = _CONTENTS.sub("", pattern, count=1)
        parts = path.removeprefix("**/").lstrip("/").split("/")
        if not parts[-1] or re.search(r"[*?\[]", _ESCAPED.sub("", parts[-1])):
            return None
        parts = [_ESCAPED.sub(lambda found: glob.escape(found[1]), part) for part in parts]
        return cls(parts, path.startswith("**/") or "/" not in pattern.rstrip("/"))

    def names(self, path: str) -> bool:
        """Return whether the line names this very file or folder."""
        parts = path.split("/")
        if self.at_any_depth:
            parts = parts[-len(self.parts) :]
        return len(parts) == len(self.parts) and all(map(fnmatchcase, parts, self.parts))

    def is_below(self, folder: str) -> bool:
        """Return whether the line spells out a path through this folder."""
        parts = folder.split("/")
        return len(parts) < len(self.parts) and all(map(fnmatchcase, parts, self.parts))


def line_for(shown: str) -> str:
    """Return the line that opts in a file, or a folder given with its slash."""
    return "!/" + re.sub(r"[\\*?\[]", r"\\\g<0>", shown)
