"""The English word lists that the rules for updates use. `stem` makes a word comparable."""

from glia_workers.core.cognition.claims import lexicon as claims
from glia_workers.core.hdm import tokens
from glia_workers.core.hdm.memo import memo


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _plain_stem(word: str) -> str:
    return tokens.word_terms(word)[-1] if word.isascii() and word.isalpha() else word


# The words of one group mean the same, as far as telling subjects apart goes.
_GROUPS = """
retain retention keep store save persist record; expire expiry expiration valid last lifetime ttl;
require need mandatory must compulsory; max maximum limit cap ceiling largest biggest;
min minimum oldest smallest;
database db; production prod; development dev; repository repo; configuration config;
environment env; operations ops; application app; documentation docs doc; postgres postgresql;
mongo mongodb; kubernetes k8s; directory folder dir; color colour; license licence; own owner;
cost price fee charge; start begin launch; end finish; allow permit; delete remove purge erase wipe;
release ship deploy deployment; import pull fetch ingest; send deliver dispatch; pr pullrequest;
write rewrite rewrote rewritten implement; build rebuild rebuilt compile;
compute recompute calculate recalculate;
authentication auth authenticate; login signin logon; verify verification; approve approval;
wide width; tall height; weigh weight; lose loss; js javascript; ts typescript; e2e endtoend;
refresh renew; rotate rotation; notify notification; backup backedup; review reviewer;
flag toggle; lab laboratory; photo photograph
"""
_SYNONYMS = {
    _plain_stem(word): _plain_stem(group.split()[0])
    for group in _GROUPS.split(";")
    for word in group.split()
}


@memo(1 << 14)
def stem(word: str) -> str:
    """Return the form in which a lower-case word is compared: its stem, or its synonym's."""
    plain = _plain_stem(word)
    return _SYNONYMS.get(plain, plain)


def stems(text: str) -> frozenset[str]:
    """Return the stems of a list of words."""
    return frozenset(map(stem, text.split()))


# Phrases, each with the wording that the rules know.
PHRASES = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'ve": " have",
    "'re": " are",
    "'ll": " will",
    "it's": "it is",
    "i'm": "I am",
    "'s": "",
    "no longer": "now not",
    "any longer": "now",
    "any more": "now",
    "as well": "also",
    "in addition": "also",
    "has to": "must",
    "have to": "must",
    "up to": "max",
    "at most": "max",
    "no more than": "max",
    "at least": "min",
    "turned off": "disabled",
    "switched off": "disabled",
    "turned on": "enabled",
    "switched on": "enabled",
    "times out": "has timeout",
    "time out": "have timeout",
    "for now": "",
    "a single": "one",
    "looks after": "owns",
    "is no more": "is gone",
    "no longer exists": "is gone",
    "pull requests": "prs",
    "pull request": "pr",
    "end-to-end": "e2e",
    "on by default": "enabled default",
    "off by default": "disabled default",
    "by default": "default",
    "in favour of": "; use",
    "in favor of": "; use",
    "every night": "nightly",
    "once a night": "nightly",
    "back up": "backup",
    "bring up": "start",
    "spin up": "start",
    "fire up": "start",
    "start up": "start",
    "sign-off": "approval",
    "logged out after": "timeout after",
    "signed out after": "timeout after",
    "each night": "nightly",
    "a quarter of an hour": "15 minutes",
    "three quarters of an hour": "45 minutes",
}

BE = _words("is are am be was were been being")
AUXILIARIES = BE | _words("has have had do does did must can should shall will may")
NEGATIONS = _words("not no never none nobody nothing neither nor")
PRONOUNS = _words("we you i it they them us he she there everyone anyone everything people")
DETERMINERS = claims.DETERMINERS | _words("that those both such other")
# A phrase that starts with one of these says when a statement holds.
CONDITIONS = _words("if when whenever while unless except during without outside once until where")
PREPOSITIONS = (
    claims.PREPOSITIONS | CONDITIONS | _words("onto against among than about using like off")
)
# After one of these, words that only one of two facts has may limit it to a case of its own.
LIMITING = CONDITIONS | _words("in on for at inside under per before after from to with of")
# A word that two facts have after the two prepositions of a pair stands for two different cases.
OPPOSED = {
    frozenset(pair.split("/"))
    for pair in _words(
        "before/after during/outside in/outside inside/outside with/without if/unless when/unless "
        "above/below over/under from/to during/before during/after"
    )
}
AMOUNT_WORDS = _words(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty thirty "
    "forty fifty sixty seventy eighty ninety "
    "half quarter once twice every hourly daily nightly weekly monthly "
    "yearly annually noon midnight minute hour day week fortnight month year"
)
# What a word before an amount makes of it.
BOUNDS = {
    word: bound
    for bound, words in {
        "max": "max maximum under below less fewer smaller shorter",
        "min": "min minimum over above more larger longer greater",
        "about": "about around roughly approximately nearly almost between",
    }.items()
    for word in words.split()
}
ADVERBS = claims.ADVERBS | _words(
    "only then again first longer anymore instead ever very up out own itself "
    "simply generally usually typically please finally recently already over back"
)
CONJUNCTIONS = _words("and or but which who what how so")
FUNCTION_WORDS = (
    AUXILIARIES
    | NEGATIONS
    | PRONOUNS
    | DETERMINERS
    | PREPOSITIONS
    | ADVERBS
    | CONJUNCTIONS
    | {",", "=", "me", "nowadays"}
)

# A statement with one of these tells of a change.
CHANGE_WORDS = _words(
    "now nowadays anymore henceforth switched moved migrated relocated changed rewrote "
    "rewritten rewriting rebuilt ported upgraded downgraded bumped raised lowered increased "
    "decreased reduced extended shortened doubled halved renamed became updated"
)
# One with these adds to what is known, and takes nothing away.
ADDING = _words("also too additionally another additional alongside besides plus extra added")
# One with these asserts nothing of the present.
HEDGES = _words(
    "might maybe could would perhaps probably possibly apparently ideally hopefully sometimes "
    "occasionally rarely think thinks thought believe believes considering considered proposed "
    "proposes proposal suggested suggests wants want wanted hope hopes worth some several often "
    "tried trying evaluated evaluating discussed whether someday eventually soon wish said says"
)

# Verbs that say little by themselves: "X runs on Y" may mean any way of using Y.
LIGHT_VERBS = stems(
    "use run go get set come give make do happen occur rely back power base handle serve sit live "
    "reside locate host find put work switch move migrate relocate change port upgrade downgrade "
    "bump raise lower increase decrease reduce extend shorten double halve become update configure "
    "pin stay remain default cut equal"
)
# The forms of those verbs that are seldom nouns, and so are light wherever they stand.
LIGHT_WORDS = CHANGE_WORDS | _words("use uses used run runs set get gets go goes default")
# Words by which a denial only says that its subject is not there.
EXISTING = stems("enable allow support available exist")
# Verbs of which only one person or team is the subject at a time.
OWNING_VERBS = stems("own maintain lead head")
# Verbs that say where something is.
PLACING_VERBS = stems("live sit reside locate host store find define move migrate relocate")
# Verbs that only say that an amount belongs to their subject.
MEASURING_VERBS = stems(
    "last cost hold take listen limit carry weigh measure allow accept trigger fire require contain"
)
# The verbs of one family say much the same of an amount, a day or a command.
FAMILIES = (
    stems("keep expire delete hold"),
    stems("send release push export publish import sync upload refresh compute build post backup"),
    stems("start kick open trigger fire schedule"),
    stems("close shut end"),
    stems("support require accept allow limit"),
    stems("reset seed load fill"),
)
# What follows these can have many values at once.
MANY_VALUED = stems(
    "support accept include test expose emit contain compatible available offer provide allow "
    "refer consult speak visit mention "
    "see cover affect fix add read export import know translate share "
    "integrate integration depend require apply show list check validate call return raise throw "
    "enable disable work like log catch ignore skip exclude take"
)
# Nouns that name the attribute which another wording leaves unsaid, as in "the release day is".
ATTRIBUTE_NOUNS = stems(
    "day date time threshold value size length count number amount duration period interval "
    "frequency schedule version format unit location path address name rate level setting tool "
    "library framework provider service system long wide tall deep support"
)
# After a product's name, these stand for the product: "the Jenkins server is gone".
STAND_INS = stems(
    "account contract deal plan subscription licence cluster server "
    "instance setup support integration login"
)
# Things of which several can be on offer at once.
LANGUAGES = _words(
    "english french german spanish portuguese italian dutch polish swedish chinese japanese korean "
    "arabic hindi russian turkish"
)
# Words for the time of a change, which say nothing about its subject.
TIME_WORDS = _words(
    "yesterday today ago last recently week month year sprint quarter spring summer autumn fall "
    "winter january february march april june july august september october november december"
)
VERBS = (
    frozenset(map(stem, claims.VERBS | claims.IMPERATIVES))
    | LIGHT_VERBS
    | MEASURING_VERBS
    | stems(
        "apply carry cover draw offer provide show sync render generate produce install create "
        "add remove fail pass raise throw load parse format lint seed flash print belong mean "
        "import export listen poll scan sort split turn avoid ask tell let treat try pick"
    )
)

# Settings that exist side by side. Facts that name different ones are about different things.
SETTINGS = {
    stem(word): kind
    for kind, words in {
        "environment": "staging production development qa sandbox preview canary ci local locally "
        "uat debug",
        "platform": "windows macos mac linux ios android web desktop mobile",
        "browser": "chrome firefox safari edge",
        "side": "frontend backend client server",
    }.items()
    for word in words.split()
}
