"""Finding the passwords and tokens in the user info of URLs and other addresses."""

import re
from collections.abc import Iterator

from glia_workers.core.text.credentials.values import Span, Suspicion, is_secret

# All up to the next URL or the query, which may hold an `@` of their own.
_AFTER_SCHEME = re.compile(
    r""":(?://|\\/\\/)((?:(?!:(?://|\\/)|\?[a-z_]{1,30}=|</\w|\]\(h)[^\s"`])*+)"""
)
_HOST = re.compile(r"[\w\[/${<%(]")
_PORT = re.compile(r"(?:\d{1,5}|\$?\{[^}]*\}+|\$\w+|<\w+>|%[sd]|[a-z]*port)(?:[/?#,;')\\]|$)")
# With no scheme, as in `user:password@tcp(host)` and Oracle's `user/password@host`.
_AT_HOST = re.compile(r"@(?<=[^\s\"'(\[{/]@)(?:tcp\(|unix\(|//|[a-zA-Z0-9][\w-]{0,60}+[.:/])")
_USER_AND_PASSWORD = re.compile(
    r"(?:\w+=)?(?:(?!jdbc:)[\w.-]+:(?!//|\\/)|(?:jdbc:oracle:\w+:)\w+/)"
)
_LONGEST_LOGIN = 1000


def find(text: str) -> Iterator[Span]:
    """Yield the secrets that come before the `@` of an address."""
    for url in _AFTER_SCHEME.finditer(text):
        if "@" in url[1] and (":" in url[1] or not text.endswith("ssh", 0, url.start())):
            yield from ((url.start(1) + a, url.start(1) + b) for a, b in _in_user_info(url[1]))
    done = 0
    for host in _AT_HOST.finditer(text):
        if span := _with_no_scheme(text, max(host.start() - _LONGEST_LOGIN, done), host):
            yield span
        done = host.start()


def _with_no_scheme(text: str, earliest: int, host: re.Match[str]) -> Span | None:
    """Return the password in the word before a host, which starts no sooner than `earliest`."""
    before = text[earliest : host.start()]
    word = before[max(map(before.rfind, " \t\n\"'`")) + 1 :]
    user = _USER_AND_PASSWORD.match(word)
    if not user and before.removesuffix(word).endswith("sqlplus "):
        user = re.match(r"\w+/", word)
    if not user:
        return None
    is_database = user[0].endswith("/") or host[0].endswith("(")
    password = word[user.end() :]
    if is_secret(password, Suspicion.PASSWORD if is_database else Suspicion.FAINT):
        return host.start() - len(password), host.start()
    return None


def _in_user_info(address: str) -> Iterator[Span]:
    """Yield the secrets in what follows a URL's scheme."""
    at = address.rindex("@")
    while at > 0 and (not _HOST.match(address, at + 1) or _is_in_path(address[:at])):
        at = address.rfind("@", 0, at)
        if address.count("@", at) > 8:
            return
    user, colon, password = address[: max(at, 0)].partition(":")
    if re.search(r"[/?#\[]", user) or (_PORT.match(password) and not password.isdigit()):
        is_host = "." in user or "/" in user or user == "localhost" or "/" in password[:1]
        if is_host or not is_secret(password, Suspicion.TOKEN) or password.count("/") > 1:
            return
    has_password = is_secret(password, Suspicion.PASSWORD) or _is_short_password(password)
    if has_password and password != "x-oauth-basic":
        yield len(user) + len(colon), at
    elif "@" not in user and len(user) >= 16 and is_secret(user, Suspicion.TOKEN):
        yield 0, len(user)


def _is_in_path(before: str) -> bool:
    """Return whether an `@` after this much of an address is in the path behind a host."""
    return bool(re.search(r"@(?:[\w-]+\.[\w.-]+|[a-z]+)(?::\d+)?[/,][\w./,:-]*$", before[-200:]))


def _is_short_password(value: str) -> bool:
    """Return whether a value is one of the short words that only a URL shows to be a password."""
    return bool(re.fullmatch(r"[a-z0-9]{4,5}", value)) and value not in {
        "pass",
        "token",
        "xxxx",
        "xxxxx",
    }
