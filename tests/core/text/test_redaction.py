import ast
import json
import random
import tomllib
from xml.etree import ElementTree

import pytest
import zstandard

from glia_workers.core.model.validation import draft
from glia_workers.core.text.redaction import MARK, redact, redact_each
from tests.core.text import redaction_samples as samples
from tests.core.text.redaction_samples import HEX, RANDOM
from tests.support import bytes_of, run, until, write

# Put together here, so that no scanner takes this file for a leak.
PEM = "-----BEGIN RSA PRIVATE" + f" KEY-----\n{RANDOM}\n{RANDOM}\n-----END RSA PRIVATE KEY-----"
LEAKS = [
    ("use {} for S3", "AKIA" + "IOSFODNN7QWERTY1"),
    ("clone with {}", "ghp" + "_" + RANDOM),
    ("OPENAI={}", "sk-" + "proj-" + RANDOM),
    ("key {} works", "AIza" + RANDOM),
    ("slack {}", "xoxb" + "-123456789-" + RANDOM),
    ("jwt {}", "eyJ" + "hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + RANDOM),
    ("postgres://app:{}@db.internal/app", "s3cr3t-pw"),
    ("Authorization: Bearer {}", RANDOM),
    ('DB_PASSWORD = "{}"', "correct-horse"),
    ('const API_KEY: &str = "{}";', "a8f3k29dk3ls02kd93jf"),
    ('var apiKey string = "{}"', "a8f3k29dk3ls02kd93jf"),
    ('#define API_KEY "{}"', "a8f3k29dk3ls02kd93jf"),
    ('char password[] = "{}";', "s3cr3tpass99"),
    ("password: {}", "hunter22"),
    ("The staging password is {}.", "Tr0ub4dor&3"),
    ('{{"apiKey": "{}"}}', RANDOM),
    ("aws_secret_access_key={}", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYz9Qw3Er7Ty"),
    ("SECRET_KEY = '{}'", "k#9v!x2(q8@z^w5&m1*r7_t3+e6=y0"),
    ("export GITLAB_TOKEN={}", "9f86d081884c7d659a2feaa0c55ad015"),
]
HARMLESS = [
    "The password is hashed with bcrypt, and the token is refreshed hourly.",
    "password = request.POST['password']",
    "password = self.cleaned_data.get('password1')",
    "token = get_token(request)",
    'API_KEY = os.environ["API_KEY"]',
    "password: ${DB_PASSWORD}",
    "postgres://user:password@localhost/db",
    "reset_url_token = 'set-password'",
    "INTERNAL_RESET_SESSION_TOKEN = '_password_reset_token'",
    "def check(password: Optional[str], token: AccessToken): ...",
    "commit 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b fixed the task-scheduler-configuration-bug",
    "Keys start with -----BEGIN PRIVATE KEY----- and end with -----END PRIVATE KEY-----.",
    "Basic authentication/authorization is enough",
]


@pytest.mark.parametrize(("sentence", "secret"), LEAKS)
def test_a_credential_is_replaced_and_its_sentence_stays(sentence, secret):
    assert redact(sentence.format(secret)) == sentence.format(MARK)


@pytest.mark.parametrize("text", HARMLESS + samples.HARMLESS)
def test_a_harmless_mention_stays(text):
    assert redact(text) == text


@pytest.mark.parametrize("syntax", samples.PASSWORD_SYNTAXES)
def test_a_password_is_replaced_in_any_syntax(syntax):
    for secret in (RANDOM[:16], HEX, RANDOM * 20, "Tr0ub4dor!3", "hunter22"):
        if len(secret) < 100 or not samples.comes_before_its_name(syntax):
            assert redact(syntax.replace("§", secret)) == syntax.replace("§", MARK)


@pytest.mark.parametrize("syntax", samples.TOKEN_SYNTAXES)
def test_a_token_is_replaced_in_any_syntax(syntax):
    for secret in (RANDOM[:16], HEX, RANDOM * 20):
        assert redact(syntax.replace("§", secret)) == syntax.replace("§", MARK)


@pytest.mark.parametrize(("syntax", "secret"), samples.ODD_VALUES, ids=lambda text: text[:30])
def test_an_odd_value_is_replaced_whole(syntax, secret):
    assert redact(syntax.replace("§", secret)) == syntax.replace("§", MARK)


@pytest.mark.parametrize("prefix", samples.PREFIXES)
def test_a_providers_token_is_replaced_with_no_name_beside_it(prefix):
    assert redact(f"try {prefix}{RANDOM}, or {prefix}{HEX}.") == f"try {MARK}, or {MARK}."


@pytest.mark.parametrize("label", samples.IDS)
def test_an_ordinary_id_or_tag_is_accepted(label):
    checked = draft({"content": "a fact", "id": label, "tags": [label]})
    assert (checked.id, checked.tags) == (label, [label])


def test_a_json_value_is_judged_with_its_key():
    given = {"db_pass": "my dog has fleas", "openai_key": RANDOM, "commit_id": HEX}
    stored = draft({"content": "a fact", "meta": given}).extra["meta"]
    assert stored == {"db_pass": MARK, "openai_key": MARK, "commit_id": HEX}


@pytest.mark.parametrize(
    ("parse", "source"),
    [
        (ast.parse, "key = (\n" + "".join(f'    "{line}\\n"\n' for line in PEM.split("\n")) + ")"),
        (ast.parse, f'f(password="a\\"{RANDOM}", url=f"db://u:{RANDOM}@{{host}}")'),
        (ast.parse, f'run("mysql -p{RANDOM}"); print("password: " + pw2 + "!")'),
        (json.loads, json.dumps({"body": json.dumps({"password": RANDOM}), "pwd": 12345678})),
        (json.loads, json.dumps({"key": PEM, "env": f"DB_PASS={RANDOM}\nA=1"})),
        (tomllib.loads, f'password = """\n{RANDOM}\n"""\npwd = 12345678'),
        (ElementTree.fromstring, f'<a url="x?token={RANDOM}&amp;b=1">password={RANDOM}</a>'),
    ],
)
def test_redacted_code_still_parses(parse, source):
    parse(source)
    assert RANDOM not in redact(source)
    parse(redact(source))


def test_any_mixture_keeps_its_lines_and_is_not_changed_a_second_time():
    chance = random.Random(0)
    texts = samples.PASSWORD_SYNTAXES + samples.TOKEN_SYNTAXES + samples.HARMLESS + [PEM]
    for _ in range(2000):
        pieces = [text[: chance.randrange(8, 120)] for text in chance.sample(texts, 3)]
        text = chance.choice(["", " ", "\n", '"']).join(pieces).replace("§", RANDOM[:16])
        once = redact(text)
        assert (once.count("\n"), redact(once)) == (text.count("\n"), once)


def test_a_private_key_goes_and_line_numbers_stay():
    assert redact(f"a\n{PEM}\nb") == f"a\n{MARK}\n\n\n\nb"


def test_planted_keys_are_in_no_byte_that_we_wrote(root, home, memory, start):
    text = "\n".join([*(sentence.format(secret) for sentence, secret in LEAKS), PEM])
    write(root, {"settings.py": text, ".env": f"X={RANDOM}", "deploy.pem": RANDOM})
    memory.learn(text, source=LEAKS[1][1], tags=[LEAKS[0][1]])
    memory.import_facts([{"content": "db", "meta": {"password": "hunter22"}}])
    write(root, {".glia/inbox/note.txt": text + " dropped"})
    start("up", "--workers", 1)
    until(lambda: len(memory.list()) == 3 and memory.behind() == 0)
    run(root, "learn", "--no-wait", "--global", text)
    memory.backup()
    files = [path for top in (root / ".glia", home) for path in top.rglob("*") if path.is_file()]
    assert {"store.db-wal", "queue.db-wal", "glia.log"} <= {path.name for path in files}
    stored = bytes_of(*files)
    for backup in memory.backups():
        with zstandard.open(backup.path) as unpacked:
            stored += unpacked.read()
    assert b"db.internal" in stored
    assert [secret for _, secret in LEAKS if secret.encode() in stored] == []


def test_a_value_of_many_words_is_not_tried_in_every_way_that_it_splits():
    assert redact(f'password = "{"Word" * 100}="') == f'password = "{MARK}"'


def test_in_a_dump_of_very_many_passwords_the_last_is_replaced_too():
    redacted = redact("password: x\n" * 20_000 + f"password: {RANDOM} and more\nplain")
    assert redacted.endswith(f"password: x\npassword: {MARK}\nplain")


@pytest.mark.parametrize("value", ['aB3"xY9zQ1wk', "aB3xY9\nzQ1wk88"])
def test_a_json_value_with_a_quote_or_a_break_is_judged_with_all_of_its_key(value):
    key = "database_password_for_the_production_cluster"
    assert draft({"content": "x", key: value}).extra == {key: MARK}


def test_texts_that_are_redacted_together_come_out_as_they_do_alone():
    chance = random.Random(0)
    texts = [*samples.PASSWORD_SYNTAXES, *samples.TOKEN_SYNTAXES, *samples.HARMLESS, PEM]
    texts = [text.replace("§", RANDOM[:16]) for text in texts] + [s.format(v) for s, v in LEAKS]
    texts += [text[: chance.randrange(40)] for text in texts]  # which leaves quotes open
    texts += [f"{text}\n" for text in texts]
    alone = {text: redact(text) for text in texts}
    for _ in range(3):
        chance.shuffle(texts)
        assert redact_each(texts) == [alone[text] for text in texts]
