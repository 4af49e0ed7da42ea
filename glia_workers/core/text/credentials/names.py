"""Finding names such as `DB_PASS` or `apiKey`, and judging how strongly each suggests a secret."""

import re
import string
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from glia_workers.core.text.credentials.values import Suspicion

_LONGEST_AFFIX = 50
_NAME_CHARACTERS = string.ascii_lowercase + string.digits + "_.-"
# Most names in code are given no secret. These patterns of what follows them drop them early: the
# end of an expression, a call with no text in it, or plain words to the end of a sentence.
_NO_VALUE = r"""[]'"]{0,2}+\)(?!\s*+values|[ ](?:or|\|\||\?[?:]|[=!]=))
    |,\n|\n\n|\n[ ]++(?!value|-|type)
    |,[ ]\$?(?:[a-z]{1,11}+_?){1,5}+(?:[,)=:>](?![^\n]{0,300}values)|[ ][a-z$])
    |;\n|->|::|\[[$'"]|\((?!\s*+[^\n)"']{0,60}+["'])
    |(?:[ ][a-z]{1,11}+,?){2,30}+[."\n]|[./]|\\[a-mo-z]|[ ]import[ ]"""
# A key or a token, unlike a password, is never a few short words.
_GIVEN_WORDS = r"""[]'"]{0,2}+[ ]?[=:]>?[ ]?["'$]?(?:[a-z]{1,11}+(?:[._]++|->)?){1,9}+
    (?:["']?[,);]*+(?:\n|(?<=[,);])[ ])|[(\[]\$?(?:[a-z_]{3}|\)))"""
_SUFFIX = rf"(?:[_.-]{{0,2}}+[a-z0-9]){{0,{_LONGEST_AFFIX}}}+"
# Nothing need follow these, as in "use X as the password".
_AFTER_VALUE = r"(?<=s[ ]the[ ]password)|(?<=s[ ]my[ ]password)|(?<=s[ ]the[ ]token)"
# Every suspect name holds one of these stems. Each starts with a literal, which `re` finds many
# times faster than one long alternation.
_STEMS = [
    re.compile(rf"{stem}{_SUFFIX}(?:(?!{dropped})|{_AFTER_VALUE})", re.VERBOSE)
    for stem, dropped in (
        (r"p(?:ass|w|s[wk]|at(?<=_pat)\b|epper|hpsessid)", _NO_VALUE),
        (r"cre(?:d|t(?<=secret))", _NO_VALUE),
        (r"ke(?:y|n(?<=token))", f"{_NO_VALUE}|{_GIVEN_WORDS}"),
        (r"uth(?<=auth)(?!or)", f"{_NO_VALUE}|{_GIVEN_WORDS}"),
        (r"g(?<=sig)(?:nature)?(?==)", _GIVEN_WORDS),
        (r"j(?:wt|sessionid)", _GIVEN_WORDS),
    )
]
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

_PASSWORD = re.compile(r".*(?:passw(?:or[dt]|d)s?|passphrase|passcode)|pswd?|psk|pword")
_SHORT_PASSWORD = re.compile(r"(.*?)(?:pass|pwd|pw)")
# Whose password it may be. Any other `pass` may be a compiler's or a renderer's.
_ACCOUNT = re.compile(
    r"""|db|database|user|admin|root|smtp|mail|email|imap|s?ftp|ssh|my?sql|mariadb|pg|postgres|redis
    |mongo|ldap|bind|auth|login|store|key|keystore|require|master|rabbitmq|mqtt|wifi|default|app""",
    re.VERBOSE,
)
# Names such as `forgotPassword` mostly hold a label or a route.
_VERB = re.compile(r"forgot|show|hide|change|reset|enter|ask|use|has|is|no|wrong|invalid|weak")
_SECRET_KEY_KINDS = (
    "api|access|account|private|priv|secret|signing|auth|app|application|client|consumer|master"
    "|encryption|license|licence|subscription|shared|admin|service|hmac|deploy|webhook|write"
)
_SECRET_KEY = re.compile(rf".*(?:{_SECRET_KEY_KINDS})keys?")
_KIND = re.compile(f"{_SECRET_KEY_KINDS}|public|cache|primary|idempotency|page")
# A key or a token of one of these kinds opens nothing.
_NO_SECRET = re.compile(
    r"""public|pub|publishable|cache|primary|foreign|sort|partition|row|idempotency|object|lookup
    |dedupe?|unique|hash|host|gpg|pgp|site|page|next|continuation|pagination|cursor|sync|resume
    |project|issue|routing|storage|file|s|translation|message|index|item|node|commit|cancel|socket|lock""",
    re.VERBOSE,
)
# After the secret's word, one of these shows that the value is only about the secret.
_ABOUT = re.compile(
    r"""(?:file|filename|path|dir|url|uri|endpoint|name|id|arn|ref|length|len|size|count|limit|field
    |type|kind|hash|digest|hasher|checksum|fingerprint|policy|regexp?|re|pattern|format|prefix
    |suffix|label|hint|prompt|placeholder|message|msg|error|title|help|description|expiry|timeout
    |expires|expiration|ttl|age|at|date|time|version|algorithm|alg|method|mode|encoding|encoder
    |char|character|alphabet|charset|var|variable|param|cost|price|usage|class|provider|domain
    |host|port|region|username|email|address|scheme|scope|selector|command|cmd|sha|md
    |env|input|button|template|model|tag|uuid|guid)s?""",
    re.VERBOSE,
)
# After the secret's word, one of these changes nothing.
_VARIANT = re.compile(
    r"prod|production|dev|development|stage|staging|test|qa|live|local|old|new|value|plain|b|base"
    r"|str|string|text|raw|data|root|admin|db|primary|secondary|backup|default|hex"
)


class Name(NamedTuple):
    """A name that suggests a secret, at its place in a text."""

    start: int
    end: int
    suspicion: Suspicion


def find(text: str, lowered: str) -> Iterator[Name]:
    """Yield the names that suggest a secret. `lowered` is the text in lower case ASCII."""
    stems = {found.end(): found.start() for stem in _STEMS for found in stem.finditer(lowered)}
    for end, stem in stems.items():
        before = lowered[max(stem - _LONGEST_AFFIX, 0) : stem]
        start = stem - len(before) + len(before.rstrip(_NAME_CHARACTERS))
        name = text[start:end]
        if name in {"key", "Key", "token"} and text[start - 1 : start] == " ":
            name = _with_kind(name, text[max(start - 20, 0) : start].split())
        if suspicion := suspicion_of(name):
            yield Name(start, end, suspicion)


def _with_kind(name: str, words_before: list[str]) -> str:
    """Return `key` or `token` with the word before it, as in "API key" or "the Mailgun key"."""
    word = words_before[-1] if words_before else ""
    is_provider = word[:1].isupper() and word.isalpha() and len(words_before) > 1
    return f"{word} {name}" if is_provider or _KIND.fullmatch(word.lower()) else name


@lru_cache(maxsize=4096)
def suspicion_of(name: str) -> Suspicion | None:
    """Return how strongly a name suggests that its value is a secret, or None if it does not."""
    words = [word.lower() for word in _WORDS.findall(name)]
    for place in reversed(range(len(words))):
        if _ABOUT.fullmatch(words[place]):
            return None
        if suspicion := _suspicion_of_word(words[place], words[place - 1] if place else "", name):
            if all(map(_VARIANT.fullmatch, words[place + 1 :])):
                return suspicion
            if "." in name[name.lower().rfind(words[place]) :]:
                return Suspicion.FAINT  # an attribute of the secret, or a setting in its section
            if suspicion is Suspicion.PASSWORD:
                return Suspicion.LIKELY
            return Suspicion.TOKEN if suspicion is Suspicion.LIKELY else Suspicion.FAINT
    return None


def _suspicion_of_word(word: str, previous: str, name: str) -> Suspicion | None:
    """Return how strongly one word of a name suggests a secret, given the word before it."""
    if _PASSWORD.fullmatch(word) or (previous, word) in {("pass", "word"), ("pass", "phrase")}:
        return Suspicion.LIKELY if _VERB.fullmatch(previous) else Suspicion.PASSWORD
    if (short := _SHORT_PASSWORD.fullmatch(word)) and short[1] not in {"by", "com", "sur", "encom"}:
        is_owned = (owner := short[1] or previous) and _ACCOUNT.fullmatch(owner)
        return Suspicion.PASSWORD if is_owned else Suspicion.LIKELY
    if word.endswith("secret"):
        return Suspicion.PASSWORD if name.isupper() and previous else Suspicion.LIKELY
    if _SECRET_KEY.fullmatch(previous + word) and "key" in word:
        return Suspicion.LIKELY
    if word.endswith(("token", "tokens", "key", "keys")) and _NO_SECRET.fullmatch(previous):
        return None
    if word.endswith("token"):
        is_for_access = name.isupper() or re.search("access|auth|api|refresh|bot", previous + word)
        return Suspicion.LIKELY if is_for_access and previous else Suspicion.TOKEN
    if word.endswith("key") and (previous or name.isupper()):
        return Suspicion.TOKEN
    if word in {"credential", "credentials", "cred", "creds"}:
        return Suspicion.LIKELY
    if word in {"auth", "jwt", "pat", "pepper", "secrets", "sig", "signature", "tokens"}:
        return Suspicion.TOKEN
    if word.endswith(("jsessionid", "phpsessid")):
        return Suspicion.TOKEN
    return Suspicion.FAINT if word in {"key", "keys"} else None
