"""Finding the passwords that only their place in a command or a call shows to be such."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from glia_workers.core.text.credentials.keywords import keyword
from glia_workers.core.text.credentials.literals import Bare, quoted_at, secret_at
from glia_workers.core.text.credentials.names import Name
from glia_workers.core.text.credentials.values import Span, Suspicion, is_secret

_LONGEST_COMMAND = 400
_FLAG = re.compile(r"""-(?<=[\s"']-)(-(?:user|proxy-user|auth)\b|[pPawkbuUN]|[sSLfkiv]{1,5}u\b)""")
_APART = r"""(?:[ =]++|["'],[ ]?)"""
# A flag, what stands between it and a password, and the tools to which it means one.
_PASSWORD_FLAGS = [
    (flag, re.compile(gap), re.compile(rf"(?<![\w-])(?:{tools})(?![\w:/-])"))
    for flag, gap, tools in (
        ("p", r"(?!\s)", r"mysql\w*|mariadb(?:-\w+)?|mydumper|7z[az]?|(?:un)?rar"),
        ("p", rf"{_APART}?", r"sshpass(?=\s*$)|mongo\w*|cqlsh|cypher-shell|twine|jmeter|login"),
        ("P", rf"{_APART}?", r"sqlcmd|bcp|[io]sql|(?:un)?zip|ipmitool|mosquitto_\w+"),
        ("a", _APART, r"(?:redis|valkey|keydb)-(?:cli|benchmark)"),
        ("w", _APART, r"ldap\w+|add-generic-password"),
        ("N", _APART, r"ssh-keygen"),
        ("k", _APART, r"openssl|nuget"),
    )
]
_TAKES_USER_AND_PASSWORD = re.compile(
    r"(?<![\w-])(?:curl|https?|xh|lftp|smbclient|rpcclient)[ \"']"
)
_USER = re.compile(rf"""{_APART}?(["']?)[^\s:%,"']{{0,1000}}+[:%,]""")
_COOKIE = re.compile(rf"""{_APART}["']?[\w.-]{{1,60}}+=""")

_ARGUMENT = r"""(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w$.]{1,60}+)[ ]?,\s{0,40}+"""
_PIPED = r"[^|\n]{1,200}+\|[^|\n]{0,200}(?:-stdin|--with-token|chpasswd|sudo -s)"
_TWO_ARGUMENTS = rf"(?:{_ARGUMENT}){{2}}"


class _Place(NamedTuple):
    """A place for a secret: the pattern of what comes just before it, and how to judge it."""

    before: str
    suspicion: Suspicion = Suspicion.LIKELY
    bare: Bare = Bare.CODE


# By the word that the pattern follows. Both are matched against the text in lower case.
_AFTER_WORD = {
    "identified ": [
        _Place(r"(?:with \S{1,40} )?by\s{1,40}+(?=\\?['\"])", Suspicion.PASSWORD),
        _Place(r"by (?=\w{1,99}+;)", bare=Bare.EITHER),
    ],
    "-securestring ": [_Place(r"(?:-string )?", Suspicion.PASSWORD)],
    "login": [
        _Place(rf"\({_ARGUMENT}"),
        _Place(r"(?::\*{0,2}| is| with| as) [\w.@-]{1,60}+ ?[/:] ?", bare=Bare.EITHER),
        _Place(r"(?<=vault login) ", Suspicion.TOKEN, Bare.LITERAL),
    ],
    "getconnection(": [_Place(_TWO_ARGUMENTS)],
    "new pdo(": [_Place(_TWO_ARGUMENTS)],
    "mysqli": [_Place(rf"(?:_connect)?\({_TWO_ARGUMENTS}")],
    "rabbitmqctl ": [_Place(r"(?:add_user|change_password) \S{1,60} ", bare=Bare.LITERAL)],
    "echo ": [_Place(rf"(?:-n )?(?:[\"']?\w{{1,40}}:)?(?={_PIPED})", bare=Bare.LITERAL)],
}
_WORDS = {word: re.compile(keyword(word)) for word in _AFTER_WORD}
# The same for words that end a suspect name, and so need no search of their own.
_AFTER_NAME = {
    "plainauth": _Place(rf"\({_TWO_ARGUMENTS}"),
    "auth": _Place(rf"(?:[\"']? ?[=:]>? ?[(\[]|\(){_ARGUMENT}"),
    "credential": _Place(rf"\({_ARGUMENT}"),
    "credentials": _Place(
        rf"\({_ARGUMENT}(?=[\"'])|(?::| are) [\w.@-]{{1,60}}+ / ", bare=Bare.EITHER
    ),
    "htpasswd": _Place(r" -(?:\w{0,4}n\w{0,4}|\w{1,5} \S{1,200}) \S{1,60} ", bare=Bare.LITERAL),
}


def find(text: str, lowered: str, names: list[Name]) -> Iterator[Span]:
    """Yield the passwords in commands and calls. `lowered` is the text in lower case ASCII."""
    done = 0
    for flag in _FLAG.finditer(text):
        if flag.start() >= done and (span := _after_flag(text, flag)):
            yield span
            done = span[1]
    done = 0
    for end, place in sorted(_places(lowered, names)):
        found = end >= done and re.compile(place.before).match(lowered, end)
        if found and (span := secret_at(text, found.end(), place.suspicion, place.bare)):
            yield span
            done = span[1]


def _places(lowered: str, names: list[Name]) -> Iterator[tuple[int, _Place]]:
    """Yield the end of each word that a secret may follow, with the place of that secret."""
    for word, places in _AFTER_WORD.items():
        for found in _WORDS[word].finditer(lowered):
            yield from ((found.end(), place) for place in places)
    words = tuple(_AFTER_NAME)
    for name in names:
        if lowered.endswith(words, 0, name.end):
            word = next(word for word in words if lowered.endswith(word, 0, name.end))
            yield name.end, _AFTER_NAME[word]


def _after_flag(text: str, flag: re.Match[str]) -> Span | None:
    """Return the password after a flag, if the command is of a tool that takes one so."""
    command = _command_before(text, flag.start())
    for letter, gap, tools in _PASSWORD_FLAGS:
        if letter == flag[1] and tools.search(command) and (found := gap.match(text, flag.end())):
            is_port = re.match(r"[\d.:]+(?:\s|$)", text[found.end() : found.end() + 30])
            if text.startswith("-", found.end()) or (is_port and ":" in is_port[0]):
                return None
            if span := secret_at(text, found.end(), Suspicion.PASSWORD, Bare.LITERAL):
                return span
    if not _TAKES_USER_AND_PASSWORD.search(command):
        return None
    if flag[1] == "b" and (cookie := _COOKIE.match(text, flag.end())):
        return secret_at(text, cookie.end(), Suspicion.TOKEN, Bare.LITERAL)
    if flag[1] not in {"p", "P", "w", "k", "b", "N"} and (user := _USER.match(text, flag.end())):
        return _in_login(text, user)
    return None


def _in_login(text: str, user: re.Match[str]) -> Span | None:
    """Return the secret in `user:password`, or in `token:`, as some APIs take it."""
    if user[1] and (quoted := quoted_at(text, user.start(1))):
        is_password = is_secret(text[user.end() : quoted[1]], Suspicion.PASSWORD)
        span = (user.end(), quoted[1]) if is_password else None
    else:
        span = secret_at(text, user.end(), Suspicion.PASSWORD, Bare.LITERAL)
    if not span and is_secret(text[user.end(1) : user.end() - 1], Suspicion.TOKEN):
        return user.end(1), user.end() - 1
    return span


def _command_before(text: str, place: int) -> str:
    """Return the command up to a place, over continued lines but not past a pipe or `&&`."""
    before = re.sub(r"\\\r?\n", " ", text[max(place - _LONGEST_COMMAND, 0) : place])
    return re.split(r"\n| \| |&&|; |\. ", before)[-1]
