"""Judging whether a value is a secret, given how strongly its surroundings say so."""

import re
from enum import IntEnum

from glia_workers.core.text.credentials.randomness import is_random, without_terms

MARK = "[REDACTED]"
# A value is judged by this many of its first characters, so that each costs a bounded time.
JUDGED = 120

Span = tuple[int, int]  # where a secret starts and ends in a text


class Suspicion(IntEnum):
    """How strongly a name or a command suggests a secret. Each level takes what those below do."""

    FAINT = 1  # as after `key`: a long random value that is not shaped like a hash or a UUID
    TOKEN = 2  # as after `token`: a long random value
    LIKELY = 3  # as after `api_key`, or `password` in prose: also words mixed with digits or signs
    PASSWORD = 4  # as after `password =`: also plain words


_PLACEHOLDER = re.compile(
    r"""\.\.\.|…|\*\*\*|•••|(?-i:xxxx|XXXX)|\bxxx\b|://|\[REDACTED|^arn:|^ENC\[|^(?:vault|env|ssm|file|secret|keyring):[a-z/]{3}
    |\$\{(?:\{|[\w ]\w|\w[.\[}])
    |\$\((?-i:[a-z_]{2,}|[A-Z_]{2,})(?:[ )]|$)|\{\{(?:$|.*\}\}|[a-z_.]+$)
    |<%[= ]|\{%[ -]|%\(\w+\)s|%\[\d\][a-z]|^\[?\{\\?"
    |example|placeholder|change[-_ ]?(?:me|this)|replace[-_ ]?me
    |(?<![a-z0-9])your[-_ ]|[-_ ]here$|^(?:(?:\W?%[-\d.]*[a-z])+\W?|[$:@]\d+|[\W_]*|(.)\1*)$""",
    re.VERBOSE | re.IGNORECASE,
)
_BRACKETED = re.compile(r"<([^<>]*)>|\[([\w -]*)\]|%(\w+)%|@(\w+)@|__(\w+)__|\*([a-z]+)\*")
_INTERPOLATION = re.compile(r"""(?:^[$@]|[-_/: ]\$)([A-Za-z_][\w:.>-]*)$|\{([\w.:!$\[\]()'"]*)\}""")
_QUANTITY = re.compile(
    r"""[-+~<>=$€£]{0,2}\d[\d_]*(?:[.,:/-]\d+)*(?:[eE][-+]?\d+)?(?:%|[a-zA-Z]{1,2}|chars)?
    |[~^<>=v]{0,2}\d+\.\d+\.\d+(?:[-+.][a-z0-9.+-]*)?|\d{4}-\d\d-\d\dT[\d:.+Z-]+""",
    re.VERBOSE,
)
_ADDRESS = re.compile(
    r"[a-z][\w.+-]*@[a-z0-9.-]+\.[a-z]{2,}|[a-z]*#\d+|[\w.-]*/[\w./-]+\.[a-z]{2,4}"
    r"|.*\\(?:[A-Z][a-z]{3}|f[BIR]).*"
)
_PATH = re.compile(r"(?:~|\.{1,2}|[A-Z]:)?[/\\].*|[\w./-]+\.[a-z]{2,4}|[a-z][\w.]*/[\w./#-]+")
_VARIABLE = re.compile(r"(?:[a-z.]+[:/])?[A-Z]{1,15}\d{0,3}(?:_(?:[A-Z]{1,15}\d{0,3}|\d{1,4}))+")
_FIELD = re.compile(r"[a-z_]*pass(?:word|wd)?_?[12]|[a-z_]+(?:\|[a-z_]+(?::[\w,]+)?)+", re.I)
_PATTERN = re.compile(
    r"a-z(?:A-Z|0-9|\])|A-Z(?:a-z|0-9|\])|0-9\]|\\[dwsS][+*{]|\(\?[:=!]|^/\^|\.\*\)"
)
_HASH = re.compile(r"(?:\w+[:-])?[0-9a-fA-F-]+|sha\d+[-:].*")
_PASSWORD_HASH = re.compile(
    r"\$(?:\d[a-z]?|argon2\w*|scrypt|pbkdf2[\w-]*|apr1|y)\$|(?:pbkdf2|scrypt)[\w:]+\$"
)
_SEGMENTS = re.compile(r"[-_./:,\s()]+")
# Words of the trade that hold digits, and sizes, versions and ordinals.
_TERM = re.compile(
    r"""(?:[a-z]*(?:sha|md|aes|rsa|base|utf|pbkdf|argon|oauth|pkcs|blake|chacha|poly|ecdsa|tls|ssl
        |http|ipv|int|float|char|bytes?|fido|latin|auth|sqlite|python|crc|ascii|iso|rfc|cve)
    |ed|[hrep]s|x|v|s|ec|k|u|i|f|py|ext|log|es)\d{1,5}(?:[a-z]{1,3}\d?|hash(?:ed)?|encoded)?
    |\d+\+?(?:[a-z]{1,3}|bits?|bytes?|chars?|digits?|days?|hours?|password)?|[a-z]\d[a-z]""",
    re.VERBOSE | re.IGNORECASE,
)
_ABOUT_A_SECRET = re.compile(r"[kK]ey|[tT]oken|[sS]ecret|[pP]assw|KEY|TOKEN|SECRET|PASSW")
_SIGN = re.compile(r"[!@#$%^&*+=?~]")
# What a value says if it is a label, a message, a type or a setting, and not the password.
_LABEL = re.compile(
    r"passw(?:or[dt]|d)|pass[ _-]?phrase|contraseña|kennwort|wachtwoord|\b(?:senha|passe)\b"
    r"|required|invalid|incorrect|\b(?:enter|must|should|please|cannot|not|wrong|null)\b",
    re.IGNORECASE,
)
_SETTING = re.compile(
    r"""pass|pwd|secrets?|token|true|false|none|null|undefined|string|text|bytes|boolean|number
    |integer|object|unknown|optional|default|empty|blank|unset|hidden|masked|redacted|filtered
    |hashed|encrypted|enabled|disabled|missing|prompt|plain(?:text)?|bcrypt|scrypt|always|never
    |include|omit|same-origin|value|varchar|sensitive|generated|dummy|mandatory|scram-sha-\d+""",
    re.VERBOSE | re.IGNORECASE,
)


def is_secret(value: str, suspicion: Suspicion) -> bool:
    """Return whether a literal value is a secret under this much suspicion."""
    value = value[:JUDGED]
    if len(value) < (4 if suspicion >= Suspicion.LIKELY else 12) or _stands_for_something(value):
        return False
    if suspicion < Suspicion.PASSWORD and _ADDRESS.fullmatch(value):
        return False
    if value.isdigit():
        return suspicion is Suspicion.PASSWORD and len(value) >= 6
    if len(value) >= 12 and _is_generated(value):
        return suspicion > Suspicion.FAINT or (len(value) >= 16 and not _HASH.fullmatch(value))
    if suspicion < Suspicion.LIKELY or _PATH.fullmatch(value):
        return False
    if suspicion is Suspicion.LIKELY:
        return len(value) >= 6 and " " not in value and is_mixed(value)
    return _is_chosen(value)


def is_worded(value: str) -> bool:
    """Return whether a value is mostly words, as code and the names of keys and tokens are."""
    if re.fullmatch(r"[a-z]{1,12}(?:[_.][a-z]{1,12})+|[\W\d]*|\w+(?:Public|Private)Key", value):
        return True
    plain = without_terms(value)
    numbers = re.findall(r"\d+", plain)
    if _ABOUT_A_SECRET.search(value) and len(numbers) <= 1 and not re.search(r"\d\d\W*$", plain):
        return not re.search(r"[A-Za-z]{28}", value) or not is_random(value)
    words = re.findall(r"[A-Za-z]{3,}", plain)
    is_mostly_words = sum(map(len, words)) >= 0.6 * len(plain)
    return is_mostly_words and not numbers and not is_random(" ".join(words))


def is_mixed(value: str) -> bool:
    """Return whether a value mixes letters with digits or signs, as passwords do."""
    segments = [part for part in _SEGMENTS.split(value.rstrip("?!")) if part]
    if not any(map(str.isalpha, value)):
        return False
    if any(map(str.isdigit, segments)) and sum(map(str.istitle, segments)) >= 2:
        return " " not in value  # Correct-Horse-42
    return any(
        not _TERM.fullmatch(segment)
        and any(map(str.isalpha, segment))
        and (any(map(str.isdigit, segment)) or bool(_SIGN.search(segment)))
        for segment in segments
    )


def _stands_for_something(value: str) -> bool:
    """Return whether a value is a placeholder, a name, a pattern, a price or a hash."""
    if _PLACEHOLDER.search(value) or _PATTERN.search(value) or _PASSWORD_HASH.match(value):
        return True
    if _QUANTITY.fullmatch(value) and not value.isalnum():
        return True
    if _VARIABLE.fullmatch(value) or _FIELD.fullmatch(value):
        return True
    if _BRACKETED.fullmatch(value) and not (len(value) >= 12 and _is_generated(value[1:-1])):
        return True
    names = (found[1] or found[2] for found in _INTERPOLATION.finditer(value))
    return any(_is_variable(name, value) for name in names)


def _is_variable(name: str, value: str) -> bool:
    """Return whether a name after `$` or in braces is a variable, and not so written by chance."""
    if re.fullmatch(r"[A-Z_]+\d?|[a-z_]+\d?|\d?", name):
        return len(name) > 3 or not is_random(re.sub(r"\{\w*\}|\$\w+", " ", value))
    return bool(re.match(r"\$?[a-z_]{3,}[.:\[]", name)) or not is_random(name)


def _is_generated(value: str) -> bool:
    """Return whether a value is one random word, and not made of terms such as `sha256-v2`."""
    if " " in value or not value.isascii() or is_worded(value):
        return False
    rest = [part for part in _SEGMENTS.split(value) if len(part) > 10 or not _TERM.fullmatch(part)]
    if sum(map(len, rest)) < 8:
        return False
    return is_random("-".join(rest)) or any(len(part) >= 16 and is_random(part) for part in rest)


def _is_chosen(value: str) -> bool:
    """Return whether someone could have chosen this as a password, and it is not a label."""
    has_digit = any(map(str.isdigit, value))
    if " " in value:
        is_sentence = not value.isascii() or not value.islower() or value[-1] in ".:?"
        words = value.split()
        if _LABEL.search(value) or len(words) > 10:
            return False
        return not is_sentence or any(is_mixed(word) or word.isdigit() for word in words)
    if _SETTING.fullmatch(value.rstrip("?")):
        return False
    if is_mixed(value):
        return has_digit or not _LABEL.search(value) or not re.search(r"[|:*=]", value)
    if not value.isascii() and not has_digit and "-" not in value:
        return False  # the word for "password" in some language
    is_term = any(_TERM.fullmatch(part) and not part.isdigit() for part in _SEGMENTS.split(value))
    return len(value) >= 6 and not is_term and not _LABEL.search(value)
