"""Keeping credentials out of the queue, the stores and the logs.

Recognition is by shape, so it is a safety net: a password in free prose can pass.
"""

import re
from pathlib import PurePosixPath

MARK = "[REDACTED]"

_SECRET_FILE = re.compile(
    r"""\.env(rc|[.-].*)? | .*\.env | id_(rsa|dsa|ecdsa|ed25519)(_\w+)?
    | .*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate|tfstate\.backup)
    | [._]netrc | \.(npmrc|pypirc|pgpass|htpasswd|git-credentials) | credentials(\.json)?""",
    re.VERBOSE | re.IGNORECASE,
)

# The body is base64 with line ends, real or escaped, and the quoting that source code adds.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:(?!-----).){0,200}?[A-Za-z0-9+/]{20}(?:(?!-----).){0,20000}+-----END [A-Z0-9 ]+-----"
    r"|(?:(?:\s|\\n)*+[A-Za-z0-9+/=]{20,}+)+)",
    re.DOTALL,
)
# Each starts with a literal, which `re` finds many times faster than one long alternation. The
# look-behind after the literal asks for a word boundary before it.
_TOKENS = [
    re.compile(rf"{re.escape(start)}(?<![A-Za-z0-9]{re.escape(start)}){rest}")
    for start, rest in (
        ("AKIA", r"[A-Z0-9]{16}\b"),
        ("ASIA", r"[A-Z0-9]{16}\b"),
        ("AIza", r"[\w-]{30,}"),
        ("GOCSPX-", r"[\w-]{20,}"),
        ("ya29.", r"[\w-]{20,}"),
        ("gh", r"[pousr]_[A-Za-z0-9]{20,}"),
        ("github_pat_", r"\w{20,}"),
        ("glpat-", r"[\w-]{20,}"),
        ("xox", r"[abeprs]-[A-Za-z0-9-]{10,}"),
        ("hooks.slack.com/services/", r"[A-Za-z0-9/]{20,}"),
        ("sk-", r"(?=[\w-]{0,40}[A-Za-z0-9]{16})[\w-]{20,}"),
        ("sk_", r"(?:live|test)_[A-Za-z0-9]{16,}"),
        ("rk_", r"(?:live|test)_[A-Za-z0-9]{16,}"),
        ("whsec_", r"[A-Za-z0-9]{20,}"),
        ("SG.", r"[\w-]{16,}\.[\w-]{16,}"),
        ("npm_", r"[A-Za-z0-9]{30,}"),
        ("pypi-", r"AgE[\w-]{30,}"),
        ("hf_", r"[A-Za-z0-9]{30,}"),
        ("eyJ", r"[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]{8,}"),
    )
]
_URL_PASSWORD = re.compile(r"(://[^\s:/@'\"]{0,200}:)([^\s/'\"]{1,200})(?=@[\w\[])")
_AUTHORIZATION = re.compile(r"(B(?:earer|asic) )([\w.~+/-]{16,}=*)")
_SECRETS = ("pass(?:word|wd|phrase)", "pwd", "secret", "token", "credentials?")
_KINDS_OF_KEY = "(?:api|access|account|private|secret|signing|auth)[ _-]?"
_NAME_STARTS = [re.compile(name.encode()) for name in _SECRETS]
_KEY, _KEY_KIND = re.compile(b"key"), re.compile(f"{_KINDS_OF_KEY}$".encode())
# A secret's name, perhaps a type, and a separator (group 1), then a quoted (3) or bare (4) value.
_ASSIGNED = re.compile(
    f"((?i:{'|'.join(_SECRETS)}|{_KINDS_OF_KEY}key)"
    r"""(?:_BASE|_base)?
        ["'\]]{0,2}
        (?:(?:\[\d*\]|:?[ ]?(?:&(?:'static[ ])?)?[sS]tr(?:ing)?[?!]?|:[ ][\w.]+\[str\])?
           [ \t]*(?::=|=>|[:=])[ \t]*
          |[ ]is[ ] | > | (?<=[A-Z])[ \t]+(?=")))
        (?:[brf]?(["'`])([^\s"'`]{6,500})\2 | ([^\s"'`,;<]{6,500}+))""",
    re.VERBOSE,
)
# Values that are not secrets: a template's placeholder, an identifier or path, and code.
_PLACEHOLDER = re.compile(r"[$%<{\[].*|.*(\.\.\.|\*\*\*|xxx|\{[\w.]*\}|://).*", re.IGNORECASE)
_NAMES = re.compile(r"[-_./:]*(?:(?>[A-Z]?[a-z]++|[A-Z]++)\d{0,3}+[-_./:]*+)++")
_EXPRESSION = re.compile(r"[-*&!]*[\w.:>?!-]*[(\[].*|/.*\\.*|[A-Za-z_]\w*(\.[A-Za-z_]\w*)+\W*")


def is_secret_file(path: str) -> bool:
    """Return whether a file's name shows that it holds keys. Such a file is never read."""
    return bool(_SECRET_FILE.fullmatch(PurePosixPath(path).name))


def redact(text: str) -> str:
    """Replace credentials with `MARK`. Every line keeps its number."""
    text = _PRIVATE_KEY.sub(lambda key: MARK + "\n" * key[0].count("\n"), text)
    for token in _TOKENS:
        text = token.sub(MARK, text)
    text = _URL_PASSWORD.sub(lambda m: m[0] if _is_placeholder(m[2]) else m[1] + MARK, text)
    text = _AUTHORIZATION.sub(lambda m: m[0] if _looks_like_words(m[2]) else m[1] + MARK, text)
    pieces, done = [], 0
    for start in _secret_names(text):
        if start >= done and (found := _ASSIGNED.match(text, start)):
            pieces += [text[done:start], _redact_assignment(found)]
            done = found.end()
    return "".join([*pieces, text[done:]])


def _secret_names(text: str) -> list[int]:
    """Return the positions at which `_ASSIGNED` could match.

    Searching for literals is far faster than trying that pattern at every letter.
    """
    lowered = text.encode("ascii", "replace").lower()
    starts = [found.start() for name in _NAME_STARTS for found in name.finditer(lowered)]
    for key in _KEY.finditer(lowered):
        if kind := _KEY_KIND.search(lowered, max(key.start() - 8, 0), key.start()):
            starts.append(kind.start())
    return sorted(starts)


def _is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(value)) or value.lower() in {"password", "pass", "secret"}


def _redact_assignment(match: re.Match[str]) -> str:
    """Return a match of `_ASSIGNED`, with its value replaced if that looks like a secret."""
    name, quoted, bare = match[1], match[3], match[4]
    value = quoted or bare.rstrip(".:)]}")
    if _is_placeholder(value) or not value.isascii() or (bare and _EXPRESSION.fullmatch(bare)):
        return match[0]
    has_digit = any(letter.isdigit() for letter in value)
    if name.lower().startswith(("pass", "pwd")):
        # People choose passwords made of words, so only a label or a variable is let through.
        is_label = "passw" in value.lower() and not has_digit
        is_word = not has_digit and _NAMES.fullmatch(value)
        secret = not is_label and bool(quoted or not is_word)
    else:
        secret = len(value) >= 12 and not _looks_like_words(value) and not value.isdigit()
    return name + match[0][len(name) :].replace(value, MARK, 1) if secret else match[0]


def _looks_like_words(value: str) -> bool:
    """Return whether a value reads like a name and not like a random string.

    A random string keeps changing between cases and digits, so its pieces are short.
    """
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", value)
    return bool(_NAMES.fullmatch(value)) and sum(map(len, pieces)) >= 3.2 * len(pieces)
