"""The README's examples and the guide's program, as they are written. `.ci/` runs the installs."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.histories import commit, grow
from tests.systems import runs_scripts

ROOT = Path(__file__).parents[2]
AUTH = "def issue_token(session):\n    return session.sign(max_age=3600)\n"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)


def printed_by(folder, *command):
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    environment = {**os.environ, "PATH": path}
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def typed(folder, text, prompt):
    """Run the lines of a text that follow a prompt, and return what they print."""
    commands = re.findall(rf"^{prompt}(.*)", text, re.M)
    return printed_by(folder, "sh", "-ec", "\n".join(commands))


@runs_scripts
def test_the_examples_run(root):
    revert = commit('Revert "Keep sessions in Redis"', {"shop/cache.py": "STORE = None\n"})
    grow(root, commit("Add login", {"shop/auth.py": AUTH}), revert)
    history, doubt = blocks("README.md", "console")
    assert 'Revert "Keep sessions in Redis"' in typed(root, history, r"\$ ")
    shown = {line for line in doubt.splitlines() if not line.startswith("$ ")}
    printed = typed(root, doubt, r"\$ ")
    assert "DOUBTFUL" in printed and set(printed.splitlines()) <= shown
    assert "Updated" in typed(root, blocks("README.md", "sh")[0], "(?=glia )")


def test_the_program_in_the_guide_runs(root):
    program = blocks("docs/guide.md", "python")[0]
    assert printed_by(root, sys.executable, "-c", program).startswith("units ")
