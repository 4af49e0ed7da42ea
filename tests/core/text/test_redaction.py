import subprocess

import pytest
import zstandard

from glia_workers.core.text.redaction import MARK, redact
from tests.support import run, until, write

# Put together here, so that no scanner takes this file for a leak.
RANDOM = "Zx8Qw3Er7Ty1Ui5Op9As2Df6Gh0Jk4LmNb7V"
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


@pytest.mark.parametrize("text", HARMLESS)
def test_a_harmless_mention_stays(text):
    assert redact(text) == text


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
    # By another process, as closing a database's file here would drop our locks on it.
    stored = subprocess.run(["cat", *files], capture_output=True, check=False).stdout
    for backup in memory.backups():
        with zstandard.open(backup.path) as unpacked:
            stored += unpacked.read()
    assert b"db.internal" in stored
    assert [secret for _, secret in LEAKS if secret.encode() in stored] == []


def test_a_value_of_many_words_is_not_tried_in_every_way_that_it_splits():
    assert redact(f'token = "{"Word" * 100}="') == 'token = "[REDACTED]"'
