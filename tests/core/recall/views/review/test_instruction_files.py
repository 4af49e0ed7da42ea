import json
import subprocess

import pytest

from glia_workers.core.recall.views.review.instructions import history
from tests.support import git, report, repository, run, url_of, write
from tests.systems import needs_links

CODE = """\
from werkzeug.urls import url_quote
try:
    import fast_json
except ImportError:
    fast_json = None

RETRY_LIMIT = 3


def issue_token(user): ...
def parse_date(text): ...
def shared_helper(): ...
def main(): ...


class SessionStore:
    def flush(self): ...
    def load_all(self): ...
    def component_will_mount(self): ...


class LegacyClient: ...
"""
NEW_CODE = '''\
from dateutil import parse_date

BANNER = """
"""


def create_token(user):  # it was issue_token
    """Like RETRY_LIMIT."""
    open(user).flush()


def shared_helper(): ...


class Base:
    def load_all(self): ...


class SessionStore(Base): ...
'''
BEFORE = {
    "app/auth.py": CODE,
    "app/old/legacy.py": "x = 1\n",
    "lib/money.js": "const leftPad = require('left-pad')\nfunction toCents (x) { return x }\n",
    "scripts/deploy.sh": "echo deploy\n",
    "dist/bundle.js": "function bundledThing () {}\n",
    "tests/data/config.json": "{}",
    "tests/data/samples.py": "def sample_user(): ...\n",
    "scripts/setup.py": 'setup(\n    python_requires="3",\n)\n',
    "package.json": json.dumps({"scripts": dict.fromkeys(["e2e", "lint:fix", "test", "tsc"], "x")}),
    "Makefile": "docs:\n\techo\nchanges:\n\techo\ntest-unit:\n\techo\nbuild:\n\techo\n",
    "justfile": "seed db='x':\n  echo\nserve:\n  echo\n",
    "pyproject.toml": '[project.scripts]\nshop-admin = "a:b"\n[tool.poe.tasks]\nfmt = "x"\n',
}
AFTER = {
    "app/auth.py": NEW_CODE,
    "lib/money.js": "module.exports = {}\n",
    "package.json": json.dumps({"scripts": {"test": "x"}, "devDependencies": {"tsc": "1"}}),
    "Makefile": "test-%:\n\techo\nbuild:\n\techo\n",
    "justfile": "serve:\n  echo\n",
    "pyproject.toml": "[project]\n",
    "CHANGELOG.md": "Removed issue_token and LegacyClient.\n",
    "tests/test_auth.py": "def test_gone():\n    assert not hasattr(auth, 'LegacyClient')\n",
    ".gitignore": "dist/\n",
}
UNTRUE = {
    "Tokens come from `issue_token`.": "issue_token",
    "Expired ones are removed by auth.issue_token().": "auth.issue_token",
    "Use the LegacyClient for that.": "LegacyClient",
    "Tries are capped by RETRY_LIMIT.": "RETRY_LIMIT",
    "Call `SessionStore.flush` last.": "SessionStore.flush",
    "Amounts go through toCents.": "toCents",
    "See [the old code](app/old/legacy.py#L1).": "app/old/legacy.py",
    "Never touch `app/old/**/*.py`.": "app/old/",
    "Look in **legacy.py**.": "legacy.py",
    "Ship with ./scripts/deploy.sh.": "./scripts/deploy.sh",
    "Run npm run e2e first.": "npm run e2e",
    "Then `pnpm --silent lint:fix`.": "pnpm --silent lint:fix",
    "Build them: `make -j4 docs`.": "make -j4 docs",
    "Fill it with `just seed`.": "just seed",
    "Format with `poe fmt`.": "poe fmt",
    "Add users with `shop-admin add`.": "shop-admin",
}
TRUE_OR_NEVER_OURS = [
    "Use `url_quote`, `leftPad`, `fast_json`, `useEffect` and `bundledThing`.",
    "Avoid `requests.sessions.issue_token`, `os.issue_token` and `component_will_mount`.",
    "`parse_date`, `shared_helper` and `SessionStore.load_all` are handy.",
    "Branch from `main`, make changes, and just seed the idea.",
    "Run `npm test`, `yarn tsc`, `npm run never`, `make build`, `make test-unit`, `just serve`.",
    "Keep `config.json`, dist/bundle.js, src/never.py and ~/app/old/legacy.py out of it.",
    "See https://example.com/scripts/deploy.sh, `app/auth.py` and auth.py.",
    "`issue_token` was renamed, and we removed `LegacyClient`.",
    "It was [scripts/deploy.sh](https://example.com/blob/v1), with `python_requires` set.",
    "pnpm " + "--filter " * 200 + "make " + "-C " * 50 + "!",
    "```",
    "user = sample_user()",
    "```",
]


def commit(root, message):
    git(root, "add", "-A")
    git(root, "commit", "-qm", message)
    return git(root, "rev-parse", "HEAD").strip()


def flagged(memory):
    return [(item.source, item.line, item.name) for item in memory.review()]


@pytest.fixture
def renamed(root):
    """A repository whose AGENTS.md names a function that the last commit renamed."""
    files = {"auth.py": "def issue_token(): ...\n", "AGENTS.md": "# Notes\n\nUse `issue_token`.\n"}
    repository(root, files)
    write(root, {"auth.py": "def create_token(): ...\n"})
    return commit(root, "rename")


def test_a_line_is_flagged_only_for_what_was_ours_and_is_gone(root, memory):
    repository(root, BEFORE)
    git(root, "rm", "-rq", "app/old", "scripts", "dist", "tests/data")
    write(root, AFTER)
    commit(root, "change")
    write(root, {"AGENTS.md": "\n".join([*UNTRUE, *TRUE_OR_NEVER_OURS])})
    assert [(item.content, item.name) for item in memory.review()] == list(UNTRUE.items())
    assert not (root / ".glia").exists()


def test_an_item_names_the_line_the_commit_and_the_change(root, renamed):
    (item,) = report(root, "review")
    assert (item["source"], item["line"], item["commit"]) == ("AGENTS.md", 3, renamed)
    assert item["diff"] == "@@ auth.py:1\n- def issue_token(): ...\n+ def create_token(): ..."
    assert "AGENTS.md:3: `issue_token` was removed from auth.py" in run(root, "review").stdout


@needs_links
def test_every_clients_files_are_read_once_however_they_were_saved(root, memory, renamed):
    line = "Use `issue_token`.\r\n"
    names = [".claude/rules/a/b.md", ".cursor/rules/x.mdc", ".github/copilot-instructions.md"]
    write(root, dict.fromkeys([*names, "README.md", "vendor/x/AGENTS.md"], line))
    write(root, {"CLAUDE.local.md": line, ".gitignore": "CLAUDE.local.md\n"})
    write(root, {"web/GEMINI.md": line.encode("utf-16")})
    (root / "CLAUDE.md").symlink_to("AGENTS.md")
    sources = [source for source, *_ in flagged(memory)]
    assert sources == [*names, "AGENTS.md", "CLAUDE.local.md", "web/GEMINI.md"]


def test_a_nested_files_path_starts_at_its_folder_and_may_go_before_any_commit(root, memory):
    repository(root, {"web/src/a.ts": "export const a = 1\n", "web/AGENTS.md": "See ./src/a.ts\n"})
    assert flagged(memory) == []
    git(root, "mv", "web/src", "web/lib")
    (item,) = memory.review()
    assert item.reason == "web/src/a.ts was moved to web/lib/a.ts since the last commit"


def test_a_path_that_was_written_as_short_for_another_is_left_alone(root, memory):
    repository(root, {"app/main.py": "x = 1\n", "AGENTS.md": "Start at app/main.py\n"})
    (root / "src").mkdir()
    git(root, "mv", "app", "src/app")
    commit(root, "move")
    write(root, {"CLAUDE.md": "Start at app/main.py\n"})
    commit(root, "write")
    assert flagged(memory) == [("AGENTS.md", 1, "app/main.py")]


def test_a_dismissed_line_stays_so_in_a_clone_until_it_is_reworded(root, renamed, tmp_path):
    run(root, "review", "--check", code=1)
    run(root, "review", "dismiss", report(root, "review")[0]["id"])
    write(root, {"AGENTS.md": "A new first line.\n\n\nUse `issue_token`.\n"})
    commit(root, "dismiss")
    git(tmp_path, "clone", "-q", root, "clone")
    run(tmp_path / "clone", "review", "--check")
    write(root, {"AGENTS.md": "Always use `issue_token`.\n"})
    run(root, "review", "--check", code=1)


def test_a_shallow_clone_says_that_it_cannot_judge(root, renamed, tmp_path):
    git(tmp_path, "clone", "-q", "--depth", "1", url_of(root), "clone")
    assert "git fetch --unshallow" in run(tmp_path / "clone", "review", "--check").stderr


def test_a_long_history_is_sampled_and_still_names_the_very_commit(root, memory):
    def add(path, text):
        return f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"

    changes = [add("count.txt", str(number)) for number in range(1500)]
    changes[100] += add("auth.py", "def short_lived(): ...\n")
    changes[101] += add("AGENTS.md", "Call `short_lived`.\n")
    changes[102] += add("auth.py", "def other(): ...\n")
    header = "commit refs/heads/main\ncommitter T <t@example.com> 1700000000 +0000\ndata 0\n"
    git(root, "init", "-q", "-b", "main")
    stream = "".join(header + change for change in changes)
    subprocess.run(["git", "-C", root, "fast-import", "--quiet"], input=stream.encode(), check=True)
    git(root, "checkout", "-qf", "main")
    (item,) = memory.review()
    assert item.commit == git(root, "rev-parse", "HEAD~1397").strip()
    assert len(history.History(root, ["AGENTS.md"], history.THOROUGH).versions) < 250
