import json
import shlex
import sys

import pytest

from glia_workers import GliaError
from glia_workers.core.system.extras import needing_extra
from tests.support import write

GIT = {"vcs": "git", "commit_id": "0" * 40}


@pytest.mark.parametrize(
    ("marker", "origin", "installer", "source"),
    [
        (
            "uv-receipt.toml",
            {"url": "https://example.com/glia", "vcs_info": GIT | {"requested_revision": "v2"}},
            ["uv", "tool", "install"],
            " @ git+https://example.com/glia@v2",
        ),
        (
            "pipx_metadata.json",
            {"url": "file:///wheels/glia.whl", "archive_info": {}},
            ["pipx", "install", "--force"],
            " @ file:///wheels/glia.whl",
        ),
        ("pyvenv.cfg", None, [sys.executable, "-m", "pip", "install"], ""),
    ],
)
def test_a_missing_extra_gets_the_command_for_this_installation(
    root, monkeypatch, marker, origin, installer, source
):
    info = "glia_workers-1.dist-info"
    write(root, {marker: "", f"{info}/METADATA": "Name: glia-workers\n", "psycopg.py": ""})
    write(root, {f"{info}/direct_url.json": json.dumps(origin)} if origin else {})
    monkeypatch.setattr(sys, "prefix", str(root))
    monkeypatch.syspath_prepend(root)
    monkeypatch.setitem(sys.modules, "openai", None)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(GliaError, match="openai is missing") as raised, needing_extra("llm"):
        import openai  # noqa: F401
    command = shlex.split(str(raised.value).split("`")[-2])
    assert command == [*installer, f"glia-workers[llm,postgres]{source}"]
