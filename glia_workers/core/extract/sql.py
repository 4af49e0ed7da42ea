"""What an SQL file creates, and the tables and routines that it uses.

This goes by keywords. No grammar reads the procedures of every dialect, and one that stumbles on a
statement loses the rest of the file.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from glia_workers.core.extract.chunks import Span
from glia_workers.core.extract.code import Mention, Outline
from glia_workers.core.model.symbols import Definition, Kind, Symbols, Use

_FLAGS = re.IGNORECASE | re.MULTILINE | re.VERBOSE
# Comments, strings, and the rows of a dump. A routine's body in dollar quotes is code.
_NO_CODE = re.compile(
    r"""--.* | ^\#.* | /\*(?s:.*?)(?:\*/|\Z) | '\\'(?![\w']) | '(?:[^'\\]++|\\(?s:.))*+'?
    | (?<=stdin;\n)(?s:.*?)(?:^\\\.$|\Z)""",
    _FLAGS,
)
_PART = r"""(?:[\w$]++|"[^"\n]{1,128}"|`[^`\n]{1,128}`|\[[^\]\n]{1,128}\])"""
_NAME = rf"{_PART}(?:\.{_PART}){{0,3}}"
_ROUTINES = ("function", "procedure", "proc", "trigger", "package", "event")
_OTHERS = ("table", "view", "index", "type", "domain", "sequence", "policy", "rule")
_MODIFIER = r"""or|replace|alter|temp|temporary|global|local|unlogged|foreign|external|virtual
    |materialized|recursive|unique|clustered|nonclustered|fulltext|spatial|constraint|force|secure
    |transient|editionable|noneditionable|sql|security|invoker|(?:definer|algorithm)(?:\s*=\s*\S+)?"""
_BATCH_END = r"^[ \t]*+(?:go|/)[ \t]*+$ | (?://|\$\$|;;)[ \t]*+$"  # SQL Server, Oracle and MySQL
_TOKEN = re.compile(
    rf"""\b(?P<create>create\s++(?:(?:{_MODIFIER})\s++){{0,8}}
        (?P<kind>{"|".join(_ROUTINES + _OTHERS)})\s++
        (?:(?:body|concurrently|if\s+not\s+exists)\s++){{0,2}}(?!on\b)(?P<name>{_NAME}))
    | \b(?P<body>(?:as|do)\s++(?P<quote>\$\w*+\$)(?s:.*?)(?:(?P=quote)|\Z))
    | (?P<batch>{_BATCH_END}) | (?P<semicolon>;)
    | \b(?P<open>begin\b(?!\s*+(?:;|tran))|case\b)
    | \b(?P<close>end\b(?!\s++(?:if|loop|while|repeat)\b)(?:\s++case\b)?)""",
    _FLAGS,
)
_USED = re.compile(
    rf"""\b(?:from|join|into|update|references|call|exec|execute(?:\s++(?:function|procedure))?
        |alter\s++table)\s++(?:only\s++)?({_NAME}) | (?<![\w$])([\w$]++)\(""",
    _FLAGS,
)
_NO_NAMES = re.compile(r"\d.*|values|in|key|on|or|set|cascade|restrict|n?(var)?char", re.IGNORECASE)
_QUOTES = re.compile(r"""["`\[\]]""")
_NOT_A_LINE_END = re.compile(r"[^\n]")


def outline(text: str, lines: list[str]) -> Outline:
    """Return the outline of an SQL file."""
    code = _NO_CODE.sub(lambda found: _NOT_A_LINE_END.sub(" ", found[0]), text)
    starts = list(accumulate(len(line) + 1 for line in lines))
    code_lines = code.split("\n")
    found, declared = Outline([], [], Symbols()), set()
    for head, end in _statements(code):
        first = bisect_right(starts, head.start())
        last = bisect_right(starts, head.start() + len(code[head.start() : end].rstrip()) - 1)
        symbol, line = _QUOTES.sub("", head["name"]), bisect_right(starts, head.start("name"))
        kind = Kind.FUNCTION if head["kind"].lower() in _ROUTINES else Kind.TYPE
        definition = Definition(symbol, kind, line + 1, first + 1, last + 1)
        definition.signature = " ".join(head[0].split())
        found.symbols.definitions.append(definition)
        declared.add(head.end())
        floor = found.spans[-1].last if found.spans else -1
        if first > floor:  # chunks are whole lines, so otherwise it stays with its neighbour
            while first - 1 > floor and lines[first - 1] and not code_lines[first - 1].strip():
                first -= 1  # a comment
            found.spans.append(Span(symbol, first, last))
    for use in _USED.finditer(code):
        end, name = use.end(1 if use[1] else 2), _QUOTES.sub("", use[1] or use[2]).split(".")[-1]
        if end not in declared and not _NO_NAMES.fullmatch(name):
            line = bisect_right(starts, end - 1)
            found.mentions.append(Mention(line, "calls", name))
            sites = found.symbols.references.setdefault((name, Use.CALL), {})
            sites.setdefault(name, []).append(line + 1)
    return found


def _statements(code: str) -> Iterator[tuple[re.Match[str], int]]:
    """Yield the head of each `CREATE` statement, and the position at which the statement ends.

    A routine has semicolons of its own. It ends with its batch in a file that has batches, and
    otherwise at a semicolon outside `BEGIN … END`.
    """
    has_batches = any(token.lastgroup == "batch" for token in _TOKEN.finditer(code))
    head, depth = None, 0
    for token in _TOKEN.finditer(code):
        kind = token.lastgroup
        in_routine = head and head["kind"].lower() in _ROUTINES and (has_batches or depth > 0)
        if kind == "create" and (not in_routine or token["kind"].lower() in _ROUTINES):
            if head:
                yield head, token.start()
            head, depth = token, 0
        elif head and (kind == "batch" or (kind == "semicolon" and not in_routine)):
            yield head, token.end()
            head = None
        else:
            depth += (kind == "open") - (kind == "close")
    if head:
        yield head, len(code)
