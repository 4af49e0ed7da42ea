import gc
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from glia_workers import Memory
from glia_workers.core.project.paths import Project
from glia_workers.core.store.search import postings
from glia_workers.core.store.sqlite.database import Database
from glia_workers.core.stores import Stores
from glia_workers.tasks.pipeline.pipeline import Pipeline
from tests.release.commands import user_variables
from tests.support import GLIA
from tests.systems import IS_WINDOWS

MODELS = os.environ.get("HF_HOME") or str(Path.home() / ".cache" / "huggingface")
WITHOUT_EXTRAS = Path(__file__).with_name("without_extras")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# For scripts, as `glia` does: Python looks for garbage so often that imports take a quarter longer.
RARE_COLLECTIONS = "import gc; gc.set_threshold(100_000)\n"


def pytest_configure():
    """Do as `glia` does, for xdist's processes and the tests' own scripts."""
    if IS_WINDOWS and not sys.flags.utf8_mode:
        raise pytest.UsageError("set PYTHONUTF8=1, since the tests read and write files as UTF-8")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    gc.set_threshold(100_000)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Start the tests that are marked `long` first, so that none is left running alone at the end.

    xdist gives each of its processes an equal run of the list, so they go at the heads of those.
    """
    processes = getattr(config, "workerinput", {}).get("workercount", 1)
    long = [item for item in items if item.get_closest_marker("long")]
    rest = [item for item in items if not item.get_closest_marker("long")]
    ordered = []
    for number in range(processes):
        share = (len(items) - len(ordered)) // (processes - number)
        first = long[number::processes]
        room = max(share - len(first), 0)
        ordered += first + rest[:room]
        del rest[:room]
    items[:] = ordered + rest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, request):
    """No test sees the developer's settings, global facts, agents or git configuration."""
    for name in [name for name in os.environ if name.startswith("GLIA_")]:
        monkeypatch.delenv(name)
    for name in ("CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("GEMINI_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_HOME", MODELS)  # so that the model is downloaded only once
    for name, folder in user_variables(tmp_path / "user").items():
        monkeypatch.setenv(name, folder)
    monkeypatch.delenv("PYTHONUTF8", raising=False)  # glia must do without it
    monkeypatch.setenv("GLIA_HOME", str(tmp_path / "Zoë's #2 home 100%"))
    monkeypatch.setenv("GLIA_HOOK_SECONDS", "100")  # a hook that gives up ends its process
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    # Otherwise each of the hundreds of processes that tests start would compile the package again.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    if "with_postgres" not in request.fixturenames:
        monkeypatch.setenv("PYTHONPATH", str(WITHOUT_EXTRAS), prepend=os.pathsep)
    return Path(os.environ["GLIA_HOME"])


@pytest.fixture
def root(tmp_path):
    """Every test runs under an awkward name."""
    folder = tmp_path / "Zoë O'Neil #1 100%"
    folder.mkdir()
    return folder


@pytest.fixture
def memory(root):
    with Memory.open(root) as opened:
        yield opened


@pytest.fixture
def project(root):
    return Project.find(root)


@pytest.fixture
def pipeline(project):
    with closing(Stores(project)) as stores, closing(Pipeline(stores)) as opened:
        opened.initialise()
        yield opened


@pytest.fixture
def small_segments(monkeypatch):
    """So that a few glyphs are enough to seal and dissolve segments."""
    monkeypatch.setattr(postings, "SEGMENT_SIZE", 8)


@pytest.fixture
def short_lock_waits(monkeypatch):
    """Make this process give up on a locked database quickly."""
    monkeypatch.setitem(Database.write.__wrapped__.__kwdefaults__, "patience", 0.2)


@pytest.fixture
def start(root):
    """Start a glia command or a Python script, and end it with the test.

    On Linux it is forked, which is quick. Elsewhere, or with `fresh`, it is a new interpreter, and
    takes `Popen`'s options. Give `systems.OWN_GROUP` to one that will be frozen.
    """
    started = []

    def begin(*arguments, script=None, fresh=False, **options):
        words = [str(word) for word in (root, *arguments)]
        if fresh or sys.platform != "linux":  # on macOS, a fork is unsafe once FSEvents is loaded
            program = [sys.executable, "-c", RARE_COLLECTIONS + script] if script else [*GLIA, "-C"]
            started.append(subprocess.Popen([*program, *words], **options))
        else:
            from tests.forked import Forked

            started.append(Forked(words, script, **options))
        return started[-1]

    yield begin
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def with_postgres():
    from benchmarks import postgres

    if postgres.programs() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "PostgreSQL's initdb is not installed"
        )
    return postgres


@pytest.fixture(scope="session")
def cluster(with_postgres):
    """A PostgreSQL server of this process's own."""
    with closing(with_postgres.Cluster("fsync=off")) as started:
        yield started
