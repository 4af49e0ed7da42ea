import os
import unicodedata

import pytest

from glia_workers.core.project.paths import Project
from glia_workers.core.system import spelling
from tests.support import write


@pytest.mark.parametrize(("on_disk", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_path_gets_the_case_and_accents_of_the_listing(root, on_disk, typed):
    name = unicodedata.normalize(on_disk, "Src/Zoë.py")
    write(root, {name: ""})
    assert str(spelling.as_listed(root / unicodedata.normalize(typed, "sRC/zoë.PY"))) == str(
        root / name
    )
    assert str(spelling.as_listed(root / "src/new/File")) == str(root / "Src/new/File")


def test_a_project_and_its_files_have_one_name_where_case_is_ignored(root):
    write(root, {"Shop/Src/a.py": ""})
    if not os.path.lexists(root / "SHOP"):
        pytest.skip("this file system tells cases apart")
    project = Project.find(root / "SHOP")
    assert (project.root.name, project.relative("src/A.PY")) == ("Shop", "Src/a.py")
