"""What `go.mod`, `package.json` and `tsconfig.json` say about where modules are.

Each such statement is recorded as an import whose name is `ROOT` and a pattern for module names,
and whose module is the path that the pattern stands for, counted from the manifest's folder.
"""

import json
import re
from contextlib import suppress
from typing import Any

from glia_workers.core.model.symbols import ROOT, Import, Symbols

_COMMENT_OR_LAST_COMMA = re.compile(
    r'("(?:[^"\\\n]|\\.)*+")|//[^\n]*+|/\*.*?(?:\*/|\Z)|,(?=\s*+[]}])', re.DOTALL
)
_LONGEST = 200_000  # characters of a manifest that is read


def read(name: str, text: str) -> Symbols:
    """Return the module roots that a file with this name declares. Most files declare none."""
    roots: list[tuple[str, str]] = []
    if name == "go.mod" and (found := re.search(r'(?m)^module[ \t]+"?([^\s"]+)', text)):
        roots = [(found[1], "."), (f"{found[1]}/*", "*")]
    elif re.fullmatch(r"package\.json|[jt]sconfig.*\.json", name) and len(text) <= _LONGEST:
        with suppress(ValueError, TypeError, AttributeError, KeyError, RecursionError):
            data = json.loads(_without_comments(_without_comments(text)))
            roots = _of_package(data) if name == "package.json" else _of_compiler(data)
    return Symbols(
        imports=[Import(ROOT + str(pattern), str(path), None, 1) for pattern, path in roots]
    )


def _without_comments(text: str) -> str:
    """Drop comments and last commas. A comma before a comment takes a second pass."""
    return _COMMENT_OR_LAST_COMMA.sub(lambda found: found[1] or "", text)


def _of_package(data: dict[str, Any]) -> list[tuple[str, str]]:
    """A package of the same repository is imported by its name, and built from its sources."""
    name = data["name"]
    entries = [data[key] for key in ("source", "main") if isinstance(data.get(key), str)]
    whole = [(name, path) for path in ("src", *entries, ".", "lib")]
    return whole + [(f"{name}/*", path) for path in ("src/*", "*", "lib/*")]


def _of_compiler(data: dict[str, Any]) -> list[tuple[str, str]]:
    options = data["compilerOptions"]
    base = options.get("baseUrl", ".")
    aliases = options.get("paths", {}).items()
    roots = [(pattern, f"{base}/{path}") for pattern, paths in aliases for path in paths]
    return [*roots, ("*", f"{base}/*")] if "baseUrl" in options else roots
