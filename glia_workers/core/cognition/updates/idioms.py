"""Turns of phrase that take more than a fixed replacement to put into the rules' own wording."""

import re

from glia_workers.core.cognition.updates import lexicon as lex

_HOUR_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_HOURS = {word: hour for hour, word in enumerate(_HOUR_WORDS.split(), 1)}
_SPOKEN_TIME = re.compile(
    r"\b(?:(?P<part>half past|(?:a )?quarter past|(?:a )?quarter to) )?"
    rf"(?P<hour>1[0-2]|[1-9]|{'|'.join(_HOURS)})(?P<minutes>:\d\d)?(?: o'clock)? "
    r"in the (?P<half>morning|afternoon|evening)\b"
)
_ENOUGH = re.compile(r"([^;:,]+) (?:is|are) (now )?(?:enough|sufficient) for ([^;:,]+)")


def plainly(sentence: str) -> str:
    """Write a spoken time in figures, and "A is enough for B" as "B needs A"."""
    if " in the " in sentence:
        sentence = _SPOKEN_TIME.sub(_in_figures, sentence)
    if " for " in sentence and (match := _ENOUGH.fullmatch(sentence)):
        needed, now, purpose = match.groups("")
        first = needed.partition(" ")[0].lower()
        if first in lex.AMOUNT_WORDS or first.isdigit():
            return f"{purpose} {now}needs {first}{needed[len(first) :]}"
    return sentence


def _in_figures(time: re.Match[str]) -> str:
    hour, minutes = _HOURS.get(time["hour"]) or int(time["hour"]), time["minutes"] or ":00"
    if part := time["part"]:
        minutes = ":30" if part == "half past" else ":15" if part.endswith("past") else ":45"
        if part.endswith("to"):
            hour = hour - 1 or 12
    return f"{hour}{minutes} {'am' if time['half'] == 'morning' else 'pm'}"
