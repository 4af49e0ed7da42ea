"""Finding the secret that a name is given, in code, configuration, commands and prose."""

import re
from collections.abc import Iterator

from glia_workers.core.text.credentials.literals import Bare, quoted_at, secret_at
from glia_workers.core.text.credentials.names import Name
from glia_workers.core.text.credentials.values import Span, Suspicion, is_mixed, is_secret

_QUOTE = r"""(?:\\{0,7}+["'`]|&quot;)"""
_GAP = r"(?:\s|\\n){0,80}+"
_TYPE = r"""(?:\[\w{0,20}\]|[?!]?:[ ]?[&\w][\w.\[\]<>|?' ]{0,40}?(?=[ ]?=)
    |[ ](?:As[ ])?(?i:string|text|\[\]byte|n?varchar\d?\(\d+\)))"""
# What can stand between a name and its value. The group that matches names the syntax.
_LINK = re.compile(
    rf"""(?P<pair>{_QUOTE}?(?:</\w+>)?[,;]?{_GAP}(?:-[ ])?
        (?:"?[tT]ype"?[:=][ ]?"?\w{{1,20}}+"?,?{_GAP})?
        (?:{_QUOTE}?(?:Parameter|Secret)?[vV]alue{_QUOTE}?[ ]{{0,20}}[:=]>?[ ]*+
          |<(?:value|string|td|dd)>|--(?:value|body|secret-string)[ =]))
    |(?P<block>{_QUOTE}[ ]\{{[^{{}}]{{0,200}}?\b(?:default|value)[ ]*+=[ ]*+)
    |(?P<element>{_QUOTE}?(?:[ ][\w:-]{{1,30}}="[^"<>\n]{{0,80}}"){{0,4}}>
        {_GAP}(?:<!\[CDATA\[)?)
    |(?P<comparison>{_QUOTE}?[\])]?[ ]?[=!]==?[ ]?(?={_QUOTE}))
    |(?P<assignment>{_QUOTE}?(?:[\]}}]|\[\w{{1,20}}\])?(?:\*\*?|__?|</\w+>)?
        (?:[ ]\([\w ]{{1,30}}\))?
        (?:{_TYPE}[ ]?=(?!=)|[ \t]{{0,60}}+(?:=>|[:?+]=|\|\|=|:-|[:=：→]|%3[Dd]|<-|(?<=[ ])->))
        (?!(?<=:):|=)(?:(?:\*\*?|__?|</\w+>)(?=[ ]))?[ \t]*+)
    |(?P<argument>{_QUOTE}[ ]?,{_GAP}(?:default[=:][ ]?)?|\({_GAP}|,[ ](?={_QUOTE}))
    |(?P<aside>,[ ]|[ ]\()
    |(?P<fallback>{_QUOTE}?[\])]?[ ](?:\|\||\?\?|\?:|or)[ ])
    |(?P<cell>{_QUOTE}?(?:\*\*)?[ ]{{0,60}}+\|[ ]++)
    |(?P<prose>{_QUOTE}?(?:\*\*)?
        (?:[ ](?:for|FOR|of|on|to|in|at|we|I|you|that)(?:[ ][\w.@'`/-]{{1,40}}+(?<!\.)){{1,9}}?)?
        (?:(?:[ ](?:is|was|are|to|as|be|ist|lautet|[-–—]|has[ ]been|will|should|must|now|still|just
            |currently|set|reset|changed|rotated|updated)\b|[ ][-–—=]){{1,4}}:?|:)[ ]++)
    |(?P<space>(?:'s|{_QUOTE})?[ \t]++)""",
    re.VERBOSE,
)
# Most names are followed by a short word or a variable, which this rules out quickly.
_PLAIN = re.compile(r"""["'$]?(?:[A-Z]?[a-z]{1,11}+(?:[._]++|->)?){1,4}+(?:["']?[\s,;:)\]]\W|\s)""")
_AFTER_VALUE = (" as the ", " as ", " is the ", " is my ", "name: ", 'name": "')
_VALUE_FIRST = re.compile(
    r"(?:value\"?: (\S+)\s+\"?name\"?: \"?|(?<!\S)(\S+) (?:as|is)(?: the| my)? )$"
)
_NEXT_LINE = re.compile(r"(?:[|>][-+]?|[(\[\\])?[ \t]*+\r?\n\s*+(?:```\w*+\s++|-[ ])?")
_WRAPPER = re.compile(r"(?:new )?(?:[\w.:\[\]]{1,40}[( ]|[\[({]){1,2}(?=[br]?[\"'])")
_NEXT_ITEM = re.compile(rf"{_QUOTE}{_GAP}[,+.]?{_GAP}(?={_QUOTE})")
_FIELD_NAME = re.compile(r"""["'][a-z_]+[1-3]["']""")
_REST_OF_LINE = re.compile(r"[^\n\r]{1,120}?(?=[ \t]+#|[ \t]*\r?(?:\n|\Z))")
_WORDS_OF_PROSE = re.compile(
    r"\b(?:the|an?|is|are|was|be|of|to|for|in|on|or|and|if|as|by|it|at|from|with|this|that|see"
    r"|new|await|use[sd]?|set|any|same|ask|via|per|\w{4,}ed)\b|[,;=|(){}\[\]<>\"'`/]"
)
_SETS = re.compile(r"(?i)set|chang|updat|rotat|switch|made|make")
_FUNCTION_WORDS = re.compile(r"\b(?:the|an?|of|to|for|in|on|or|and|by|at|as|per|not|only)\b")
# Directives whose value follows a space: Dockerfile, netrc, Redis, C and SQL.
_DIRECTIVE = re.compile(r"(?:\bENV|\bARG|\bsetx?|\bsetenv|#define|\blogin \S+) +$")


def find(text: str, names: list[Name]) -> Iterator[Span]:
    """Yield the secrets that are given to the names, which are in order."""
    done = 0
    for name in names:
        if name.end <= done:
            continue
        if text.endswith(_AFTER_VALUE, 0, name.start):
            yield from _one(_before_name(text, name))
        link = _LINK.match(text, name.end)
        if not link or (name.suspicion < Suspicion.PASSWORD and _PLAIN.match(text, link.end())):
            continue
        for span in _secrets(text, name, link):
            yield span
            done = span[1]


def _secrets(text: str, name: Name, link: re.Match[str]) -> list[Span]:
    """Return the secrets after a name, by the rules of the syntax that links them."""
    if link.lastgroup == "assignment":
        return _assigned(text, name, link)
    if link.lastgroup == "argument" and link[0][0] not in "(," and _is_in_list(text, name):
        return []
    if link.lastgroup == "element":
        span = _in_element(text, name, link.end())
    elif link.lastgroup == "prose":
        span = _in_prose(text, name, link)
    else:
        span = secret_at(text, link.end(), *_expected(text, name, link))
    return [span] if span else []


def _is_in_list(text: str, name: Name) -> bool:
    """Return whether a quoted name follows another string, and is not a command's flag."""
    before = text[max(name.start - 60, 0) : name.start]
    return text[name.start] != "-" and bool(re.search(r"""["'],\s*["'][^"']*$""", before))


def _expected(text: str, name: Name, link: re.Match[str]) -> tuple[Suspicion, Bare]:
    """Return how suspect the value after a link is, and what it is if it has no quotes."""
    spelled, before = text[name.start : name.end], _line_before(text, name.start)
    full, loose = name.suspicion, min(name.suspicion, Suspicion.LIKELY)
    is_flag = spelled.startswith("-")
    match link.lastgroup:
        case "pair":
            return full, Bare.EITHER if "=" in link[0] else Bare.LITERAL
        case "block":
            return full, Bare.CODE
        case "argument":
            if _FIELD_NAME.match(text, link.end()):
                return Suspicion.FAINT, Bare.CODE
            if link[0].startswith(",") and not before.endswith(":"):
                return Suspicion.FAINT, Bare.CODE  # a variable, and then another argument
            is_setter = re.search(r"(?:^|\.)(?:set|with)", spelled) or before.endswith("define('")
            return (full if is_setter else loose), Bare.CODE
        case "aside":
            return loose, Bare.EITHER if before.lower().endswith("the ") else Bare.CODE
        case "space" if not is_flag and text.startswith(("(", "[", "<"), link.end()):
            return loose, Bare.CODE
        case "space" if spelled.lower() in {"pass", "auth"}:
            return Suspicion.FAINT, Bare.EITHER  # mostly the verb, or the topic
        case "comparison" | "fallback":
            return loose, Bare.CODE
        case "space" if _DIRECTIVE.search(before):
            return full, Bare.CODE if "#define" in before else Bare.LITERAL
        case "space" if is_flag or spelled == "requirepass":
            word = text[link.end() : link.end() + 40].split(maxsplit=1)
            is_argument = bool(word) and not re.fullmatch(r"-.*|[A-Z_]+\W*|[a-z]+\W*", word[0])
            if word and word[0].startswith("--"):
                return loose, Bare.CODE
            return (full if is_argument else loose), Bare.LITERAL
        case "space" if (
            spelled == "PASSWORD" and link[0] == " " and text.startswith("'", link.end())
        ):
            return full, Bare.CODE
        case "space" if full < Suspicion.PASSWORD:
            return min(full, Suspicion.TOKEN if full is Suspicion.LIKELY else full), Bare.EITHER
        case _:
            return loose, Bare.EITHER


def _assigned(text: str, name: Name, link: re.Match[str]) -> list[Span]:
    """Return the secrets after `=`, `:` or the like."""
    start, suspicion = link.end(), name.suspicion
    spelled, before = text[name.start : name.end], _line_before(text, name.start)
    if before.endswith(("? '", '? "')) and link[0].strip() in {"' :", '" :'}:
        return []  # the two sides of a conditional
    if before.endswith(("--- ", "ests ")) and spelled.lower() == "pass":
        return []  # a report of tests
    if "arn:aws" in before.rpartition(" ")[2] and link[0] == ":":
        return []  # the address of a secret
    if before.endswith(("?", "&")):
        suspicion = max(suspicion, Suspicion.TOKEN)  # many APIs take `?key=`
    if next_line := _NEXT_LINE.match(text, start):
        return _on_next_line(text, next_line, suspicion)
    if wrapper := _WRAPPER.match(text, start):
        return _items(text, wrapper.end(), min(suspicion, Suspicion.TOKEN)) or _one(
            secret_at(text, start, suspicion, Bare.EITHER)
        )
    if link[0] == ":" and not quoted_at(text, start):
        suspicion = min(suspicion, Suspicion.LIKELY)  # also how tags and ids are written
    if not before.strip(" \t-") and (span := _rest_of_line(text, name, link)):
        return [span]
    # No language that has variables writes `--name=`, `?name=` or `;Name=`, and few `NAME=`.
    is_literal = link[0] in {"=", ":-"} and (
        spelled.isupper() or spelled.startswith("-") or before.endswith(("?", "&", ";"))
    )
    span = secret_at(text, start, suspicion, Bare.LITERAL if is_literal else Bare.EITHER)
    if span and span[0] == start and text[start : span[1]].isidentifier():
        is_argument = text[span[1] : span[1] + 1] in {",", ")"}
        if is_argument or "_" in text[start : span[1]]:
            span = secret_at(text, start, suspicion, Bare.EITHER)
    return _one(span)


def _rest_of_line(text: str, name: Name, link: re.Match[str]) -> Span | None:
    """Return a password of plain words that fills the rest of a line of YAML or an INI file."""
    rest = _REST_OF_LINE.match(text, link.end())
    if name.suspicion < Suspicion.PASSWORD or not rest or not rest[0][0].isalnum():
        return None
    value, words = rest[0], rest[0].split()
    if _WORDS_OF_PROSE.search(value.lower()) or value.endswith((".", ":")):
        return None
    if len(words) == 1:
        is_yaml = link[0] == ": " and re.fullmatch(r"[a-z]{8,}", value)
        is_plain = bool(is_yaml or re.fullmatch(r"[^\W\d_]+(?:-[^\W_]+){2,}", value))
    else:
        are_words = all(re.fullmatch(r"[^\W_]+!?", word) for word in words)
        is_plain = are_words and (len(words) >= 4 or any(map(is_mixed, words)))
        is_plain = is_plain and link[0] != "=" and len(words) <= 8
    return rest.span() if is_plain and is_secret(value, name.suspicion) else None


def _on_next_line(text: str, link: re.Match[str], suspicion: Suspicion) -> list[Span]:
    """Return the secrets that start on the line after their name."""
    start = link.end()
    if quoted_at(text, start):
        return _items(text, start, min(suspicion, Suspicion.LIKELY))
    is_block = link[0].startswith(("|", ">"))
    span = secret_at(text, start, min(suspicion, Suspicion.LIKELY), Bare.EITHER)
    if not span or text[span[1] : span[1] + 1] not in {"", "\n", "\r"}:
        return []
    if not is_block and re.search(r"[=:](?!=*$)", text[start : span[1]]):
        return []  # the next setting, after one that is empty
    spans = [span]
    indent = re.escape(link[0].rpartition("\n")[2])
    while indent and (more := re.compile(rf"\r?\n{indent}(\S++)$", re.M).match(text, spans[-1][1])):
        if not is_secret(more[1], Suspicion.TOKEN):
            break
        spans.append(more.span(1))
    return spans


def _items(text: str, start: int, suspicion: Suspicion) -> list[Span]:
    """Return the secrets in a row of strings, such as a list or the parts of one long value."""
    spans = []
    while span := secret_at(text, start, suspicion, Bare.CODE):
        following = _NEXT_ITEM.match(text, span[1])
        if text[span[1] + 1 : span[1] + 2] != ":":
            spans.append(span)
        if not following:
            break
        start = following.end()
    return spans


def _in_element(text: str, name: Name, start: int) -> Span | None:
    """Return the text of an XML element, if it is a secret."""
    content = re.compile(r"([^<\n]+?)(?:\]\]>)?\s{0,80}</").match(text, start, start + 10_000)
    is_tag = text[name.start - 1 : name.start] in {"<", ":"}
    suspicion = name.suspicion if is_tag else min(name.suspicion, Suspicion.LIKELY)
    return content.span(1) if content and is_secret(content[1], suspicion) else None


def _in_prose(text: str, name: Name, link: re.Match[str]) -> Span | None:
    """Return the secret in a sentence such as "the password for staging is X"."""
    start = link.end() + 2 * text.startswith("**", link.end())
    is_sent = link[0] in {" to ", " as "} and not _SETS.search(_line_before(text, name.start))
    if is_sent:
        return secret_at(text, start, Suspicion.FAINT, Bare.EITHER)
    if quoted_at(text, start):
        is_said = text[start - 4 : start] == " is "
        suspicion = name.suspicion if is_said else min(name.suspicion, Suspicion.LIKELY)
        return secret_at(text, start, suspicion, Bare.CODE)
    if span := secret_at(text, start, min(name.suspicion, Suspicion.LIKELY), Bare.EITHER):
        return span
    span = secret_at(text, start, name.suspicion, Bare.LITERAL)
    value = text[span[0] : span[1]] if span else ""
    is_phrase = value.count("-") >= 3 and not _FUNCTION_WORDS.search(value)
    return span if is_phrase else None


def _before_name(text: str, name: Name) -> Span | None:
    """Return a secret that comes before its name, as in "use X as the password"."""
    found = _VALUE_FIRST.search(text, max(name.start - 200, 0), name.start)
    if not found:
        return None
    if found[1]:
        return secret_at(text, found.start(1), name.suspicion, Bare.LITERAL)
    return secret_at(text, found.start(2), min(name.suspicion, Suspicion.LIKELY), Bare.EITHER)


def _line_before(text: str, place: int) -> str:
    """Return the last few characters before a place on its line."""
    return text[max(place - 60, 0) : place].rpartition("\n")[2]


def _one(span: Span | None) -> list[Span]:
    return [span] if span else []
