"""Telling what a file is for, by the conventions that most ecosystems share."""

import re
from pathlib import PurePosixPath

from glia_workers.core.model.glyph import Role

# The first that matches the path decides.
_BY_PATH = [
    (role, re.compile(pattern, re.VERBOSE))
    for role, pattern in (
        (
            Role.GENERATED,
            r"""(^|/)(vendor|_vendor|third[_-]?party|node_modules|dist|generated|__snapshots__
                     |[^/]+\.(dist|egg)-info)/
            | [.-](min\.\w+|lock|lock\.json|lock\.yaml|lockfile|map|snap|pb\.\w+|g\.\w+)$
            | \.(bak|old|orig|rej)$  # the copies that editors, merges and patches leave
            | (_pb2\w*\.pyi?|[._]generated\.\w+|\.[Dd]esigner\.cs|(^|/)go\.sum)$""",
        ),
        (
            Role.TRANSLATION,
            r"\.(pot?|xliff?|arb|strings|resx)$ | (^|/)(locales?|i18n|l10n|translations)/[^/]+/"
            r"| (^|/)(locales?|i18n|l10n|translations)/[a-z]{2}([-_]\w+)?\.\w+$",
        ),
        (
            Role.TEST,
            r"""(^|/)(tests?|__tests__|testdata|e2e|__mocks__|\w*\.?Tests?)/
            | (^|/)specs?/.*\.(?!md$|rst$|txt$)\w+$ | (^|/)(test_[^/]*|tests|conftest)\.\w+$
            | [._-](tests?|spec|test-d|unittest)\.\w+$ | [a-z0-9](Tests?|Spec)\.\w+$
            | \.feature$""",
        ),
        (
            Role.CHANGELOG,
            r"(?i)(^|/)(change(log|s)|history|news|release[-_]?notes)(\.(md|rst|txt|adoc))?$"
            r"| (^|/)(changelog|releases|release[-_]?notes|\.changeset)/.*\.(md|rst|txt)$",
        ),
        (
            Role.DOCS,
            r"(?i)\.(md|mdx|markdown|rst|adoc|org|tex)$"
            r"| (^|/)(docs?|documentation)/.*\.(txt|html)$"
            r"| (^|/)(readme|licen[cs]e|copying|notice|authors|contributing)(\.txt)?$",
        ),
        (Role.EXAMPLE, r"(^|/)(examples?|samples?|demos?|benchmarks?|benches|docs?)/"),
        (Role.DECLARATION, r"\.(d\.[cm]?ts|pyi|rbs)$"),
        (
            Role.CONFIG,
            r"\.(json[c5]?|ya?ml|toml|ini|cfg|conf|properties|xml|gradle|cmake)$ | (^|/)\.[^/]+$"
            r"| (^|/)(Dockerfile|Makefile|Procfile|Gemfile|CMakeLists\.txt|requirements.*\.txt)$",
        ),
        (Role.ASSET, r"\.(svg|css|csv|tsv|log|ndjson|jsonl|html?)$"),
    )
]
_GENERATED = re.compile(
    r"(?i)@generated|\b(auto-?generated|generated (by|from|code))\b.*\bdo not (edit|modify)"
    r"|this (file|code) (is|was|has been) (auto(matically)?[- ]?)?generated",
    re.DOTALL,
)


def role(path: str, text: str) -> Role:
    """Return a file's role, from its path or from a notice that says that it was generated."""
    if _GENERATED.search(text[:500]):
        from glia_workers.core.extract.languages import BY_SUFFIX  # which imports tree-sitter

        if PurePosixPath(path).suffix in BY_SUFFIX:
            return Role.GENERATED
    for found, pattern in _BY_PATH:
        if pattern.search(path):
            return found
    return Role.DOCS if path.endswith(".txt") else Role.SOURCE
