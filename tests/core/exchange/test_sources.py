import pytest

from glia_workers import Memory
from glia_workers.core import limits
from glia_workers.core.errors import InputError
from tests.support import report, run, write
from tests.systems import needs_links


def test_importing_again_changes_nothing_and_an_edit_updates_its_fact(root, memory, monkeypatch):
    write(root, {"notes/a/n.md": "# T\n## Tip\nOne.\n## Tip\nTwo.", "notes/b/n.md": "## Tip\nSix."})
    assert memory.import_facts(root / "notes").created == 3
    monkeypatch.chdir(root / "notes")
    assert memory.import_facts(".").unchanged == 3
    assert memory.import_facts("b/n.md").unchanged == 1
    write(root, {"notes/a/n.md": "# U\n## New\nTen.\n## Tip\nOne.\n## Tip\nToo."})
    done = memory.import_facts(".")
    assert (done.created, done.updated, done.unchanged) == (1, 2, 1)
    assert sorted((fact.source, fact.content[-4:]) for fact in memory.list()) == [
        *(("notes/a/n.md", text) for text in ("One.", "Ten.", "Too.")),
        ("notes/b/n.md", "Six."),
    ]


def test_two_projects_notes_of_one_name_are_both_kept_as_global_facts(tmp_path):
    for name in ("one", "two"):
        write(tmp_path / name, {"notes/n.md": f"Of {name}."})
        with Memory.open(tmp_path / name) as memory:
            assert memory.import_facts(tmp_path / name / "notes", scope="global").created == 1


@needs_links
def test_a_folder_gives_no_index_link_credentials_or_other_file(root, memory, tmp_path):
    write(tmp_path, {"outside/far.md": "Far."})
    skipped = ["credentials.md", ".env.md", "a.txt", "node_modules/a.md"]
    index = "# Memory\nAll my notes.\n- [Kept](kept.md) - a note"
    write(root, {"kept.md": "Kept.", "empty.md": "", "MEMORY.md": index})
    write(root, {"all.md": "- [Kept](kept.md)", **dict.fromkeys(skipped, "Skipped.")})
    (root / "link.md").symlink_to(tmp_path / "outside/far.md")
    (root / "linked").symlink_to(tmp_path / "outside")
    memory.import_facts(root)
    assert [fact.content for fact in memory.list()] == ["Kept."]


def test_a_file_of_credentials_is_not_taken_for_markdown(root, memory):
    write(root, {".env": "# Database\nA=b"})
    with pytest.raises(InputError, match="credentials"):
        memory.import_facts(root / ".env")


def test_one_broken_note_refuses_the_whole_folder(root, memory):
    write(root, {"a.md": "Fine.", "b.mdc": "---\nglobs: *.ts\n"})
    with pytest.raises(InputError, match=r"b\.mdc, line 1"):
        memory.import_facts(root)
    assert not memory.list()


@pytest.mark.parametrize("limit", ["FOLDER_ENTRIES", "NOTES_BYTES"])
def test_a_folder_past_a_limit_is_refused(root, memory, monkeypatch, limit):
    write(root, {f"notes/{n}.md": "x" for n in range(4)})
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match=r"limit (is|of) 3"):
        memory.import_facts(root / "notes")


def test_a_rule_is_found_by_the_files_that_it_covers_and_is_never_stale(root):
    rule = "---\nglobs: {}\n---\n{}"
    write(root, {"src/kiln.py": "def fire_kiln():\n    pass\n", ".gliaignore": "rules/"})
    write(root, {"rules/a.mdc": rule.format("docs/*, src/**/*.py", "Annotate types.")})
    write(root, {"rules/b.mdc": rule.format("*.go", "Wrap errors.")})
    write(root, {"rules/c.mdc": rule.format("**", "Be brief.")})
    run(root, "scan")
    run(root, "import", root / "rules")
    listed = report(root, "list", "--path", "src/kiln.py")
    assert sorted(fact["content"] for fact in listed) == ["Annotate types.", "Be brief."]
    hits = report(root, "recall", "fire_kiln")["hits"]
    (fact,) = (hit for hit in hits if hit["kind"] == "fact")
    assert (fact["content"], fact["stale"]) == ("Annotate types.", False)
    run(root, "confirm", fact["id"])
    assert report(root, "list", "--stale") == []
