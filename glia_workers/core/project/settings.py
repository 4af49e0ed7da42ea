"""Settings, and who may set them.

In order of precedence: flags, the environment, the project's `.env`, its `glia.toml`, and the
user's `config.toml`. A repository is untrusted, so its files may set only how it is indexed.
"""

import io
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from glia_workers.core import limits
from glia_workers.core.errors import InputError
from glia_workers.core.project import config_file
from glia_workers.core.project.paths import Project
from glia_workers.core.system import git

if TYPE_CHECKING:
    from pydantic_settings import BaseSettings

_PREFIX = "GLIA_"
_PROJECT_MAY_SET = {"exclude", "max_file_bytes", "max_commits"}
_LISTS = ("exclude", "follow_links")  # which may be given as one text, with commas
_MASK = "**********"
_LOCATIONS = {"home", "workspace", "project"}  # read by `Project`, from the environment alone


def _within(default: object, **constraints: object) -> Any:
    """Declare a setting, with constraints as pydantic's `Field` names them."""
    return field(default=default, metadata=constraints)


@dataclass(frozen=True, slots=True)
class Settings:
    """Every setting, with its default and its allowed range.

    It is no pydantic model, so that a hook or a learn does not import pydantic for the defaults.
    """

    __pydantic_config__: ClassVar = {"allow_inf_nan": False}

    exclude: list[str] = field(default_factory=list)
    follow_links: list[str] = field(default_factory=list)  # the folders that links may lead into
    max_file_bytes: int = _within(limits.FILE_BYTES, ge=1, le=256 * 2**20)
    max_commits: int = _within(20_000, ge=0, le=10_000_000)  # the newest; 0 indexes none
    workers: int = _within(min(os.cpu_count() or 1, 4), ge=1, le=64)
    # A dead worker's job waits this long. Live workers renew their leases.
    lease_seconds: float = _within(10, ge=0.1, le=300)
    hang_seconds: float = _within(60, ge=3)
    max_attempts: int = _within(5, ge=1, le=100)
    poll: bool = False
    backup_seconds: float = _within(300, ge=0)
    conversation_days: int = _within(0, ge=0, le=36_500)  # 0 keeps them until they are forgotten
    # `Team` reads it; it is here for `glia config`. What `repr` leaves out is a secret.
    database_url: str | None = field(default=None, repr=False)
    llm: Literal["none", "ollama", "llamacpp", "gemini", "openai"] = "none"
    llm_url: str | None = _within(None, pattern=r"^https?://[^\s@?#]+$")
    llm_key: str | None = field(default=None, repr=False)
    llm_seconds: float = _within(120, gt=0, le=3600)
    model: str | None = None


NAMES = tuple(each.name for each in fields(Settings))


@dataclass(frozen=True, slots=True)
class Setting:
    """One setting's value, and the file or other origin that gave it."""

    name: str
    value: object
    origin: str


@dataclass(frozen=True, slots=True)
class Configuration:
    """The settings in effect, and those that were given but ignored."""

    settings: list[Setting]
    ignored: list[str]  # what a file tried to set, and why it had no effect


def load(project: Project, **flags: object) -> Settings:
    """Return the settings from all origins. A flag that is None counts as not given."""
    return _resolve(project, flags)[0]


def load_trusted(project: Project) -> Settings:
    """Return the settings without reading the project's files.

    A typo in those files must not stop a fact from being learned.
    """
    return _resolve(project, {}, with_project=False)[0]


def describe(project: Project) -> Configuration:
    """Return every setting with its origin, and with secrets masked."""
    settings, origins, ignored = _resolve(project, {})
    home_origin = "environment" if os.environ.get("GLIA_HOME") else "default"
    values = [Setting("home", str(project.home), home_origin)]
    for each in fields(settings):
        value = getattr(settings, each.name)
        shown = _MASK if value and not each.repr else value
        values.append(Setting(each.name, shown, origins.get(each.name, "default")))
    return Configuration(values, ignored)


def _resolve(
    project: Project, flags: Mapping[str, object], *, with_project: bool = True
) -> tuple[Settings, dict[str, str], list[str]]:
    """Return the settings, the origin of each that was given, and a note on each ignored one."""
    user = project.home / "config.toml"
    shared = project.root / "glia.toml"
    dotenv = project.root / ".env"
    own = _dotenv(dotenv, _PREFIX) if with_project else {}
    sources: list[tuple[str, Mapping[str, object], bool]] = [
        (str(user), config_file.toml(user), True),
        (str(shared), config_file.toml(shared) if with_project else {}, False),
        (str(dotenv), own, False),
        ("environment", _environment(), True),
        ("flag", {name: value for name, value in flags.items() if value is not None}, True),
    ]
    values: dict[str, object] = {}
    origins: dict[str, str] = {}
    ignored = []
    for origin, source, trusted in sources:
        for name, value in source.items():
            is_model = origin == str(dotenv) and name == "model"  # a user's own .env may set it
            if name in _LOCATIONS:
                ignored.append(f"{name} in {origin}: only the environment may set this")
            elif name not in NAMES:
                ignored.append(f"{name} in {origin}: there is no such setting")
            elif trusted or name in _PROJECT_MAY_SET or (is_model and _owns_dotenv(project)):
                values[name], origins[name] = value, origin
            else:
                ignored.append(f"{name} in {origin}: a project's files may not set this")
    return _validated(values, origins) if values else Settings(), origins, ignored


def _validated(values: dict[str, object], origins: Mapping[str, str]) -> Settings:
    """Return the settings with these values, or raise an error that names the first bad one."""
    from pydantic import TypeAdapter, ValidationError

    for name in _LISTS:
        if isinstance(text := values.get(name), str):
            values[name] = [part.strip() for part in text.split(",") if part.strip()]
    try:
        settings = TypeAdapter(Settings).validate_python(values)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        raise InputError(f"the setting {name} ({origins[name]}): {first['msg']}") from None
    for folder in settings.follow_links:  # a relative one would mean another place in every project
        if "\0" in folder or not Path(os.path.expanduser(folder)).is_absolute():  # noqa: PTH111
            raise InputError(
                f"the setting follow_links ({origins['follow_links']}): "
                f"give the full path of the folder that {folder!r} leads to"
            )
    return settings


def gemini_key(project: Project) -> str | None:
    """Return GEMINI_API_KEY from the environment, or else from the user's own `.env`."""
    found = os.environ.get("GEMINI_API_KEY")
    if not found and (own := _dotenv(project.root / ".env", "GEMINI_")) and _owns_dotenv(project):
        return str(own.get("api_key") or "") or None
    return found


def _environment() -> dict[str, object]:
    """Return the settings that the environment gives, in any case. An empty one is not given."""
    if {_PREFIX + name.upper() for name in NAMES}.isdisjoint(map(str.upper, os.environ)):
        return {}
    from pydantic_settings import EnvSettingsSource

    return EnvSettingsSource(_environment_model(), env_prefix=_PREFIX, env_ignore_empty=True)()


@cache  # a worker reads the settings again and again, and classes are large and slow to be freed
def _environment_model() -> "type[BaseSettings]":
    """Return a model with every setting as text, which `_validated` converts."""
    from pydantic import create_model
    from pydantic_settings import BaseSettings

    as_text: dict[str, Any] = dict.fromkeys(NAMES, (str, ""))
    return create_model("Environment", __base__=BaseSettings, **as_text)


def _owns_dotenv(project: Project) -> bool:
    """Return whether the `.env` is the user's own: untracked, so not from the repository."""
    return not git.tracks(project.root, ".env")


def _dotenv(path: Path, prefix: str) -> dict[str, object]:
    """Return the variables of a `.env` that have a prefix, in lower case and without it.

    Only those lines are parsed, because the rest of the file belongs to other programs.
    """
    try:
        lines = config_file.text(path).split("\n")
    except OSError:
        return {}
    ours = [line for line in lines if line.strip().removeprefix("export ").startswith(prefix)]
    if not ours:
        return {}
    from dotenv import dotenv_values  # slow to import, and few projects have such lines

    parsed = dotenv_values(stream=io.StringIO("\n".join(ours)), interpolate=False)
    return {key.removeprefix(prefix).lower(): value for key, value in parsed.items() if value}
