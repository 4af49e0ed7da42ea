"""Spotting standing instructions and corrections in English, by their wording.

A sentence counts if it tells the agent how to work and says that this is to last. A request for one
task, a wish for how the program should behave, and a complaint do not. In doubt, it does not count.
"""

import re

from glia_workers.core.cognition.instructions import gist, typed

_LONGEST = 300  # characters of an instruction
_EMPTY_TERMS = gist.plain_terms("use run edit touch change add")  # which say nothing by themselves
_MOST = 8  # instructions in one message; more are a list that was pasted


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


def _any(words: str) -> str:
    return rf"(?:{'|'.join(words.split())})\b"


# What one does when working on a project, as against what its program does.
_WORK = _any(
    """use prefer avoid run commit push force-push pull merge rebase squash amend branch tag bump
    release deploy publish install import export edit touch modify change delete remove add put
    keep write name prefix indent format reformat lint test mock stub document comment update
    regenerate generate rebuild build ask tell explain answer reply respond check verify follow
    stick pin hard-?code log print store create include activate work leave skip disable read
    sign wrap annotate type spell mention review open make do go start call define declare"""
)
_BEHAVIOUR = _any(
    """show display hide render return redirect retry set default sort select load send emit raise
    throw allow accept reject enable expand collapse scroll focus highlight appear close fall lose
    fail treat be"""
)
# What follows "always" or "never" in a sentence that is no command.
_NO_VERB = (
    rf"(?:\w{{2,}}[^e]ed|\w{{3,}}ing|\w+[^su]s|{_any('the a an this that it i in on at to so')}|"
    rf"{_any('mind again seen been had heard got gotten done said thought knew saw was')}|"
    rf"{_any('good nice happy same one when if after before with and or true false null')})\b"
)
_NOT = r"(?:do not|don'?t|never)"
_ADVERB = r"(?:always|never(?:,? ever)?|only ever|(?:do not|don'?t) ever)"
_COMMAND = rf"(?:please |just |only )?(?:(?:{_NOT}|{_ADVERB}) )?{_WORK}"
_PROJECT = r"(?:this|our) (?:repo(?:sitory)?|monorepo|project|code ?base|package|team)\b"
_NAME = r"(?!(?:an?|the|this|that|these|those|it|them|my|your)\b)[\w@./+-]+"

_FROM_NOW_ON = (
    r"from (?:now|here) on(?: out|wards?)?|(?:going|moving) forwards?|(?:in|for) (?:the )?future"
    r"(?: reference)?|next time|as a (?:general )?rule|by convention"
)
_LASTING = _pattern(rf"\b(?:{_FROM_NOW_ON}|(?:anywhere )?(?:in|for|across|throughout) {_PROJECT})")
_FOR_GOOD = _pattern(rf"\b(?:{_FROM_NOW_ON})\b")
_LEAD_IN = _pattern(
    r"(?:(?:no+|nope|wrong|ok(?:ay)?|yes|yeah|also|and|but|so|oh|ugh|hey|wait|actually|again|btw"
    r"|by the way|thanks|thank you|fyi|one more thing|(?:great|good|note|important)(?! \w))"
    r"\b[\s,:;!–—-]+)+"
)
_CORRECTING = _pattern(r"(?:no+|nope|wrong|ugh|again|that'?s wrong)\b")
_ADDRESS = _pattern(
    r"(?:(?:please|pls|(?:can|could|would) you|let'?s|you (?:should|must|need to|have to)"
    r"|i(?: want| need|'d like| would like) you to|(?:make|be) sure (?:that )?(?:you|to)"
    r"|remember to|try to),? )*"
)
_ONE_TASK = _pattern(
    r"\b(?:for (?:this|that|these|now|the moment|the time being)|right now|today|tonight|yet|until"
    r"|this (?:once|time)"
    r"|(?:this|that|the current) (?:task|pr|pull request|change|fix|ticket|issue|bug|session|branch"
    r"|library|approach|pattern"
    r"|commit|test|function|method|file|case|one|page|refactor\w*|conversation|chat|run|step)"
    r"|not now|while you|in here|above|below|maybe|probably|perhaps)\b"
)
# "Never touch that file" means nothing outside its conversation.
_POINTING = _pattern(
    rf"(?:{_ADVERB}|{_NOT}|stop)? ?\w+ (?:it|them|so|that|this|those|these)\b(?: \w+){{0,2}}\W*$"
)
_QUESTION = _pattern(
    r"(?:why|how(?! many times)|what|when did|should|shall|do (?:we|you|i)|does|did|is|are)\b"
)
_AFTERTHOUGHT = _pattern(r"[.!] +(?=ever[.!]*(?:\n|$))")  # as in "Don't do it. Ever."
_REQUEST = _pattern(
    rf"(?:please )?{_any('add implement build create make write fix change update')}"
)
_QUOTED = re.compile(r"`[^`]*`|\"[^\"]*\"|“[^“”]*”")
_CLAUSE = _pattern(
    r"[,;:] +(?:(?:so|and|but|then) )?| [-–—]+ | (?:and|but|so) (?=always|never|please)"
)

# Each of these is a standing instruction wherever a clause starts with it.
_STANDING = _pattern(
    "|".join(
        (
            rf"{_ADVERB} {_WORK}",
            rf"we (?:should |must )?(?:always|never) {_WORK}",
            rf"(?:we (?:only |do not |don'?t )?use|we prefer) {_NAME}(?: [\w-]+){{0,2}} here\b",
            rf"(?:we use|we prefer|{_PROJECT} uses) {_NAME}(?: [\w-]+){{0,3}}"
            rf"(?:,? (?:and )?not|,? never| instead of| rather than| over) {_NAME}",
            rf"use {_NAME}(?: here)?(?:,? not|,? never) {_NAME}(?: here)?\W*$",
            rf"{_NOT} use {_NAME}(?: here)?[,;] use {_NAME}(?: here| instead)?\W*$",
            r"[\w ]+ (?:should|must) not be \w+ed ever\b",
            rf"{_NOT} {_WORK}.*(?:\bever\W*$|\banywhere\b|\bby hand\b|\bagain,)",
            rf"(?:(?:whenever|(?:every|each|any) ?time) (?:you|we) {_any('finish fix')}|"
            rf"(?:whenever|(?:every|each|any) ?time) (?:you|we) {_WORK}|(?:before|after) "
            rf"(?:every|each|any) {_any('commit push change edit release merge pr task')})"
            rf"[^,]*, {_COMMAND}",
            rf"stop {_any('using adding putting writing committing pushing creating doing')}"
            r" (?!(?:the|this|that|it|them|so)\b)",
            r"(?:our|the team's) (?:convention|policy|rule|standard) is\b",
            r"under no circumstances\b|make it a (?:habit|rule)\b|i never want (?:you )?to\b",
            rf"in general,? {_COMMAND}",
        )
    )
)
# These are standing instructions only at the start of a sentence.
_ANNOUNCED = _pattern(
    r"(?:remember|keep in mind)(?: that\b(?! (?:time|bug|error|issue)\b)| this:|[:,])"
    r"|(?:(?:new|general|house|project) )?(?:rule|convention|policy):"
    r"|(?:for future reference|by convention),"
    rf"|(?:i(?:'ve| have)? (?:already )?told you|how many times)[^,:]*[,:] {_COMMAND}"
)
# These are too, unless they come with a request, of which they are then likely a part.
_ALONE = _pattern(
    rf"{_ADVERB} (?!{_NO_VERB}|{_BEHAVIOUR})[a-z]+[ ,]"
    rf"|{_NAME}(?: [\w-]+){{0,2}}(?<=[a-rt-z]s) (?:should|must) (?:always|never) "
    rf"(?:be \w+(?:ed|en)\b|live|hit|have|{_WORK})"
)
_CORRECTION = _pattern(
    rf"use {_NAME}(?: [\w-]+)? (?:instead of|rather than) {_NAME}"
    rf"|we (?:do not |don'?t )?use {_NAME}"
    rf"|{_NOT} use {_NAME}(?: here)?(?:\W*$|[,;] )"
    rf"|{_NOT} {_any('edit touch modify change')} .*{_any('generated vendored lock-?files?')}"
)
_DIRECTIVE = _pattern(rf"{_COMMAND}|(?:we|you) (?:(?:should|must|will|{_NOT}|always) )*{_WORK}")
_PROJECTS_WAY = _pattern(
    rf"(?:(?:we|you) (?:(?:should|must|{_NOT}|always|only) )*{_WORK}|{_NOT} {_WORK}"
    rf"|{_any('use prefer avoid indent')}|.*\b(?:is|are) (?:always|never) \w+(?:ed|en)\b)"
)


def instructions(message: str) -> list[str]:
    """Return the standing instructions that a user typed in a message, in their own words."""
    own, doubtful = typed.split(_AFTERTHOUGHT.sub(", ", message))
    is_correction = bool(_CORRECTING.match(message))
    has_request = any(map(_REQUEST.match, own))
    found = [
        _without_lead_in(sentence)
        for sentence in map(_without_request, (*own, *filter(_LASTING.search, doubtful)))
        if _is_standing(sentence, is_correction=is_correction, has_request=has_request)
        and gist.plain_terms(_without_lead_in(sentence)) - _EMPTY_TERMS
    ]
    return list(dict.fromkeys(found)) if len(found) <= _MOST else []


def _is_standing(sentence: str, *, is_correction: bool, has_request: bool) -> bool:
    if len(sentence) > _LONGEST:
        return False
    said = " ".join(_QUOTED.sub("NAME", _without_lead_in(sentence)).replace("*", "").split())
    is_polite = said.lower().startswith(("can you", "could you", "would you"))
    if (said.endswith("?") and not is_polite) or _QUESTION.match(said):
        return False
    if _ONE_TASK.search(_LASTING.sub("", said)):
        return False
    bare = _without_address(_LASTING.sub("", said).lstrip(" ,:"))
    if _POINTING.match(bare):
        return False
    clauses = (said[mark.end() :] for mark in _CLAUSE.finditer(said))
    return bool(
        _STANDING.match(bare)
        or any(_STANDING.match(_without_address(clause)) for clause in clauses)
        or _ANNOUNCED.match(_without_address(said))
        or (_FOR_GOOD.search(said) and _DIRECTIVE.match(bare))
        or (_LASTING.search(said) and _PROJECTS_WAY.match(bare))
        or (is_correction and _CORRECTION.match(bare))
        or (not has_request and _ALONE.match(bare))
    )


def _without_request(sentence: str) -> str:
    """Drop the request from a sentence such as "add a route, and always use pnpm here"."""
    if len(sentence) <= _LONGEST and _REQUEST.match(sentence) and not _ONE_TASK.search(sentence):
        for mark in _CLAUSE.finditer(_QUOTED.sub(lambda found: "x" * len(found[0]), sentence)):
            if _STANDING.match(_without_address(rest := sentence[mark.end() :])):
                return rest
    return sentence


def _without_lead_in(sentence: str) -> str:
    """Drop an opening "no," or "also", which makes no sense outside the conversation."""
    found = _LEAD_IN.match(sentence)
    return sentence[found.end() :] if found else sentence


def _without_address(text: str) -> str:
    """Drop an opening "please" or "you should", to leave the command."""
    return _ADDRESS.sub("", text, count=1)
