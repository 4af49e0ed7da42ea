import json

import pytest

from glia_workers.core.errors import InputError, ProjectError
from tests.support import repository, sources, write
from tests.systems import needs_links

pytestmark = needs_links


@pytest.fixture
def outside(root, tmp_path):
    folder = tmp_path / "shared" / "knots"
    write(folder, {"knots.py": "def walrus():\n    pass\n", ".env": "walrus", "id_rsa": "walrus"})
    repository(root, {".gitignore": "linked\n"})
    (root / "linked").symlink_to(folder)
    return folder


def allow(home, *folders):
    write(home, {"config.toml": f"follow_links = {json.dumps(list(map(str, folders)))}"})


def test_a_repositorys_files_cannot_have_a_link_followed(root, home, memory, outside):
    setting = f"follow_links = {json.dumps([str(outside)])}"
    write(root, {"glia.toml": setting, ".env": f"GLIA_FOLLOW_LINKS={outside}"})
    write(root, {".gliaignore": "!linked\n!linked/\n!linked/knots.py\n"})
    assert "follow_links" in memory.scan().skipped["linked"]
    assert sources(memory, "walrus") == []
    with pytest.raises(ProjectError, match=r"outside the project.*follow_links"):
        memory.scan("linked")


def test_an_allowed_folder_is_indexed_under_the_links_name(root, home, memory, outside):
    write(root, {".gitignore": ""})
    memory.scan()
    allow(home, outside.parent)
    assert memory.scan("linked").added == ["linked/knots.py"]
    assert "linked" not in memory.scan().skipped
    assert sources(memory, "walrus", path=str(root / "linked")) == ["linked/knots.py"]
    fact = memory.learn("It ties knots.", about="linked/knots.py:walrus")
    assert memory.fetch(fact.id).about == "linked/knots.py:walrus"
    allow(home)
    assert memory.scan().removed == ["linked/knots.py"]


def test_cycles_end_and_state_stays_out(root, tmp_path, home, memory, outside):
    write(root, {"own.txt": "walrus"})
    write(home, {"note.txt": "walrus"})
    links = {outside / "self": outside, outside / "back": root, root / "up": tmp_path}
    links |= {root / "again": root, root / "home": home, root / "loop": root / "loop"}
    for link, target in links.items():
        link.symlink_to(target)
    allow(home, tmp_path)
    memory.scan()
    assert sorted(sources(memory, "walrus")) == ["linked/knots.py", "own.txt"]


def test_a_linked_repository_keeps_its_own_ignore_rules(home, memory, outside):
    repository(outside.parent, {".gitignore": "*.tmp\n", "knots/a.tmp": "walrus"})
    allow(home, outside)
    memory.scan()
    assert sources(memory, "walrus") == ["linked/knots.py"]


def test_a_relative_folder_is_refused(home, memory):
    allow(home, "linked")
    with pytest.raises(InputError, match=r"follow_links.*full path"):
        memory.scan()
