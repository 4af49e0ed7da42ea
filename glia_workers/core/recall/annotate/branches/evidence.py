"""Choosing, among a branch's changes, those that a fact is about. A general fact has none.

A fact is about a change in the code that it is tied to, and about a line that has its value or
something that it names and that the repository never had before.
"""

import keyword
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from glia_workers.core.extract import roles
from glia_workers.core.hdm import tokens
from glia_workers.core.model.glyph import Role
from glia_workers.core.recall.annotate.branches import marks
from glia_workers.core.recall.annotate.branches.marks import Change
from glia_workers.core.recall.annotate.ties import literals as literal_values
from glia_workers.core.system.git_diff import FileDiff, Hunk

# The shared facts repeat every fact's words, and a lock file has every word there is.
OUR_FILES = ("brain.ndjson", "brain-facts", ".glia")
_LOCK_FILE = re.compile(r"[.-]lock(?:\.\w+)?$|go\.sum$")
_PROSE_FILE = re.compile(r"\.(?:md|mdx|markdown|rst|txt|adoc)$", re.IGNORECASE)
_COMMENT = re.compile(r"\s*+(?:#(?!define|include|\[)|//|/\*|\*|--|<!--|\"\"\"|$)")
# A habit or a rule may share plain words with any code by chance.
_HABIT = re.compile(
    r"\s*+(?:(?:I|we|the user|the team)\s++(?:\w++\s++)?(?:prefer|like|want|hate|dislike)"
    r"|(?:(?:I|we)\s++)?(?:always|never|usually)|prefer|please)",
    re.IGNORECASE,
)
_THIS_BRANCH = r"\bthis\s(?:feature\s)?(?:branch|PR|pull\srequest|merge\srequest)\b"
_NAME = re.compile(r"`[^`\n]*`|\w++(?=\()|\w*(?:[^\W_]_\w|[a-z][A-Z])\w*")
_PROPER_NOUN = re.compile(r"(?<=[\w,] )[A-Z]\w+")
_IMPORT = re.compile(r"^(?:import|from|use|using|#include)\b|\brequire\b")
_LITERAL = r"\b\d[\w.]*|\"[^\"\n]*\"|'[^'\n]*'|\b(?:[Tt]rue|[Ff]alse)\b"
_SETTING = re.compile(rf"(.*?(?:[=:]|\breturn ))\s*((?:{_LITERAL}|[\s*+-])++)[,;]?")
_LONGEST_SETTING = 200  # characters
_KEYWORDS = f"{' '.join(keyword.kwlist)} const let var function func export public private new self"
_IGNORED = tokens.STOP_TERMS | set(tokens.terms(f"{_KEYWORDS} use code file branch commit"))
_LONGEST_FACT = 2000  # characters that are read; a longer text says its subject at the start
_MOST_WORDS = 12  # that the repository is searched for
_LINES_AFTER = 5  # that are taken with a line that starts a definition

Span = tuple[str, int, int]  # a path, with the first and the last line


class Subject(NamedTuple):
    """A fact's text, and the code that it is tied to."""

    text: str
    spans: Sequence[Span] = ()  # of its `about`
    inferred: Sequence[Span] = ()  # of the definitions that it names or describes
    # The values and dependencies of its tie that it states: a name, and a literal or nothing.
    values: Sequence[tuple[str, str]] = ()
    files: Collection[str] = ()  # of its tie


class _Mention(NamedTuple):
    """An added line, or the name of a new file, that has some of a fact's terms."""

    change: Change
    shared: set[str]
    fresh: set[str]  # those that the lines which it replaced lack
    is_code: bool  # and neither prose nor a test
    defines: set[str]  # the terms of the name that it gives to something, or of what it imports


def names_branch(text: str, branch: str) -> bool:
    """Return whether a fact says in so many words that it is about a branch."""
    name = re.escape(branch)
    bare = [rf"(?<![\w/-]){name}(?![\w/-])"] if "/" in branch else []
    ways = [_THIS_BRANCH, rf"\bbranch\W{{1,3}}{name}(?![\w-])", rf"\b{name}\W{{1,3}}branch", *bare]
    return bool(re.search("|".join(ways), text[:_LONGEST_FACT], re.IGNORECASE))


def without_noise(diff: Sequence[FileDiff]) -> list[FileDiff]:
    """Leave out the files that are no part of anyone's work."""
    return [
        file
        for file in diff
        if file.path.split("/")[0] not in OUR_FILES and file.path != ".gitattributes"
        if file.path.isprintable() and not _LOCK_FILE.search(file.path)
    ]


def changes_of(diff: Sequence[FileDiff]) -> list[Change]:
    """Return all the changes of a diff, one for each hunk or for a file that has none."""
    return [
        Change(file, hunk.added, hunk.removed) for file in diff for hunk in file.hunks or [Hunk(0)]
    ]


def changes_about(
    subject: Subject, diff: Sequence[FileDiff], among_old: Callable[[Collection[str]], set[str]]
) -> list[Change]:
    """Return the changes that a fact is about, the surest first.

    `among_old` returns those of some words that the repository had before the branch.
    """
    text = subject.text[:_LONGEST_FACT]
    names = set(tokens.words(" ".join(_NAME.findall(text))))
    found = [*_in_spans(subject.spans, diff), *_named_files(text, diff), *_removals(names, diff)]
    words = names if _HABIT.match(text) else set(tokens.words(text))
    by_term = {terms[-1]: word for word in sorted(words) if (terms := tokens.word_terms(word))}
    by_term = {term: word for term, word in by_term.items() if term not in _IGNORED}
    found += [c for c in _in_spans(subject.inferred, diff) if _touches(c, by_term, names)]
    found += [] if _HABIT.match(text) else _values_set(subject, diff, among_old)
    mentions = sorted(_mentions(by_term, diff), key=lambda each: -len(each.shared))
    found += [each.change for each in mentions if _has_the_value(each)]
    fresh = {term for each in mentions for term in each.fresh if not term.isdigit()}
    likeliest = sorted(fresh, key=lambda term: (by_term[term] not in names, -len(term), term))
    # A plain word is looked for by its stem, so that `invoices` is not new beside `invoice`.
    sought = {
        term: by_term[term] if by_term[term] in names else term.removesuffix("i") or term
        for term in likeliest[:_MOST_WORDS]
    }
    old = among_old(sought.values()) if sought else set()
    new = {term for term, word in sought.items() if word not in old}
    proper = set(tokens.terms(" ".join(_PROPER_NOUN.findall(text))))
    in_code = {term for each in mentions if each.is_code for term in each.fresh & new}
    for each in mentions:
        here = each.fresh & new
        named = tuple(sorted(by_term[term] for term in here if by_term[term] in names))
        is_telling = len(in_code) > 1 or len(each.fresh) > 1 or here & (each.defines | proper)
        is_repeated = len(here) > 1 and len(each.shared) > len(by_term) / 2
        if named or (here and each.is_code and is_telling) or is_repeated:
            found.append(each.change._replace(names=named))
    return found


def _values_set(
    subject: Subject, diff: Sequence[FileDiff], among_old: Callable[[Collection[str]], set[str]]
) -> Iterator[Change]:
    """Yield the lines that gave a name the value which a fact states, or added its dependency."""
    changes = changes_of([file for file in diff if file.path in subject.files])
    for name, value in subject.values if changes else ():
        word, literal = name.partition("(")[0].lower(), marks.bare(value)
        given = [(c, [x for x in c.added if _gives(x, word, literal)]) for c in changes]
        if not any(lines for _, lines in given):
            continue
        # Otherwise the line was only moved or retyped, or the package was already in use.
        is_new = not any(_gives(x, word, literal) for c in changes_of(diff) for x in c.removed)
        if is_new and (value or not among_old([word])):
            yield from (Change(c.file, lines, c.removed) for c, lines in given if lines)


def _gives(line: str, word: str, literal: str) -> bool:
    """Return whether a line of code has a name, and a literal or the amount that it stands for."""
    if word not in line.lower() or _COMMENT.match(line):
        return False
    found = (
        literal_values.amount_of(value)
        for _, value in literal_values.in_code(line[:_LONGEST_SETTING])
    )
    amount = literal_values.amount_of(literal)
    is_written = re.search(rf"(?<!\d){re.escape(literal)}(?!\d)", marks.bare(line))
    return bool(is_written or (amount is not None and amount in found))


def _in_spans(spans: Sequence[Span], diff: Sequence[FileDiff]) -> Iterator[Change]:
    """Yield the changes within some runs of lines, other than those to layout and comments."""
    for path, first, last in spans:
        for file in (file for file in diff if file.path == path):
            is_prose = _PROSE_FILE.search(path)
            for hunk in file.hunks:
                added = [x for n, x in enumerate(hunk.added, hunk.first) if first <= n <= last]
                is_inside = added or (not hunk.added and _was_removed_from(hunk, first, last))
                before, after = (
                    marks.bare("".join(x for x in lines if is_prose or not _COMMENT.match(x)))
                    for lines in (hunk.removed, added)
                )
                if is_inside and before != after:
                    yield Change(file, added, hunk.removed)


def _touches(change: Change, terms: Collection[str], names: Collection[str]) -> bool:
    """Return whether a change in a fact's code bears on the fact, as a new type or branch does not.

    It does if it sets another value, or brings or takes away a name or most of the fact's terms.
    """
    sides = [[x for x in side if not _COMMENT.match(x)] for side in (change.removed, change.added)]
    before, after = (set(tokens.terms("\n".join(lines))) for lines in sides)
    differing = (before ^ after).intersection(terms)
    named = {tokens.word_terms(name)[-1] for name in names if tokens.word_terms(name)}
    old, new = (dict(filter(None, map(_setting, lines))) for lines in sides)
    is_set_anew = any(old[name] != new[name] for name in old.keys() & new.keys())
    return is_set_anew or bool(differing & named) or len(differing) > len(terms) / 3


def _setting(line: str) -> tuple[str, str] | None:
    """Return what a line sets or returns, and the literal value, if it does no more than that."""
    found = _SETTING.fullmatch(line[:_LONGEST_SETTING].strip())
    return (found[1], marks.bare(found[2])) if found else None


def _was_removed_from(hunk: Hunk, first: int, last: int) -> bool:
    """Return whether some removed lines were within a definition, or were the end of its body."""
    start = hunk.removed[0] if hunk.removed else ""
    is_body = start[:1].isspace() and start.strip() and not marks.defined_by(start)
    return first <= hunk.first < last or (hunk.first == last and bool(is_body))


def _named_files(text: str, diff: Sequence[FileDiff]) -> Iterator[Change]:
    """Yield the new, moved and deleted files that a fact names."""
    named = {word.rstrip(".") for word in re.findall(r"[\w./-]+", text) if {".", "/"} & set(word)}
    for file in diff:
        if file.is_deleted or file.path != file.old_path:
            name = file.path.rpartition("/")[2]
            is_new_name = file.is_deleted or name != (file.old_path or "").rpartition("/")[2]
            if file.path in named or (is_new_name and name in named):
                yield changes_of([file])[0]


def _removals(names: set[str], diff: Sequence[FileDiff]) -> Iterator[Change]:
    """Yield the lines that defined one of these names, which no new line defines."""
    names = {name for name in names if not name.startswith("__")}  # every class has those
    changes = changes_of(diff) if names else []

    def defining(lines: Sequence[str]) -> dict[str, str]:
        candidates = (line for line in lines if any(name in line for name in names))
        return {name: line for line in candidates if (name := marks.defined_by(line)) in names}

    kept = {name for change in changes for name in defining(change.added)}
    for change in changes:
        if lines := [line for name, line in defining(change.removed).items() if name not in kept]:
            yield Change(change.file, [], lines)


def _mentions(terms: Collection[str], diff: Sequence[FileDiff]) -> Iterator[_Mention]:
    """Yield the added lines, and the new files by their names, that have any of some terms."""
    if not terms:
        return
    # Most lines of a long diff can be passed over without finding their terms.
    may_have = re.compile("|".join(re.escape(term[:3].removesuffix("i") or term) for term in terms))
    for file in diff:
        is_code = not _PROSE_FILE.search(file.path) and roles.role(file.path, "") != Role.TEST
        if file.old_path is None:
            stem = set(tokens.terms(file.path.rpartition("/")[2].partition(".")[0]))
            if shared := stem.intersection(terms):
                yield _Mention(changes_of([file])[0], shared, shared, is_code, stem)
        for hunk in file.hunks:
            old: set[str] | None = None
            for at, line in enumerate(hunk.added):
                if not may_have.search(tokens.fold(line).replace("_", "")):
                    continue
                if shared := set(tokens.terms(line)).intersection(terms):
                    old = set(tokens.terms(" ".join(hunk.removed))) if old is None else old
                    name = marks.defined_by(line)
                    lines = _block(hunk.added, at) if name else [line]
                    is_plain = is_code and not _COMMENT.match(line)
                    change = Change(file, lines, hunk.removed)
                    defines = set(tokens.terms(line if _IMPORT.search(line) else name))
                    yield _Mention(change, shared, shared - old, is_plain, defines)


def _block(lines: Sequence[str], at: int) -> list[str]:
    """Return a line with the first of those that are indented below it."""
    indent = len(lines[at]) - len(lines[at].lstrip())
    block = [lines[at]]
    for line in lines[at + 1 : at + 1 + _LINES_AFTER]:
        if len(line) - len(line.lstrip()) <= indent:
            break
        block.append(line)
    return block


def _has_the_value(mention: _Mention) -> bool:
    """Return whether a line gives the fact's subject a new value that the fact states too."""
    line = "".join(mention.change.added[:1])
    if not mention.is_code or not re.search("[=:(]", line):
        return False
    literals = re.findall(_LITERAL, line)
    if roles.role(mention.change.file.path, "") == Role.CONFIG:  # where words need no quotes
        literals += re.split("[=:]", line, maxsplit=1)[1:]
    # The words of a sentence in quotes are no value.
    values = set(tokens.terms(" ".join(each for each in literals if len(each.split()) <= 2)))
    stated, subject = mention.fresh & values, mention.shared - values
    is_replaced = subject - mention.fresh
    return bool(stated and subject and (is_replaced or any(map(str.isdigit, stated))))
