"""What `go.mod`, `Cargo.toml`, `package.json` and `tsconfig.json` say about where modules are.

Each such statement is recorded as an import whose name is `ROOT` and a pattern for module names,
and whose module is the path that the pattern stands for, counted from the manifest's folder.
"""

import json
import re
from contextlib import suppress
from typing import Any

from glia_workers.core.model.symbols import EXTENDS, ROOT, Import, Symbols

_COMMENT_OR_LAST_COMMA = re.compile(
    r'("(?:[^"\\\n]|\\.)*+")|//[^\n]*+|/\*.*?(?:\*/|\Z)|,(?=\s*+[]}])', re.DOTALL
)
_BUILT = re.compile(r"^(?:\./)?(?:dist|build|lib|out)/(?:(?:esm?|cjs|types|src)/)?")
_SUFFIX = re.compile(r"(?:\.d)?\.[cm]?[jt]s$")
_MOST_ROOTS = 2000  # in one manifest
_LONGEST = 200_000  # characters of a manifest that is read


def read(name: str, text: str) -> Symbols:
    """Return the module roots that a file with this name declares. Most files declare none."""
    roots: list[tuple[str, str]] = []
    if name == "go.mod" and (found := re.search(r'(?m)^module[ \t]+"?([^\s"]+)', text)):
        roots = [(found[1], "."), (f"{found[1]}/*", "*")]
    elif name == "Cargo.toml" and (found := re.search(r'(?m)^name *= *"([\w-]+)"', text)):
        roots = [(found[1].replace("-", "_"), "src")]
    elif name.endswith(".json") and len(text) <= _LONGEST and _is_manifest(name, text):
        with suppress(ValueError, TypeError, AttributeError, KeyError, RecursionError):
            data = json.loads(_without_comments(_without_comments(text)))
            roots = _of_package(data) if name == "package.json" else _of_compiler(data)
    usable = [root for root in roots[:_MOST_ROOTS] if "".join(root).isprintable()]
    return Symbols(imports=[Import(ROOT + pattern, path, None, 1) for pattern, path in usable])


def _is_manifest(name: str, text: str) -> bool:
    """Return whether a JSON file is a manifest. One that another extends may have any name."""
    return name.startswith(("package.json", "tsconfig", "jsconfig")) or '"compilerOptions"' in text


def _without_comments(text: str) -> str:
    """Drop comments and last commas. A comma before a comment takes a second pass."""
    return _COMMENT_OR_LAST_COMMA.sub(lambda found: found[1] or "", text)


def _of_package(data: dict[str, Any]) -> list[tuple[str, str]]:
    """A package of the same repository is imported by its name, and built from its sources."""
    private = data.get("imports", {}).items()
    roots = [(pattern, path) for pattern, target in private for path in _sources(target)]
    name, exports = data.get("name"), data.get("exports")
    if not isinstance(name, str):
        return roots
    if not isinstance(exports, dict) or not all(key.startswith(".") for key in exports):
        exports = {".": exports}
    roots += [
        (name + key[1:], path) for key, target in exports.items() for path in _sources(target)
    ]
    entries = _sources([data.get(key) for key in ("source", "module", "main")])
    roots += [(name, path) for path in (*entries, "src", ".", "lib")]
    return roots + [(f"{name}/*", path) for path in ("src/*", "*", "lib/*")]


def _sources(target: object) -> list[str]:
    """Return the paths that an entry point may have, the source before what is built from it."""
    if isinstance(target, str):
        return [_SUFFIX.sub("", _BUILT.sub("src/", target)), target]
    if isinstance(target, dict):  # by condition
        target = list(target.values())
    if not isinstance(target, list):
        return []
    return list(dict.fromkeys(path for each in target for path in _sources(each)))


def _of_compiler(data: dict[str, Any]) -> list[tuple[str, str]]:
    options, extended = data.get("compilerOptions", {}), data.get("extends", [])
    base = options.get("baseUrl", ".")
    aliases = options.get("paths", {}).items()
    roots = [(pattern, f"{base}/{path}") for pattern, paths in aliases for path in paths]
    if "baseUrl" in options:
        roots.append(("*", f"{base}/*"))
    others = [extended] if isinstance(extended, str) else extended
    return roots + [(EXTENDS.removeprefix(ROOT), str(path)) for path in others]
