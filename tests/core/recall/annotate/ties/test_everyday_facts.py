"""Short facts in plain words, in several languages, tied to their code with no `about`."""

import pytest

from tests.support import write

PROJECT = {
    "config.py": 'TOKEN_TTL = 3600\nALGORITHM = "HS256"\nDEBUG = False\n'
    'DATABASE_PORT = int(getenv("DATABASE_PORT", "5432"))\nRETRY_STATUSES = (502, 503)\n'
    "SESSION_LIFETIME = timedelta(days=14)\n",
    "auth.py": """\
def validate_password(password):
    if len(password) < 8:
        raise ValueError("password too short")


def patience():
    return 30


def fetch(url):
    reply = get(url, timeout=patience())
    return reply.status in RETRY_STATUSES


def hash_password(password):
    return hashpw(password, rounds=12)


@route("/healthz")
def health():
    return "up", 202
""",
    "web/limits.ts": "export const limits = {\n  maxItems: 100,\n};\n",
    "web/shop.ts": "export function loadProducts(a) {\n  return a.slice(0, limits.maxItems);\n}\n"
    "\nexport function hideToast(toast) {\n  setTimeout(() => toast.remove(), 4000);\n}\n",
    "server.go": "package main\n\nconst (\n\tdefaultPort = 8080\n\tmaxConns    = 64\n"
    "\tmaxBatchSize  int = 750\n)\n\n"
    "func NewPool() chan int {\n\treturn make(chan int, maxConns)\n}\n\n"
    "func NewServer() *Server {\n\treturn &Server{ReadTimeout: 5 * time.Second}\n}\n",
    "invoice.rb": "class Invoice\n  def reminder_at\n    due_on - 3.days\n  end\nend\n",
    "package.json": '{"devDependencies": {"jest": "^29.0.0", "react": "^17.0.2",'
    ' "@lint/parser": "1.0.0"}}\n',
    "requirements.txt": "requests>=2.28\ncelery==5.3.1\n",
    "Gemfile": 'gem "rails", "~> 7.0"\n',
    "go.mod": "module example.com/shop\n\ngo 1.21\n",
    "compose.yaml": "services:\n  db:\n    image: postgres:14\n",
    "README.md": "Tested with Jest. Tasks run on Celery.\n",
}
# A fact, the file and the change that make it untrue, and the reason.
UNTRUE = [
    ("Access tokens expire after one hour.", "config.py", "3600", "7200", "was 3600, is 7200"),
    ("Tokens are signed with HS256.", "config.py", "HS256", "RS256", 'is "RS256"'),
    ("DEBUG is off by default.", "config.py", "False", "True", "`DEBUG` was False, is True"),
    ("The database port is 5432.", "config.py", "5432", "6432", 'is "6432"'),
    ("The session lifetime is two weeks.", "config.py", "=14", "=30", "is timedelta(days=30)"),
    ("TOKEN_TTLは3600秒です。", "config.py", "3600", "7200", "was 3600, is 7200"),
    ("fetch retries on 502 and 503.", "config.py", "502", "429", "was 502, is 429"),
    ("RETRY_STATUSES has 502 and 503.", "config.py", "503", "504", "`503`"),
    ("Passwords must be 8 characters long.", "auth.py", "< 8", "< 10", "`len(password)` was 8"),
    ("fetch times out after 30 seconds.", "auth.py", "30", "10", "was 30, is 10"),
    ("Password hashing takes 12 rounds.", "auth.py", "=12", "=14", "`rounds` was 12, is 14"),
    ("The health check is at /healthz.", "auth.py", "healthz", "ping", 'is "/ping"'),
    ("The health check answers 202.", "auth.py", "202", "204", "202"),
    ("loadProducts gives at most 100.", "web/limits.ts", "100", "250", "`maxItems` was 100"),
    ("Toasts are hidden after 4 seconds.", "web/shop.ts", "4000", "6000", "was 4000, is 6000"),
    ("The pool holds 64 connections.", "server.go", "64", "128", "`maxConns` was 64, is 128"),
    ("maxBatchSize is 750.", "server.go", "750", "900", "`maxBatchSize` was 750, is 900"),
    ("The read timeout is 5 seconds.", "server.go", "Second", "Minute", "is 5 * time.Minute"),
    ("Reminders go out 3 days early.", "invoice.rb", "3.days", "7.days", "is 7.days"),
    ("We use Jest.", "package.json", "jest", "vitest", "`Jest` is no longer in the code"),
    ("The frontend is on React 17.", "package.json", "17.0.2", "18.2.0", "is ^18.2.0"),
    ("We use the requests library.", "requirements.txt", "requests", "httpx", "`requests`"),
    ("Background tasks run on Celery.", "requirements.txt", "celery", "huey", "`Celery`"),
    ("We are on Rails 7.", "Gemfile", "7.0", "8.0", "`Rails` was ~> 7.0, is ~> 8.0"),
    ("We build with Go 1.21.", "go.mod", "1.21", "1.23", "`Go` was 1.21, is 1.23"),
    ("The database is PostgreSQL 14.", "compose.yaml", "14", "16", "was 14, is 16"),
]
HARMLESS = [
    ("config.py", "3600", "60 * 60"),
    ("config.py", "days=14", "weeks=2"),
    ("config.py", "TOKEN_TTL = 3600", "TOKEN_TTL: int = 3600"),
    ("config.py", "(502, 503)", "(\n    502,\n    503,\n)"),
    (
        "auth.py",
        "    if len",
        '    if too_big(password):\n        raise Bad("it is too long")\n    if len',
    ),
    ("auth.py", "rounds=12)\n", "rounds=COST)\n\n\nCOST = 12\n"),
    ("auth.py", "return 30\n", "return WAIT\n\n\nWAIT = 30\n"),
    ("auth.py", "202", "HTTPStatus.ACCEPTED"),
    ("auth.py", "def fetch(url):\n", "def fetch(url):\n    return once(url)\n\n\ndef once(url):\n"),
    ("server.go", "5 * time.Second", "time.Millisecond * 5000"),
    ("invoice.rb", "3.days\n", "lead\n  end\n\n  def lead\n    3.days\n"),
    ("package.json", "17.0.2", "17.1.0"),
    ("package.json", "29.0.0", "30.0.0"),
    ("compose.yaml", "14", "14.9-alpine"),
]


@pytest.fixture
def project(root, memory):
    write(root, PROJECT)
    memory.scan()
    return memory


def edit(root, path, old, new):
    assert old in PROJECT[path]
    write(root, {path: PROJECT[path].replace(old, new)})


def doubted(memory):
    return {fact.content: fact.doubt_reason for fact in memory.list() if fact.doubt >= 0.5}


def test_each_is_doubted_by_its_own_change_and_by_no_refactoring(root, project):
    ids = [project.learn(content).id for content, *_ in UNTRUE]
    assert doubted(project) == {}
    for id, (content, path, old, new, reason) in zip(ids, UNTRUE, strict=True):
        edit(root, path, old, new)
        fact = project.show(id)
        assert fact.doubt >= 0.5 and reason in fact.doubt_reason, content
        write(root, {path: PROJECT[path]})
    for path, old, new in HARMLESS:
        edit(root, path, old, new)
        assert doubted(project) == {}, new
        write(root, {path: PROJECT[path]})
    (root / "config.py").rename(root / "settings.py")
    (root / "requirements.txt").unlink()
    write(root, {"pyproject.toml": '[project]\ndependencies = ["requests", "celery>=5"]\n'})
    assert doubted(project) == {}


def test_the_copy_that_an_edit_leaves_behind_does_not_vouch_for_the_old_value(root, project):
    id = project.learn("TOKEN_TTL is 3600.").id
    edit(root, "config.py", "3600", "7200")
    write(root, {"config.py.orig": PROJECT["config.py"]})
    project.scan()
    assert project.show(id).doubt_reason == "`TOKEN_TTL` was 3600, is 7200"


def test_a_plain_word_is_not_taken_for_the_package_of_that_name(root, project):
    project.learn("Slow requests are retried, if a parser is set.")
    project.learn("Never use Celery for mail.")
    write(root, {"requirements.txt": "httpx\n", "package.json": "{}\n"})
    assert doubted(project) == {}
