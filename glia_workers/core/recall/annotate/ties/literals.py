"""Finding the literal values in code or settings, and the amounts that they stand for."""

import math
import re
from collections.abc import Iterator

_LONGEST = 40  # characters of a text
_LOOKED_BACK = 120  # characters, for the name that a number belongs to
_SECONDS = {"nano": 1e-9, "micro": 1e-6, "milli": 1e-3, "sec": 1, "min": 60, "hour": 3600}
_SECONDS |= {"day": 86400, "week": 7 * 86400}
_UNIT = re.compile(rf"(?i:({'|'.join(_SECONDS)})(?:second|ond|ute)?s?)\b")
_ANY_UNIT = _UNIT.pattern.replace("(?i:(", "(?i:(?:")
_NUMBER = r"-?\d[\d_]*+(?:\.\d++)?"
_PRODUCT = rf"{_NUMBER}(?: ?(?:\*\*?|<<) ?{_NUMBER}){{0,5}}"
# As Go, Ruby, Python, Java and Rust write a length of time.
_DURATION = (
    rf"{_PRODUCT}(?: ?\* ?time)?\.{_ANY_UNIT}|time\.(?=[A-Z]){_ANY_UNIT}(?: ?\* ?{_PRODUCT})?"
    rf"|(?:datetime\.)?(?:timedelta\({_ANY_UNIT}=|Duration(?:\.of|::from_){_ANY_UNIT}\(){_PRODUCT}\)"
)
_AMOUNT = rf"{_DURATION}|{_PRODUCT}(?=[LlFf]?(?![\w.]))"
_LITERAL = (
    rf"""{_AMOUNT}|[bfr]?(?:"[^"\n]{{0,{_LONGEST}}}"|'[^'\n]{{0,{_LONGEST}}}')"""
    r"|(?:[Tt]rue|[Ff]alse|None|null|nil)\b"
)
# A name, perhaps a type, an operator or a bracket, perhaps a wrapper's name, and a literal.
_SET_IN_CODE = re.compile(
    r"\b(?!(?:if|in|while|and|or|not|else|switch|for|const|var|let)\b)([^\W\d]\w*+)"
    r"(?=(?:['\"]\s*+[,:]|(?= \d)| ++(?:u?int\d*+|float\d++|string|bool) ++="
    r"|['\"\]]*+ *+(?::[\w .|\[\],<>]{1,40}?=|:?=|[=!]=+|[<>]=?|[:(*+/-]|\|\||\?\?))"
    rf"\s*+(?:[\w.]++\((?=\d))??({_LITERAL}))"
)
_SET_IN_SETTINGS = re.compile(
    r"^[ \t-]*+[\"']?([^\W\d](?:[\w./-]|:(?=\w))*+)[\"']?[ \t]*+"
    r"(?:[:=]=?|(?=[<>~]=)|(?<= )(?=\S*\d))[ \t]*+"
    rf"([^\s{{][^\n]{{0,{_LONGEST}}}?),?[ \t]*$",
    re.M,
)
_OPTION = re.compile(r"(?<![\w-])(--[a-z][\w-]*+)[= ](\d[\d.]*+)(?!\w)")
_LOOSE = re.compile(rf"(?:, |[)\]] [<>=]=? |\[:)({_AMOUNT}|[\"']%[^\"'\n]{{0,{_LONGEST}}}+[\"'])")
_LIST = re.compile(r"\b([A-Z][A-Z\d_]++)(?::[^=\n]{1,40}+| )= ?[(\[{]([^()\[\]{}:]{1,200}+)[)\]}]")
_ITEM = re.compile(rf"(?<![\w.])(?:{_LITERAL})")
_MEASURED = re.compile(r"\b(\w++[(\[][\w.\"']*+[)\]]) [<>=]+ $")
_CALLED = re.compile(r"\b(\w++)$")
_IS_DURATION, _IS_PRODUCT = re.compile(_DURATION), re.compile(_PRODUCT)


def in_settings(text: str) -> list[tuple[str, str]]:
    """Return each key of a settings file with its value, and each option with its number."""
    found = _SET_IN_SETTINGS.findall(text) + _OPTION.findall(text)
    return [(name, value.replace("'", '"')) for name, value in found]


def in_code(code: str) -> list[tuple[str, str]]:
    """Return each literal with the name that it is given to, passed to or compared with."""
    found: list[tuple[str, str]] = []
    end = 0
    for match in _SET_IN_CODE.finditer(code):
        # A name inside the literal before counts only as all of it, as in `getenv("PORT", 80)`.
        if match.start() >= end or (found[-1][1] == f'"{match[1]}"' and match.start(2) >= end):
            found.append((match[1], match[2].replace("'", '"')))
            end = match.end(2)
    for name, items in _LIST.findall(code):
        found += [(name, item.replace("'", '"')) for item in _ITEM.findall(items)]
    return found + list(_loose(code))


def _loose(code: str) -> Iterator[tuple[str, str]]:
    """Yield the numbers and formats that follow no name, as in `len(text) < 8` or `min(n, 60)`."""
    for match in _LOOSE.finditer(code):
        before = code[max(match.start(1) - _LOOKED_BACK, 0) : match.start(1)].rpartition("\n")[2]
        if before.endswith("[:"):
            name: str | None = "[:…]"
        elif before.endswith(", "):
            name = None if before[-3:-2].isdigit() else _open_call(before)  # or it is a table
        else:
            name = measured[1] if (measured := _MEASURED.search(before)) else None
        if name:
            yield name.replace("'", '"'), match[1].replace("'", '"')


def _open_call(before: str) -> str | None:
    """Name the argument that follows a text, as `sleep(_, …)` for the second."""
    depth = commas = 0
    for at in reversed(range(len(before))):
        depth += (before[at] in ")]}") - (before[at] in "([{")
        commas += before[at] == "," and not depth
        if depth < 0:
            called = _CALLED.search(before, 0, at) if before[at] == "(" else None
            return f"{called[1]}({'_, ' * commas}…)" if called else None
    return None


def is_duration(value: str) -> bool:
    """Return whether a literal is a length of time that names its unit."""
    return bool(_IS_DURATION.fullmatch(value))


def amount_of(value: str) -> float | None:
    """Return the number that `60 * 60` or `10_000` is, or the seconds that `3.days` is."""
    if _IS_PRODUCT.fullmatch(value):
        return _product(value)
    if is_duration(value) and (unit := _UNIT.search(value)):
        count = _IS_PRODUCT.search(value)
        amount = _product(count[0]) if count else 1
        return amount and amount * _SECONDS[unit[1].lower()]
    return None


def _product(text: str) -> float | None:
    text = text.replace(" ", "").replace("_", "").replace("<<", "*2^").replace("**", "^")
    factors = (factor.partition("^") for factor in text.split("*"))
    try:
        return math.prod(math.pow(float(base), float(power or 1)) for base, _, power in factors)
    except (ValueError, OverflowError):  # a power of a power, or a vast one
        return None
