import re
import subprocess
from contextlib import nullcontext
from pathlib import Path

import pytest

from glia_workers import GliaError, Memory
from glia_workers.core.exchange import brain, brain_folder
from tests.support import git, report, repository, run, sources, until, write
from tests.systems import needs_links, runs_scripts
from tests.tasks.facts.clones import known, pull, push


@pytest.fixture
def folders(team):
    """The two clones in the folder layout, with no rule for merging."""
    ann, bob = team
    run(ann.root, "snapshot", "--layout", "folder")
    (ann.root / ".gitattributes").unlink()
    push(ann)
    pull(bob)
    return team


def file_of(memory, id):
    return memory.root / "brain-facts" / brain_folder.file_name(id)


def commit(memory):
    done = memory.snapshot()
    git(memory.root, "add", "-A")
    git(memory.root, "commit", "-qm", "facts", "--allow-empty")
    return done


def test_clones_that_add_edit_and_delete_different_facts_merge_as_plain_text(folders):
    ann, bob = folders
    ann.forget("a")
    ann.learn("A one.", id="a1")  # which git would take for a rename, had the file of `a` gone
    bob.learn("B two.", id="b")
    bob.learn("A one.", id="a2")
    push(ann)
    push(bob)
    pull(ann)
    assert known(ann) == known(bob) == {"a1": "A one.", "a2": "A one.", "b": "B two."}
    assert [memory.snapshot().changed for memory in folders] == [False, False]
    assert (bob.root / "brain.ndjson").read_bytes().strip() == brain.SIGNPOST
    assert not (bob.root / ".gitattributes").exists()


@pytest.mark.parametrize(("inside", "hashes"), [("", "sha1"), ("packages/web", "sha256")])
def test_branches_of_one_clone_merge_though_they_share_a_store(root, inside, hashes, monkeypatch):
    monkeypatch.setenv("GIT_DEFAULT_HASH", hashes)
    repository(root, {"packages/web/.glia/.gitignore": "*"})
    with Memory.open(root / inside) as memory:
        memory.learn("A one.", id="a")
        memory.snapshot(layout="folder")
        commit(memory)
        git(root, "checkout", "-qb", "left")
        memory.learn("A two.", id="a")
        memory.learn("C one.", id="c")
        commit(memory)
        git(root, "checkout", "-qb", "right", "main")
        memory.learn("D one.", id="d")
        assert commit(memory).elsewhere == ["a", "c"]
        git(root, "checkout", "-q", "left")
        memory.learn("A three.", id="a")
        memory.forget("c")
        assert commit(memory).elsewhere == ["d"]
        git(root, "merge", "-q", "--no-edit", "right")
        assert not memory.snapshot().changed


def test_the_facts_of_a_branch_that_was_deleted_are_written_by_the_next_snapshot(folders):
    ann, _ = folders
    git(ann.root, "checkout", "-qb", "side")
    ann.learn("New.", id="c")
    commit(ann)
    git(ann.root, "checkout", "-q", "main")
    assert "Changes to 1 fact belong to other" in run(ann.root, "snapshot").stderr
    git(ann.root, "branch", "-qD", "side")
    assert (ann.snapshot().facts, file_of(ann, "c").exists()) == (3, True)


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_both_sides_of_a_conflict_are_merged_and_a_snapshot_resolves_it(folders, style):
    ann, bob = folders
    git(bob.root, "config", "merge.conflictStyle", style)
    ann.pin("a")
    bob.learn("A two.", id="a")
    push(ann)
    with pytest.raises(subprocess.CalledProcessError):
        push(bob)
    assert "<<<<<<<" in file_of(bob, "a").read_text()
    assert (bob.snapshot().merged.disagreed, bob.status().problems) == ([], [])
    assert file_of(bob, "a").read_text().count("\n") == 1
    push(bob)
    pull(ann)
    assert (ann.show("a").content, ann.show("a").pinned) == ("A two.", True)


def test_the_layout_changes_both_ways_and_takes_in_what_an_older_branch_brings(folders):
    ann, _ = folders
    write(ann.root, {"brain.ndjson": '{"id": "c", "content": "From the file."}\n'})
    assert Path(ann.snapshot().path).name == "brain-facts"
    assert (file_of(ann, "c").exists(), brain.read(ann._project).file) == (True, None)

    assert report(ann.root, "snapshot", "--layout", "file")["facts"] == 3
    write(ann.root, {"brain-facts/d.ndjson": '{"id": "d", "content": "From the folder."}\n'})
    assert Path(ann.snapshot().path).read_text().count("\n") == 4
    assert not (ann.root / "brain-facts").exists()
    with pytest.raises(GliaError, match="no layout 'tree'"):
        ann.snapshot(layout="tree")


@pytest.mark.parametrize("has_union_rule", [True, False])
def test_a_branch_from_before_the_folder_merges_with_the_signpost(team, has_union_rule):
    ann, _ = team
    git(ann.root, "checkout", "-qb", "older")
    with (ann.root / "brain.ndjson").open("a") as file:
        file.write('{"id": "c", "content": "From the branch."}\n')
    git(ann.root, "commit", "-qam", "a fact")
    git(ann.root, "checkout", "-q", "main")
    ann.snapshot(layout="folder")
    if not has_union_rule:
        (ann.root / ".gitattributes").unlink()
    commit(ann)
    with nullcontext() if has_union_rule else pytest.raises(subprocess.CalledProcessError):
        git(ann.root, "merge", "-q", "--no-edit", "older")
    assert (ann.snapshot().facts, file_of(ann, "c").exists()) == (3, True)
    assert (ann.root / "brain.ndjson").read_bytes().strip() == brain.SIGNPOST


def test_file_names_are_distinct_and_safe_on_every_system():
    ids = ["a", "A", "a.", "../a", "a/b", "a\\b", "CON", "nul.txt", "é", "e\u0301", "-", "x" * 999]
    names = {brain_folder.file_name(id) for id in [*ids, "x" * 1000]}
    assert len(names) == len(ids) + 1
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9-]{17,48}\.ndjson", name) for name in names)


def test_a_rule_that_ignores_other_files_does_not_hide_a_fact(folders):
    ann, bob = folders
    write(ann.root, {".gitignore": "*secret*\n"})
    ann.learn("Rotate them yearly.", id="secrets")
    push(ann)
    assert pull(bob).created == 1


def test_a_missing_file_means_nothing_and_one_added_by_hand_is_a_fact(folders):
    ann, _ = folders
    file_of(ann, "a").unlink()
    write(ann.root / "brain-facts", {"New.ndjson": '{"id": "c", "content": "C."}', "notes.md": "x"})
    assert ann.notes() == ["brain-facts is not merged yet; run `glia scan`"]
    assert "Merged from brain-facts: 1 new" in run(ann.root, "snapshot").stdout
    expected = {".gitignore", "LAYOUT.txt", "notes.md", *map(brain_folder.file_name, "abc")}
    assert {path.name for path in (ann.root / "brain-facts").iterdir()} == expected
    assert ann.notes() == []


def test_a_fact_that_stops_being_shared_leaves_an_empty_file(folders):
    ann, _ = folders
    run(ann.root, "import", "-", input='{"id": "a", "content": "A one.", "local": true}')
    assert (ann.snapshot().facts, file_of(ann, "a").read_text()) == (1, "")


def test_files_that_git_checked_out_with_crlf_are_left_alone(folders):
    ann, _ = folders
    file_of(ann, "a").write_bytes(file_of(ann, "a").read_bytes().replace(b"\n", b"\r\n"))
    assert not ann.snapshot().changed


@pytest.mark.parametrize("text", ["\n{broken", "\n<<<<<<< HEAD\n"])
def test_a_bad_file_is_named_and_nothing_is_overwritten(folders, text):
    ann, _ = folders
    file_of(ann, "a").write_text(text)
    where = f"brain-facts/{file_of(ann, 'a').name}, line 2"
    assert where in run(ann.root, "snapshot", "--layout", "file", code=1).stderr
    assert where in run(ann.root, "doctor", code=1).output
    assert file_of(ann, "a").read_text() == text


@pytest.mark.parametrize("link", ["brain-facts", "brain-facts/x.ndjson"])
@needs_links
def test_links_are_neither_read_nor_written_through(tmp_path, root, memory, link):
    write(tmp_path / "outside", {"x.ndjson": '{"content": "Private."}'})
    (root / link).parent.mkdir(exist_ok=True)
    (root / link).symlink_to(tmp_path / link.replace("brain-facts", "outside"))
    with pytest.raises(GliaError, match=r"is a link|not a regular file"):
        memory.snapshot(layout="folder")
    assert (known(memory), len(list((tmp_path / "outside").iterdir()))) == ({}, 1)


def test_purging_names_the_file_until_a_snapshot_erases_the_text(folders):
    ann, _ = folders
    assert str(file_of(ann, "a")) in ann.forget("a", purge=True).may_remain_in
    ann.snapshot()
    assert "A one." not in file_of(ann, "a").read_text()


@runs_scripts
def test_the_folder_is_not_indexed_and_the_hooks_merge_it(folders):
    ann, bob = folders
    assert sources(bob, "snapshot layout", kind="code") == []
    bob.hook("install")
    ann.learn("Pushed.", id="c")
    push(ann)
    git(bob.root, "pull", "-q")
    assert "c" in known(bob)


def test_the_watcher_merges_a_new_file_and_an_edit_in_place(root, memory, start):
    start("watch")
    for text in ("Pulled.", "Edited."):
        write(root, {"brain-facts/k.ndjson": f'{{"id": "k", "content": "{text}"}}\n'})
        until(lambda text=text: known(memory) == {"k": text})


def test_a_recall_reads_nothing_of_a_large_folder_and_a_scan_reads_all(folders, monkeypatch):
    ann, _ = folders
    monkeypatch.setattr(brain_folder, "_SMALL", 1)
    ann.snapshot()
    with monkeypatch.context() as patched:
        patched.delattr(brain, "read")
        assert ann.notes() == []
        file_of(ann, "b").unlink()
        assert "not merged yet" in ann.notes()[0]
    ann.scan()
    assert ann.notes() == []
    file_of(ann, "a").write_text(file_of(ann, "a").read_text().replace("A one.", "In place."))
    assert ann.scan().merged.updated == 1
