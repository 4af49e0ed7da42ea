"""Reading the value at a place in a text, in quotes or bare, and telling it from code."""

import re
from enum import Enum, auto

from glia_workers.core.text.credentials.randomness import is_random, without_terms
from glia_workers.core.text.credentials.values import (
    JUDGED,
    Span,
    Suspicion,
    is_mixed,
    is_secret,
    is_worded,
)


class Bare(Enum):
    """What a value with no quotes can be, in the syntax around it."""

    CODE = auto()  # only a variable or an expression, as in `f("password", value)`
    EITHER = auto()  # a variable or the secret itself, as in `password = value`
    LITERAL = auto()  # only the value itself, as in `--password value`


_OPENING = re.compile(
    r"""(?:[bBrRfuULNE@$]|br|rb|u8)?(\"{3}(?!")|'{3}(?!')|\\{0,7}["'`]|[“‘„«]|&quot;)"""
)
_CLOSING = {"“": "”", "‘": "’", "„": "“", "«": "»"}
# A bare value ends at a space, a closing quote, an escape, a tag, or the next field of a list.
_BARE_CHARACTER = r"""(?:[^\s"'`\\<,;&\u3000-\u9fff\uff00-\uffef]|["'`](?<![(\[{=,:+].)(?=[^\W_])
    |\\(?![nrt"'\\\s]|$)|<(?!/\w+>|br\b)
    |[,;&](?![\s"'`\\]|$|&\s|(?:amp;)?[A-Za-z_][a-z_.]{1,40}+(?:[ A-Z_]{1,2}[a-z]*+){0,3}+[=:]
        |[A-Z_]{2,30}+=|(?<=&)(?:[a-z]=|[a-z_]{3,30}+(?:\[|\d=))))"""
_BARE_START = re.compile(rf"{_BARE_CHARACTER}{{1,{JUDGED}}}+", re.VERBOSE)
_BARE_REST = re.compile(rf"{_BARE_CHARACTER}*+", re.VERBOSE)
# A name, and then a call, an index, a member, a type's parameter or an operator.
_EXPRESSION = re.compile(
    r"""[-*&!@$:(\[{<+~\\]*(?:[A-Za-z_][\w$]*+[?!]?(?:\.|->|::|\\))*[A-Za-z_][\w$]*+[!?]?
    (?:[(\[{<](?:[\w\s.,:$*&=+/%@|!?<>(\[{-]*|[\w.,:$*&=+/%@|<>(\[{-]*[)\]}>]+(?:[!?]*+(?:[-.,;:+(\[].*)?))
      |(?:\.|->|::|\?\.|\|\|?|\?\?|\\)[A-Za-z_$]\w*[!?]*(?:[-+*/,;)\]].*)?)""",
    re.VERBOSE,
)
_SHORT_EXPRESSION = re.compile(r"[A-Z]?[a-z_.]*[(\[<][\w.]*[)\]>]?|[a-z_]+\d?(?:\.[a-z_]+)+")
_NEXT_SETTING = re.compile(r"(?:[a-z_.-]{2,}|[A-Z_]{2,})=.*|[a-z_]{3,}\[\w*\]=\w*|O\(.*\)")
_PUNCTUATION = re.compile(r"[()\[\]{},;?|`]")
_OPERATOR = re.compile(r"[=!]==|&&|\|\||=>|[=,(]![01]|\bthis\.|\(\)|\)[;{}]|\w\.\w+[(=]")
_IDENTIFIER = re.compile(r"[*&!@:.]*([A-Za-z_]\w*)[?!]*")
_NUMBERED_VARIABLE = re.compile(
    r"(?i:.*(?:pass|pw|secret|token|key|cred|hash)\D*?|arg|param|val|value|input|field|str|text|tmp"
    r"|var|data|[a-z])_?\d|[a-z]+(?:_[a-z]+\d?|[A-Z][a-z]+\d?)+(?:_\d)?"
)


def secret_at(text: str, start: int, suspicion: Suspicion, bare: Bare) -> Span | None:
    """Return the span of the value at `start`, without its quotes, if it is a secret."""
    if opening := _OPENING.match(text, start):
        span = _quoted(text, opening)
        if span is None:
            return None
        value = text[span[0] : min(span[1], span[0] + JUDGED)].strip()
        if opening[1] == "`":  # Markdown puts code in these as often as a value
            if is_code(value):
                return None
            suspicion = min(suspicion, Suspicion.LIKELY)
        return span if is_secret(value, suspicion) else None
    return None if bare is Bare.CODE else _bare_secret(text, start, suspicion, bare)


def quoted_at(text: str, start: int) -> Span | None:
    """Return the span inside the quotes that open at `start`, if any do."""
    opening = _OPENING.match(text, start)
    return _quoted(text, opening) if opening else None


def is_code(value: str) -> bool:
    """Return whether a value with no quotes is a call, a look-up or a member of something."""
    if not _EXPRESSION.fullmatch(value):
        return False
    if re.match(r"\[\d*\](?:[a-z]{3}|\*)|[a-z_]{2,}\.[a-z_]{3,}[.(\[]", value):
        return True
    if len(value) < 12 and _SHORT_EXPRESSION.fullmatch(value):
        return True
    if re.fullmatch(r"[a-z_]+\d*\.\w*(?:Key|Token|Secret|Password)", value):
        return True
    # By chance a random value can hold a short word and a bracket.
    words = re.findall(r"[A-Za-z_]\w{2,}", value)
    is_mostly_words = sum(map(len, words)) >= 0.4 * len(value)
    return is_mostly_words and not is_random(" ".join(word.rstrip("12") for word in words))


def _quoted(text: str, opening: re.Match[str]) -> Span | None:
    """Return the span up to the closing quote, or None if the quote does not open a string."""
    quote, start = opening[1], opening.end()
    end = _closing(text, start, _CLOSING.get(quote, quote))
    if end is None:
        return None
    # In `"password: " + value + "."`, the quote after the name closes a string.
    if text[start] in " \t,;)]}+.%<>&|" and _is_inside_string(text, opening.start(1), quote):
        return None
    return start, end


def _closing(text: str, start: int, quote: str) -> int | None:
    """Return where a string's closing quote is. Only triple quotes may close on another line."""
    place = start
    while (end := text.find(quote, place)) >= 0:
        if len(quote) != 3 and text.find("\n", place, end) >= 0:
            return None
        place = end + len(quote)
        before = text[max(end - 16, start) : end]
        is_escaped = (len(before) - len(before.rstrip("\\"))) % 2 == 1
        if quote == "'" and text.startswith("'", place) and end > start:
            place += 1  # SQL and YAML double a quote to escape it
        elif not is_escaped:
            return end
    return None


def _is_inside_string(text: str, place: int, quote: str) -> bool:
    """Return whether an odd number of these quotes come before a place on its line."""
    line = text[max(place - 200, 0) : place].rpartition("\n")[2]
    return re.sub(r"(?<=\w\w)'(?=\w)", "", line).count(quote) % 2 == 1


def _bare_secret(text: str, start: int, suspicion: Suspicion, bare: Bare) -> Span | None:
    found = _BARE_START.match(text, start)
    if not found or len(found[0]) < (4 if suspicion >= Suspicion.LIKELY else 12):
        return None
    value = _trimmed(found[0])
    if is_code(value) or (bare is Bare.EITHER and _may_be_variable(value)):
        return None
    if not is_secret(value, suspicion) or is_code(found[0].rstrip(".,;:")):
        return None
    if _PUNCTUATION.search(value) and _is_dense_code(text, start, value):
        return None
    rest = _BARE_REST.match(text, found.end())
    return start, start + len(_trimmed(text[start : (rest or found).end()]))


def _is_dense_code(text: str, start: int, value: str) -> bool:
    """Return whether a value with punctuation is part of code with no spaces, as if minified."""
    word_before = re.split(r"\s", text[max(start - 80, 0) : start])[-1]
    if len(value) > 32 and _OPERATOR.search(value):
        return True
    return bool(re.search(r"[(){}\[\]]|(?:^|\W)(?:\w|this)\.\w+=$", word_before))


def _trimmed(value: str) -> str:
    """Return a bare value without the punctuation and the brackets that close around it."""
    unopened = {pair[1]: value.count(pair[1]) - value.count(pair[0]) for pair in ("()", "[]", "{}")}
    end = len(value.removesuffix("**").removesuffix("/>"))
    while end and (value[end - 1] in ".,;:" or unopened.get(value[end - 1], 0) > 0):
        end -= 1
        unopened[value[end]] = unopened.get(value[end], 0) - 1
    return value[:end]


def _may_be_variable(value: str) -> bool:
    """Return whether a bare value reads as a variable, a number or a word of a sentence."""
    if name := _IDENTIFIER.fullmatch(value):
        if len(value) >= 12 and is_worded(value) and not value[-1].isdigit():
            return True
        if len(value) >= 12 and is_random(name[1]):
            return False
        return not is_mixed(without_terms(name[1])) or bool(_NUMBERED_VARIABLE.fullmatch(name[1]))
    if _NEXT_SETTING.fullmatch(value) or (re.search(r"[()\[\]{}<>]", value) and is_worded(value)):
        return True
    return not is_mixed(value) and not (len(value) >= 12 and is_random(value))
