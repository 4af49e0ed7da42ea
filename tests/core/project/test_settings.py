import pytest
from pydantic_settings import BaseSettings

from glia_workers import GliaError
from glia_workers.core.project import settings
from tests.support import write


def test_each_source_beats_the_ones_below_it(root, home, project, memory, monkeypatch):
    def seen():
        (found,) = [s for s in memory.config().settings if s.name == "max_file_bytes"]
        return found.value, found.origin

    write(home, {"config.toml": "max_file_bytes = 1"})
    assert seen() == (1, str(home / "config.toml"))
    write(root, {"glia.toml": "max_file_bytes = 2\r\n".encode("utf-8-sig")})
    assert seen() == (2, str(root / "glia.toml"))
    write(root, {".env": "export GLIA_MAX_FILE_BYTES='3' # small"})
    assert seen() == (3, str(root / ".env"))
    monkeypatch.setenv("GLIA_MAX_FILE_BYTES", "4")
    assert seen() == (4, "environment")
    assert settings.load(project, max_file_bytes=5).max_file_bytes == 5


def test_reading_the_environment_again_sees_its_changes_and_makes_no_new_class(
    project, monkeypatch
):
    monkeypatch.setenv("GLIA_WORKERS", "2")
    assert settings.load(project).workers == 2
    classes = BaseSettings.__subclasses__()
    monkeypatch.setenv("GLIA_WORKERS", "3")
    assert settings.load(project).workers == 3
    assert set(BaseSettings.__subclasses__()) <= set(classes)


def test_a_project_may_set_only_how_it_is_indexed(root, home, memory):
    write(root, {"glia.toml": 'workers = 64\nexclude = ["*.csv"]', "a.csv": "x"})
    write(root, {".env": "GLIA_HOME=/elsewhere\nDATABASE_URL=x\nnot even a line\nGLIA_POLL=maybe"})
    found = memory.config()
    values = {setting.name: setting.value for setting in found.settings}
    assert (values["home"], values["poll"]) == (str(home), False)
    assert values["workers"] != 64
    assert [line.split()[0] for line in found.ignored] == ["workers", "home", "poll"]
    assert memory.scan().skipped["a.csv"] == "matches the exclude setting"


@pytest.mark.parametrize(
    ("text", "message"),
    [("max_file_bytes = 'lots'", r"max_file_bytes \(.*glia.toml\)"), ("[", r"glia\.toml")],
)
def test_a_bad_setting_names_its_file(root, memory, text, message):
    write(root, {"glia.toml": text})
    with pytest.raises(GliaError, match=message):
        memory.scan()


@pytest.mark.parametrize(
    ("name", "value"),
    [("workers", "65"), ("hang_seconds", "inf"), ("llm_url", "ftp://x"), ("follow_links", "a,b")],
)
def test_a_value_out_of_range_is_refused(project, monkeypatch, name, value):
    monkeypatch.setenv(f"GLIA_{name.upper()}", value)
    with pytest.raises(GliaError, match=rf"{name} \(environment\)"):
        settings.load(project)


def test_a_key_is_never_shown(project, monkeypatch):
    monkeypatch.setenv("GLIA_LLM_KEY", "hunter2")
    loaded = settings.load(project)
    assert loaded.llm_key == "hunter2"
    assert "hunter2" not in f"{loaded} {settings.describe(project)}"
