"""Finding the credentials in HTTP's authorization headers and cookies."""

import re
from collections.abc import Iterator

from glia_workers.core.text.credentials.keywords import keyword
from glia_workers.core.text.credentials.literals import is_code
from glia_workers.core.text.credentials.values import Span, Suspicion, is_secret

# These are matched against the text in lower case.
_LINK = r"""[\\"'`\]*]{0,9}+[ ]?(?:=>|[:=,(]|[ ])[ \\"'`*]{0,12}+"""
_VALUE = r"([\w.~+/:|%-]{8,}+=*+)"
_AUTHORIZATION = re.compile(
    rf"{keyword('authorization')}{_LINK}([a-z][a-z-]{{1,20}}+[ ]++)?{_VALUE}"
)
_SCHEME = re.compile(rf"b(?:earer|asic)(:?[ ]){_VALUE}")
_COOKIES = re.compile(rf"{keyword('cookie')}s?{_LINK}(?=[\w.-]{{1,60}}+=)")
_COOKIE = re.compile(r"""([\w.-]{1,60}+)=([^\s;"'`\\]*+)(?:;[ ]?(?:(?:secure|httponly);[ ]?)*+)?""")


def find(text: str, lowered: str) -> Iterator[Span]:
    """Yield the secrets in headers. `lowered` is the text in lower case ASCII."""
    for found in _AUTHORIZATION.finditer(lowered):
        has_scheme = found[1] and found[1].strip() in {"bearer", "basic", "token"}
        yield from _credential(text, found, Suspicion.LIKELY if has_scheme else Suspicion.TOKEN)
    for found in _SCHEME.finditer(lowered):
        yield from _credential(text, found, Suspicion.TOKEN)
    done = 0
    for header in _COOKIES.finditer(lowered):
        if header.end() >= done:
            done = header.end()
            while cookie := _COOKIE.match(lowered, done):
                done = cookie.end()
                yield from _cookie(text, cookie)


def _credential(text: str, found: re.Match[str], suspicion: Suspicion) -> Iterator[Span]:
    start = found.start(2)
    value = text[start : found.end(2)].rstrip(".:")
    if is_secret(value, suspicion) and not is_code(value[:120]):
        yield start, start + len(value)


def _cookie(text: str, cookie: re.Match[str]) -> Iterator[Span]:
    if cookie[1] not in {"path", "domain", "expires", "max-age", "samesite"}:
        is_session = re.search("sess|sid|auth|token", cookie[1]) and len(cookie[2]) >= 12
        yield from _credential(text, cookie, Suspicion.LIKELY if is_session else Suspicion.TOKEN)
