"""What a fact's text mentions: terms, names from code, paths and amounts, and what it denies."""

import re
from functools import cached_property
from itertools import islice

from glia_workers.core.hdm import tokens

_READ_CHARACTERS = 2000  # of a long fact; its start says what it is about
_MOST_TERMS, _MOST_NAMES, _LONGEST_NAME = 48, 8, 80
# Words that say nothing about code, beyond the tokeniser's stop words.
_PLAIN = """
above actual already always another anything around away back become between cannot either else
enough even ever every everything first get give given go good instead itself just keep know last
like make many may mean must need never new nothing now off often once one only out over own
rather really same see several since still take thing though through two under unless unlike until
up use usual via want way well whole within without work yet yourself aren won shouldn wouldn r
call function method object pass set
"""
_PLAIN_TERMS = tokens.STOP_TERMS | frozenset(tokens.terms(_PLAIN))
NUMBER = re.compile(r"(?<![\w.])v?(\d++(?:\.\d++)*+)(?!xx)")
_QUOTED = re.compile(r"`([^`\n]{1,200})`")
_IDENTIFIER = re.compile(r"(?<![\w-])--[a-z][\w-]*|[^\W\d]\w*(?:-\w+)*")
# An underscore, a capital inside the word, a digit after letters, or two hyphens.
_CODE_LIKE = re.compile(r"_|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|^[a-z]{3,}\d|^--|-\w+-")
_PATH = re.compile(
    r"(?<![\w/.:-])(?:[\w.@-]+/)+[\w.@-]*|(?<![\w/.-])[\w.-]*\.[A-Za-z]\w*(?![\w(/])"
)
# Chinese, Japanese and Korean put no space around a name or a number.
_SCRIPT_CHANGE = re.compile(r"(?<=[!-~])(?=[\u3000-\ud7af])|(?<=[\u3000-\ud7af])(?=[!-~])")
# A sentence that starts in lower case and goes on with a verb, as "connect verifies TLS" does.
_SUBJECT = re.compile(r"\A[a-z]{4,}(?= [a-z]{2,}s\b)")
_VERBATIM = re.compile(r"(?<!\S)[`'\"(]*+([^\s`'\"]*[/%][^\s`'\"]*\w)")
_WORD = re.compile(r"\d++(?:\.\d++)++|\w++")
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b")
_MEMBER = re.compile(r"(?<![\w/-])(\w+)\.(?=([^\W\d]\w{2,})(?![\w./]\w))")
_CLAUSES = re.compile(r"[;:](?=\s)|[.!?](?=\s|$)|\n|, (?:so|but|and|which|because)\b")
_DENIES = re.compile(
    r"(?i)\b(?:not?|never|only|always|neither|nor|cannot|nothing|ignore[sd]?|lacks?|unsupported"
    r"|rejected|must|ha(?:s|ve) to)\b|n['’]t\b"
)
_SHUNS = re.compile(
    r"(?i)\b(?:(?:never|not|don['’]t|no longer|stop(?:ped)?) (?:use|using|call|import|add)|avoid"
    r"|instead of|rather than|(?:switched|moved|migrated) (?:away )?from|dropped|removed|, not)"
    r" (?:the |an? )?(\S+)"
)
_OF_A_SETTING = re.compile(
    r"(?i)\bdefaults?\b|out of the box|\b(?:dis|en)abled\b|\bis (?:on|off)\b"
)


class Mentions:
    """The parts of one fact's text that can be looked for in code."""

    def __init__(self, content: str) -> None:
        text = content[:_READ_CHARACTERS]
        self.text = text if text.isascii() else _SCRIPT_CHANGE.sub(" ", text)

    @cached_property
    def terms(self) -> list[str]:
        """Its distinct terms, in order, without those that any sentence might have."""
        found = dict.fromkeys(tokens.terms(self.text))
        return [term for term in found if term not in _PLAIN_TERMS][:_MOST_TERMS]

    @cached_property
    def shunned(self) -> set[str]:
        """The terms of what it advises against. The code is right to be rid of those."""
        return {term for found in _SHUNS.findall(self.text) for term in tokens.terms(found)}

    @cached_property
    def quoted(self) -> list[str]:
        """What it has in backticks."""
        return _QUOTED.findall(self.text)

    @cached_property
    def verbatim(self) -> list[str]:
        """What it can only have copied from code: URLs, their paths, and formats."""
        return _VERBATIM.findall(self.text)

    @cached_property
    def words(self) -> list[str]:
        """Its words as written, with a number such as 4.95 as one."""
        return _WORD.findall(self.text)

    @cached_property
    def options(self) -> set[str]:
        """Its words that a setting might have as its value, in lower case and without hyphens."""
        found = {word.lower().replace("-", "") for word in _IDENTIFIER.findall(self.text)}
        return {word for word in found if not _PLAIN_TERMS.issuperset(tokens.terms(word))}

    @cached_property
    def names(self) -> list[str]:
        """The words that are written as code is: in backticks, called, or shaped like a name."""
        text = self.text
        for path in self.paths:  # `app.run_hooks` reads like a file too, but `a/b_c.py` is no name
            text = text.replace(path, " ") if "/" in path else text
        quoted = {word for span in self.quoted for word in _IDENTIFIER.findall(span)}
        found = (
            word[0]
            for word in _IDENTIFIER.finditer(text)
            if _CODE_LIKE.search(word[0])
            or text.startswith("(", word.end())
            or (word[0] in quoted and not _PLAIN_TERMS.issuperset(tokens.terms(word[0])))
        )
        names = (name for name in dict.fromkeys(found) if 2 < len(name) < _LONGEST_NAME)
        return [name for name in names if not self.shunned.issuperset(tokens.terms(name))][
            :_MOST_NAMES
        ]

    @cached_property
    def definitions(self) -> dict[str, str]:
        """The words that may name a definition, each with the word before its dot, if any.

        Beside its names, those are members such as `reply.send`, and capitalised words.
        """
        found = dict.fromkeys([*_CAPITALISED.findall(self.text), *self.names], "")
        found |= dict.fromkeys(_SUBJECT.findall(self.text), "")
        found |= {member: owner for owner, member in _MEMBER.findall(self.text)}
        wanted = (name for name in found if not self.shunned.issuperset(tokens.terms(name)))
        return {name: found[name] for name in islice(wanted, _MOST_NAMES)}

    def names_definition(self, symbol: str) -> bool:
        """Return whether it names the definition that has this symbol."""
        owner, _, name = symbol.rpartition(".")
        if name not in self.definitions:
            return False
        # `reply.send` is not `Socket.send`, though `app.from_file` may well be `Config.from_file`.
        written = self.definitions[name].lower()
        return not (owner and written) or written in owner.lower() or bool(_CODE_LIKE.search(name))

    @cached_property
    def paths(self) -> list[str]:
        """The words that may be the path of a file or a folder, or the end of one."""
        found = (path.rstrip("./").removeprefix("./") for path in _PATH.findall(self.text))
        return [path for path in dict.fromkeys(found) if len(path) > 3][:_MOST_NAMES]

    @cached_property
    def denied(self) -> set[str]:
        """The terms of the clauses that deny or limit something, which new code can disprove."""
        clauses = filter(_DENIES.search, _CLAUSES.split(self.text))
        return {term for clause in clauses for term in tokens.terms(clause)}

    @property
    def tells_a_setting(self) -> bool:
        """Whether it speaks of a default, or of something being on or off."""
        return bool(_OF_A_SETTING.search(self.text))

    @cached_property
    def numbers(self) -> set[str]:
        """Its numbers and versions, as written."""
        return set(NUMBER.findall(self.text))

    @cached_property
    def amounts(self) -> set[float]:
        """The numbers that code might write its amounts as: an hour is also 3600 and 60."""
        return {
            round(amount / size, 6)
            for sort, amount in self._quantities
            for size in _UNIT_SIZES.get(sort, (1,))
        }

    @cached_property
    def seconds(self) -> set[float]:
        """Its lengths of time."""
        return {round(amount, 6) for sort, amount in self._quantities if sort in _TIMES}

    @cached_property
    def _quantities(self) -> list[tuple[str, float]]:
        from glia_workers.core.cognition.claims import quantities  # readers seldom need its tables

        words = re.findall(r"[$€£]?\w(?:[\w,.-]*\w)?|%", self.text)
        return [
            (found.sort, _number(value))
            for found in quantities.found_in(words)
            # "One" with no unit is seldom an amount.
            if found.sort.startswith("#")
            and (found.sort in _UNIT_SIZES or words[found.start].lower() not in ("one", "once"))
            for value in found.value
        ]


_TIMES = ("#time", "#period")
# The units that code counts each sort of amount in, as multiples of the base unit.
_UNIT_SIZES: dict[str, tuple[float, ...]] = {
    **dict.fromkeys(_TIMES, (0.001, 1, 60, 3600, 86400)),
    "#bytes": (1, 1000, 1024, 1000**2, 1024**2),
    "#share": (0.01, 1),
}


def _number(fraction: str) -> float:
    above, _, below = fraction.partition("/")
    return int(above) / int(below or 1)
