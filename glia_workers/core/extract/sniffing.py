"""Telling a file's language from its text, where its suffix does not say or could mean several."""

import re
from pathlib import PurePosixPath

from glia_workers.core.extract import lexer

_INTERPRETERS = {
    name: suffix
    for suffix, names in {
        ".py": "python pypy uv pipx",
        ".js": "node nodejs zx",
        ".ts": "bun deno ts-node tsx",
        ".rb": "ruby jruby",
        ".php": "php",
        ".sh": "sh ash bash bats dash ksh zsh",
        ".lua": "lua luajit",
        ".exs": "elixir",
        ".scala": "scala scala-cli amm",
        ".dart": "dart",
        ".kts": "kotlin",
        ".swift": "swift",
        ".rs": "rust-script",
    }.items()
    for name in names.split()
}
_SHEBANG = re.compile(r"#!([^\n]{0,200})")
_PHP = re.compile(r"\s*<\?php\b", re.IGNORECASE)
_OBJECTIVE_C_TYPE = re.compile(r"\n@(?:interface|implementation|protocol) ")
# The suffixes that other languages use too, such as MATLAB and SuperCollider, with a sign of ours.
_SHARED = {
    ".m": re.compile(r"^(?:#import|#include|@import|@interface|@implementation)\b", re.MULTILINE),
    ".sc": re.compile(r"^(?:import|object|def|val|class|case class|trait|@main) ", re.MULTILINE),
}


def suffix_of(path: str, text: str) -> str:
    """Return the suffix that stands for a file's language, which for most files is their own."""
    suffix = PurePosixPath(path).suffix.lower()
    if suffix in _SHARED:
        return suffix if _SHARED[suffix].search(text) else ""
    if suffix == ".h" and _OBJECTIVE_C_TYPE.search(f"\n{text}"):
        return ".m"
    if lexer.for_suffix(suffix):
        return suffix
    if shebang := _SHEBANG.match(text):
        # The interpreter may come after `env` and its options, and have a version: `python3.12`.
        programs = (word.rpartition("/")[2] for word in shebang[1].split())
        return next(filter(None, map(suffix_of_program, programs)), suffix)
    return ".php" if _PHP.match(text) else suffix


def suffix_of_program(name: str) -> str:
    """Return the suffix of the scripts that an interpreter runs, or "" if it is unknown."""
    return _INTERPRETERS.get(name.rstrip("0123456789."), "")
