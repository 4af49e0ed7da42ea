"""The English word lists that the rules for claims use."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _groups(text: str) -> dict[str, str]:
    """Map each word to the first word of its group. Semicolons separate the groups."""
    return {word: words[0] for words in map(str.split, text.split(";")) for word in words}


BE = _words("is are am be")
AUXILIARIES = BE | _words("has have do does must can should shall")
DETERMINERS = _words("the a an our my its their his her your each every all any this these")
PREPOSITIONS = _words(
    "in on at to for of by with from as under over above below into per via through during within "
    "after before until without outside inside between behind across"
)
CONDITIONS = _words("if when whenever while where that which who")
NEGATIONS = _words("not no never none")
ADVERBS = _words(
    "always now currently still actually also entirely exactly just really today directly normally "
    "completely fully strictly officially both already"
)
# Nothing is claimed by a sentence that hedges, reports, excepts, or is about another time.
DOUBTS = _words(
    "might maybe could would will perhaps probably possibly likely apparently seems seem sometimes "
    "often usually typically occasionally mostly rarely seldom some several few was were had did "
    "formerly previously originally initially ago yesterday tomorrow think thinks thinking believe "
    "believes says said suggests suggested proposes proposed wants want planned considering "
    "consider hopes hope wrongly supposedly unless except either whether etc e.g roughly "
    "approximately nearly almost another too"
)
# As a subject, these could be anything.
VAGUE = _words("it this that they these those he she you here what which who one everything")
PERSONAL = _words("i my me")
# Words left out of keys. They say little of which thing is meant, so two sentences that differ
# only in them are compared.
LIGHT = (
    AUXILIARIES
    | DETERMINERS
    | ADVERBS
    | NEGATIONS
    | (
        PREPOSITIONS
        - _words("from after before until without outside during under over above below")
    )
    | _words(
        "we there been being it them use uses using used run runs running get gets set sets take "
        "takes hold holds go goes listen listens listening exposed served configured value long "
        "large big high total ship ships direct pay pays paying much happen happens occur occurs"
    )
)
# Each word, with the one that stands for it in a key.
SYNONYMS = _groups(
    "retain retained retains retention keep keeps kept store stores stored; expire expires expiry "
    "expiration valid lasts lifetime ttl; due deadline; child children kid kids; name named "
    "called; own owns owned owner belongs belong; depend depends dependency dependencies; require "
    "requires required need needs mandatory; max maximum limit limits limited cap capped; min "
    "minimum; database db; production prod; development dev; repository repo; configuration "
    "config; environment env; postgres postgresql; cost costs price priced; start starts begin "
    "begins; allow allows allowed permit permits permitted; weigh weighs weight; old age aged; "
    "wide width; tall height; license licensed licence; directory folder dir; commit committed "
    "checked; timezone tz; color colour; kubernetes k8s; sync synchronous synchronously; manager "
    "boss; null nullable; delete deletes deleted purge purges purged; build builds built compile "
    "compiles compiled; end ends finish finishes; allergy allergic allergies; enable enabled "
    "enables"
)
# Each word, with the word that it denies: "disabled" gives "enabled".
OPPOSITES = {
    word: first
    for word, first in _groups(
        "enabled disabled off false inactive paused suspended deactivated; inclusive exclusive; "
        "left-handed right-handed; locked unlocked; full empty; up down; awake asleep; supported "
        "unsupported; lossless lossy; blocking non-blocking; indoors outdoors; single-threaded "
        "multi-threaded multithreaded; server-side client-side; full-time part-time; successful "
        "unsuccessful; valid invalid; mutable immutable; honours ignores; honour ignore; enables "
        "disables; enable disable; allowed forbidden prohibited banned blocked denied disallowed; "
        "allows forbids prohibits blocks denies disallows; allow forbid prohibit deny block; "
        "accepts rejects refuses; accept reject; accepted rejected; includes excludes omits; "
        "include exclude omit; included excluded omitted; required optional; public private; open "
        "closed shut; visible hidden; writable read-only readonly writeable; stateful stateless; "
        "synchronous asynchronous async; synchronously asynchronously; married single unmarried; "
        "present absent missing; online offline; automatic manual; automatically manually; "
        "internal external; case-sensitive case-insensitive; passing failing; passes fails; alive "
        "dead; has lacks; have lack; free paid; connected disconnected; opt-in opt-out; eagerly "
        "lazily; eager lazy; encrypted plaintext; static dynamic; statically dynamically; signed "
        "unsigned; likes dislikes hates; like dislike hate; remote on-site; shown concealed"
    ).items()
    if word not in (first, "writeable")
}
AFFIRMING = _words("on true active activated")  # as a whole predicate, each means "enabled"

# Verbs that are known in their base form, which helps to find the verb of a sentence.
VERBS = _words(
    "use run live listen require need support accept reject include exclude allow return own "
    "belong depend default expire take start end finish weigh cost hold keep store retry send "
    "report work talk call read write serve show match equal mirror get go come contain target "
    "ship pay drink eat speak like prefer hate dislike maintain manage lead deploy expose emit log "
    "cache hash encrypt commit sit reside last happen occur point lack enable disable block deny "
    "forbid handle follow wait rotate retain share open close meet fire trigger pin host publish "
    "build compile validate verify check process connect sign compress indent measure"
)
IMPERATIVES = _words("use keep run store prefer squash rebase commit deploy indent write put pin")
# What follows these can have many values at once.
MANY_VALUED = _words(
    "support accept include handle test expose emit contain work compatible available offer "
    "provide allow speak visit mention see cover affect fix drop add read write open known"
)
# After these verbs, a name and a number are a version, as in "runs Postgres 15".
HAVING_A_VERSION = _words(
    "run use pinned require need ship target on built has have build compile compiled"
)
# After one of these a number is a value, and after other nouns a label, as in "ticket 12".
NUMBERED = _words(
    "port floor room level code status uid gid gate version pin gpio channel slot bus seat "
    "platform priority tier vlan address offset index"
)
# Alternatives for regular expressions: verbs that give a new value, and a new place.
CHANGES = "switched|changed|raised|lowered|increased|decreased|reduced|bumped|updated|cut|extended"
MOVES = "moved|relocated|migrated"

PLACE = "@place"  # the attribute that says where something is
# A verb and its preposition that name an attribute with one value. "" leaves it to the subject.
ONE_VALUED = {
    (verb, preposition): attribute
    for attribute, verbs, prepositions in (
        (PLACE, "live lives located based hosted reside resides sit sits found", "in at on under"),
        (PLACE, "stored store stores kept keep keeps defined saved deployed", "in at on under to"),
        (PLACE, "moved", "to"),
        (PLACE, "held parked installed mounted headquartered", "in at on"),
        ("deploy", "deployed deploy deploys", "with via through"),
        ("manage", "managed provisioned orchestrated", "by with via"),
        ("maintain", "maintained", "by"),
        ("generate", "generated produced rendered powered backed handled", "by"),
        ("assign", "assigned", "to"),
        ("format", "written saved exported stored sent returned", "as"),
        ("separate", "separated delimited", "by with"),
        ("own", "owned", "by"),
        ("own", "belongs belong", "to"),
        ("lead", "led headed", "by"),
        ("manager", "reports report", "to"),
        ("employer", "works work", "at"),
        ("spouse", "married", "to"),
        ("born", "born", "in on"),
        ("language", "written implemented", "in"),
        ("license", "licensed released", "under"),
        ("encode", "encoded", "as in with"),
        ("unit", "expressed measured specified given counted", "in"),
        ("hash", "hashed hash hashes", "with using"),
        ("sign", "signed sign signs", "with using"),
        ("compress", "compressed compress compresses", "with using"),
        ("encrypt", "encrypted encrypt encrypts", "with using"),
        ("format", "formatted serialized serialised", "with using as"),
        ("indent", "indented indent indents", "with using"),
        ("bundle", "bundled", "with"),
        ("sort", "sorted ordered sorts", "by"),
        ("partition", "partitioned sharded keyed", "by on"),
        ("default", "defaults default", "to"),
        ("point", "points point resolves", "to at"),
        ("", "set pinned", "to"),
        ("name", "named called", "-"),
    )
    for verb in verbs.split()
    for preposition in prepositions.split()
}
# A subject with one of these is an attribute, which has one value.
ATTRIBUTES = _words(
    "default primary current latest preferred favourite favorite name owner branch format level "
    "mode type language license licence region zone timezone encoding currency locale path url "
    "endpoint host hostname domain address email key prefix separator delimiter manager lead "
    "captain engine framework runner backend driver provider algorithm strategy policy scheme "
    "protocol image theme shell editor tool formatter linter bundler broker database directory "
    "folder namespace user status colour color unit style convention method contact channel metric "
    "optimizer optimiser scheduler maintainer author assignee approver reviewer vendor registry "
    "queue topic bucket table schema charset codec cipher hash compression serializer architecture "
    "platform runtime compiler toolchain target source model variant tier plan class priority "
    "severity role title font template layout origin destination location venue capital password "
    "alias suffix extension label tag id username nickname surname doctor teacher"
)
ADJECTIVES = _words(
    "fast slow short long small large big good bad wrong right correct old new empty secret stale "
    "safe fine ready green red down up flaky frozen broken known hidden written built kept set "
    "unique strict simple easy hard cheap busy full free high low huge tiny same here away out "
    "secure sensitive clean dirty live open public private lowercase uppercase optional legacy"
)
ADJECTIVE_ENDINGS = tuple(
    _words("ed ing ble ive al ous ful less ic ent ant ly ary")
    | _words("-only -safe -free -sensitive -specific")
)
# The words of one class exclude each other, and say nothing about those of another.
CLASSES = {
    word: name
    for name, words in {
        "indent": "tabs spaces",
        "order": "ascending descending",
        "case": "snake_case camelcase pascalcase kebab-case",
        "line end": "lf crlf",
        "byte order": "little-endian big-endian",
        "installer": "npm yarn pnpm bun",
        "python installer": "poetry pipenv pdm",
        "sql server": "postgres postgresql mysql mariadb oracle",
        "zone": "utc gmt cet cest est edt pst pdt cst mst jst ist bst",
        "format": "json xml yaml toml csv protobuf avro parquet msgpack",
        "colour": "red green blue yellow black white grey gray orange purple brown pink silver "
        "teal gold navy cyan magenta amber beige",
        "weekday": "monday tuesday wednesday thursday friday saturday sunday",
        # Any of these may contain a place or a product that has a name of its own.
        "continent": "europe asia africa america oceania eu",
        "country": "us usa uk england scotland wales ireland france germany spain portugal italy "
        "netherlands belgium switzerland austria poland czechia sweden norway denmark finland "
        "greece turkey ukraine russia canada mexico brazil argentina chile colombia peru china "
        "japan korea india indonesia vietnam thailand australia egypt nigeria kenya morocco israel",
        "state": "california texas florida oregon washington virginia ohio ontario quebec bavaria",
        "family": "linux unix bsd sql",
        "temperature scale": "celsius fahrenheit kelvin",
        "cloud": "aws gcp azure",
    }.items()
    for word in words.split()
}
# A word of one of these classes is the value, wherever it stands in a predicate.
RIVALS = _words("indent order case installer zone") | {
    "line end",
    "byte order",
    "python installer",
    "sql server",
    "temperature scale",
}
MONTHS = _groups(
    "1 january jan; 2 february feb; 3 march mar; 4 april apr; 5 may; 6 june jun; 7 july jul; 8 "
    "august aug; 9 september sep sept; 10 october oct; 11 november nov; 12 december dec"
)
# Each comparative, with its axis and whether it makes the subject the greater.
COMPARATIVES = {
    word: (axis, words is more)
    for axis, more, less in (
        ("", "longer larger bigger higher greater more", "shorter smaller lower less fewer"),
        ("old", "older", "younger newer"),
        ("tall", "taller", ""),
        ("weigh", "heavier", "lighter"),
        ("wide", "wider", "narrower"),
        ("speed", "faster quicker", "slower"),
        ("cost", "dearer", "cheaper"),
        ("@time", "after later", "before earlier"),
    )
    for words in (more, less)
    for word in words.split()
}
