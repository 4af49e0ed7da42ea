"""The README's examples, as they are written. `.ci/` runs the two that install."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support import repository, run
from tests.systems import runs_scripts

README = (Path(__file__).parents[2] / "README.md").read_text("utf-8")


@runs_scripts
def test_the_examples_run(root, memory):
    repository(root, {"auth.py": "def issue_token(session):\n    return session.key\n"})
    environment = {
        **os.environ,
        "GLIA_WORKERS": "1",
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]),
    }
    programs = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}
    printed = []
    try:
        for language, text in re.findall(r"^```(\w+)\n(.*?)^```", README, re.M | re.S):
            if "pip install" not in text:
                command = [*programs[language], text]
                printed.append(
                    subprocess.check_output(command, cwd=root, env=environment, text=True)
                )
    finally:
        run(root, "down")
    setup, shell, python = printed
    assert "Updated" in setup
    assert "Token expiry is in seconds." in shell
    assert python.startswith("expiry ")
    assert memory.status().processes == []
