from contextlib import ExitStack, closing

import pytest

from benchmarks.postgres import Line
from glia_workers import Memory


@pytest.fixture
def database(cluster):
    return cluster.new_database()


@pytest.fixture
def line(cluster, database, monkeypatch):
    """Team mode is on, through a line that a test can cut."""
    with closing(Line(cluster)) as opened:
        monkeypatch.setenv("GLIA_DATABASE_URL", opened.through(database))
        monkeypatch.setenv("GLIA_PROJECT", "shop")
        yield opened


@pytest.fixture
def machine(line, tmp_path, monkeypatch):
    """Opens a checkout with its own home, as the environment then says."""
    with ExitStack() as stack:

        def opened(name, **environment):
            (tmp_path / name).mkdir(exist_ok=True)
            with monkeypatch.context() as patch:
                for key, value in {"GLIA_HOME": f"{tmp_path / name}-home", **environment}.items():
                    patch.setenv(key, value)
                return stack.enter_context(Memory.open(tmp_path / name))

        yield opened


@pytest.fixture
def ann(machine):
    return machine("ann")


@pytest.fixture
def bob(machine):
    return machine("bob")
