import json
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glia_workers import GliaError, Memory
from glia_workers.core.model import lineage
from glia_workers.core.model.lineage import Line
from tests.support import digest, git, ids, report, repository, run, sources, until, write
from tests.systems import runs_scripts
from tests.tasks.facts.clones import known, pull, push


def test_a_snapshot_shows_only_knowledge_and_is_never_indexed(root, memory):
    repository(root, {".gitattributes": "*.png binary"})
    memory.learn("Walrus.", id="z", layer="procedural")
    memory.learn("First.", id="a", tags=["t"])
    memory.learn("Private.", layer="working", session="s")
    memory.learn("Everywhere.", scope="global")
    memory.forget(memory.learn("Never shared.").id)
    run(root, "commit")
    lines = [json.loads(line) for line in (root / "brain.ndjson").read_text().splitlines()]
    assert [line["id"] for line in lines] == ["a", "z"]
    assert list(lines[0]) == ["id", "content", "branch", "commit", "layer", "tags", "version"]
    memory.confirm("a")
    memory.outcome("z", worked=True)
    assert not memory.snapshot().changed
    assert git(root, "status", "--porcelain") == " M .gitattributes\n?? brain.ndjson\n"
    assert (root / ".gitattributes").read_text() == "*.png binary\n/brain.ndjson merge=union\n"
    memory.scan()
    assert ids(memory, "walrus") == ["z"]


def test_two_clones_and_a_worktree_learn_edit_delete_and_converge(tmp_path, team):
    ann, bob = team
    git(bob.root, "worktree", "add", "-qb", "side", tmp_path / "tree")
    with Memory.open(tmp_path / "tree") as tree:
        ann.learn("A two.", id="a")
        ann.learn("Ann's.", id="c")
        tree.forget("b")
        tree.learn("The tree's.", id="d")
        for memory in (ann, bob):
            memory.learn("Both said this.")
        for memory in (ann, tree, bob, ann, tree, bob, ann, tree):
            push(memory)
        assert sorted(known(ann).values()) == ["A two.", "Ann's.", "Both said this.", "The tree's."]
        assert digest(ann) == digest(bob) == digest(tree)
        # Union merges leave repeated lines behind, until the next snapshot.
        written = {Path(memory.snapshot().path).read_text() for memory in (ann, bob, tree)}
        assert [len(text.splitlines()) for text in written] == [5]


def test_an_uncommitted_edit_and_local_counts_survive_a_pull_and_a_deletion_arrives(team):
    ann, bob = team
    bob.learn("A, as Bob has it.", id="a")
    bob.learn("Do it.", id="p", layer="procedural")
    ann.forget("b")
    push(ann)
    git(bob.root, "pull", "-q")
    assert "not merged yet" in bob.recall("one").notes[0]
    assert "b" in known(bob)
    assert bob.init().forgotten == 1
    assert (known(bob), bob.notes()) == ({"a": "A, as Bob has it.", "p": "Do it."}, [])

    bob.outcome("p", worked=True)
    push(bob)
    pull(ann)
    ann.learn("Do it well.", id="p")
    push(ann)
    pull(bob)
    assert [(m.show("p").content, m.show("p").successes) for m in team] == [
        ("Do it well.", 0),
        ("Do it well.", 1),
    ]


def test_checking_out_an_old_branch_changes_nothing(team):
    ann, _ = team
    ann.learn("A two.", id="a")
    ann.forget("b")
    ann.learn("New.", id="c")
    push(ann)
    for commit in ("HEAD~1", "HEAD~1", "main"):
        git(ann.root, "checkout", "-q", commit)
        ann.scan()
        assert known(ann) == {"a": "A two.", "c": "New."}


def test_edits_on_both_sides_are_both_kept_and_reported_until_one_is_forgotten(team):
    ann, bob = team
    ann.learn("A, says Ann.", id="a")
    bob.learn("A, says Bob.", id="a")
    ann.forget("b")
    bob.learn("B, edited.", id="b")
    push(ann)
    assert push(bob).disagreed == ["a", "b"]
    pull(ann)
    assert known(ann) == known(bob)
    assert sorted(known(ann).values()) == ["A, says Ann.", "A, says Bob.", "B, edited."]
    one, other = ann.recall("says").hits
    assert (one.conflicts, other.conflicts) == ([other.id], [one.id])
    ann.forget(ann.show("a").conflicts[0])
    push(ann)
    pull(bob)
    assert (known(bob), bob.show("a").conflicts) == (known(ann), [])
    assert len(known(bob)) == 2


def test_a_line_edited_or_added_by_hand_is_a_new_version(team):
    ann, bob = team
    path = ann.root / "brain.ndjson"
    edited = path.read_text().replace("A one.", "A by hand.") + '{"content": "Added."}\n'
    path.write_bytes(edited.replace("\n", "\r\n").encode("utf-8-sig"))
    git(ann.root, "commit", "-qam", "by hand")
    git(ann.root, "push", "-q")
    pull(bob)
    push(ann)
    assert pull(bob).disagreed == []
    assert (
        sorted(known(bob).values())
        == sorted(known(ann).values())
        == ["A by hand.", "Added.", "B one."]
    )


def test_a_second_edit_by_hand_follows_the_first_and_a_copied_line_is_a_new_fact(team):
    ann, _ = team
    path = ann.root / "brain.ndjson"
    first, second = path.read_text().splitlines(keepends=True)
    copy = second.replace('"b"', '"c"')
    for text, more in (("A two.", ""), ("A three.", ""), ("A three.", copy), ("A two.", copy)):
        path.write_text(first.replace("A one.", text) + second + more)
        assert ann.scan().merged.disagreed == []
        assert known(ann) == {"a": text, "b": "B one."} | ({"c": "B one."} if more else {})


def test_edits_by_hand_on_two_branches_are_both_kept(team):
    ann, _ = team
    path = ann.root / "brain.ndjson"
    for branch in ("left", "right"):
        git(ann.root, "checkout", "-qb", branch, "main")
        path.write_text(path.read_text().replace("A one.", branch))
        git(ann.root, "commit", "-qam", branch)
        ann.scan()
    assert sorted(known(ann).values()) == ["B one.", "left", "right"]


def test_a_pin_joins_an_edit_and_does_not_bring_back_what_was_purged(team):
    ann, bob = team
    ann.learn("A two.", id="a")
    ann.forget("b", purge=True)
    bob.pin("a")
    bob.pin("b")
    push(ann)
    assert push(bob).disagreed == []
    pull(ann)
    for memory in team:
        assert [(f.id, f.content, f.pinned) for f in memory.list()] == [("a", "A two.", True)]


@pytest.mark.parametrize("text", ["A one.", "A reworded."])
def test_labels_removed_in_one_clone_and_added_in_another_hold_in_a_fresh_one(tmp_path, team, text):
    ann, bob = team
    ann.learn("A one.", id="a", tags=["old", "kept"], links=["b"], source="wiki")
    ann.pin("a")
    push(ann)
    pull(bob)
    ann.pin("a", pinned=False)
    ann.learn("A one.", id="a", tags=["kept"], links=[], layer="procedural")
    bob.learn(text, id="a", tags=["old", "kept", "new"], source="review", expires="2999-01-01")
    push(ann)
    assert push(bob).disagreed == []
    pull(ann)
    git(tmp_path, "clone", "-q", "origin.git", "fresh")
    assert (tmp_path / "fresh/brain.ndjson").read_text().count('{"id":"a"') == 2
    with Memory.open(tmp_path / "fresh") as fresh:
        written = {Path(memory.snapshot().path).read_text() for memory in (ann, bob, fresh)}
        fact = fresh.show("a")
    assert len(written) == 1
    assert (fact.content, fact.pinned, fact.tags, fact.links) == (text, False, ["kept", "new"], [])
    assert (fact.layer, fact.source, fact.expires[:4]) == ("procedural", "review", "2999")


def test_a_tag_removed_by_hand_stays_removed_beside_a_pin(team):
    ann, bob = team
    ann.learn("A one.", id="a", tags=["old", "kept"])
    push(ann)
    pull(bob)
    path = ann.root / "brain.ndjson"
    path.write_text(path.read_text().replace('"old",', ""))
    bob.pin("a")
    push(ann)
    push(bob)
    assert (bob.show("a").tags, bob.show("a").pinned) == (["kept"], True)


def test_going_back_to_an_older_text_counts_as_an_edit():
    fork = Line("k", {"id": "k", "content": "old"}).followed_by({"id": "k", "content": "new"})
    back, on = (fork.followed_by({"id": "k", "content": text}) for text in ("old", "newer"))
    assert lineage.merge(back, on, published=True).disagreed


def test_conflict_markers_are_reported_by_line_and_nothing_is_merged_or_overwritten(team):
    ann, _ = team
    text = '{"content": "Fine."}\n<<<<<<< HEAD\n'
    write(ann.root, {"brain.ndjson": text, "new.txt": "walrus"})
    assert "brain.ndjson, line 2" in run(ann.root, "scan", code=1).stderr
    assert "conflict marker" in ann.status().problems[0]
    with pytest.raises(GliaError, match="line 2"):
        ann.snapshot()
    assert ((ann.root / "brain.ndjson").read_text(), len(known(ann))) == (text, 2)
    assert sources(ann, "walrus") == ["new.txt"]


def test_the_watcher_merges_a_changed_snapshot(root, memory, start):
    start("watch")
    write(root, {"brain.ndjson": '{"id": "k", "content": "Pulled."}\n'})
    assert until(lambda: known(memory)) == {"k": "Pulled."}


@runs_scripts
def test_hooks_run_beside_existing_ones_never_fail_git_and_leave_no_trace(team):
    ann, bob = team
    hooks = bob.root / ".git/hooks"
    theirs = {
        "post-merge": "#!/bin/sh\necho shell >> .git/ran\nexit 0\n",
        "post-commit": '#!/usr/bin/env -S awk -f\nBEGIN { print "other" >> ".git/ran" }\n',
    }
    write(hooks, theirs)
    for name in theirs:
        (hooks / name).chmod(0o755)
    for _ in range(2):
        run(bob.root, "hook", "install", "--commits")
    ann.learn("Pushed.", id="c")
    push(ann)
    git(bob.root, "pull", "-q")
    assert "c" in known(bob)
    git(bob.root, "commit", "-qm", "Tame the walrus", "--allow-empty")
    assert [(hit.layer, hit.author) for hit in bob.recall("walrus").hits] == [("episodic", "Test")]
    assert not bob.snapshot().changed
    assert len(bob.export()) == 3
    assert (bob.root / ".git/ran").read_text() == "shell\nother\n"

    write(bob.root, {"brain.ndjson": "broken"})
    git(bob.root, "checkout", "-qb", "still-works")
    assert len(report(bob.root, "hook", "remove")["hooks"]) == 3
    assert {p.name: p.read_text() for p in hooks.glob("post-*") if p.suffix != ".sample"} == theirs


def test_a_correction_is_not_superseded_along_with_the_text_that_it_replaced(team):
    ann, bob = team
    ann.learn("A corrected.", id="a")
    push(ann)
    bob.supersede("a", by="b")
    bob.pin("a")
    push(bob)
    merged = bob.show("a")
    assert (merged.content, merged.superseded_by, merged.pinned) == ("A corrected.", None, True)


def test_what_grew_past_the_limits_on_input_is_still_merged(root, memory):
    many = [str(n) for n in range(300)]
    line = {"id": "k", "content": "Old.", "about": "a.py", "anchors": many, "tags": many}
    write(root, {"brain.ndjson": json.dumps(line)})
    assert memory.scan().merged.created == 1


def test_a_snapshot_of_a_newer_release_is_neither_merged_nor_overwritten(root, memory):
    write(root, {"brain.ndjson": (text := '{"glia_format": 2, "content": "New."}\n')})
    with pytest.raises(GliaError, match="upgrade glia-workers"):
        memory.snapshot()
    assert "upgrade glia-workers" in memory.think().problems[0]
    assert (memory.list(), (root / "brain.ndjson").read_text()) == ([], text)


def test_two_projects_in_one_repository_keep_their_own_hooks(root):
    repository(root, {"a/x.txt": "", "b/x.txt": ""})
    for name in "ab":
        report(root / name, "hook", "install")
    report(root / "a", "hook", "remove")
    script = (root / ".git/hooks/post-merge").read_text()
    assert ("-C ./a/" in script, "-C ./b/" in script) == (False, True)


def test_a_hook_that_many_repositories_share_creates_no_memory_in_them(root):
    report(repository(root, {}), "hook", "run", "--commits")
    assert not (root / ".glia").exists()


@given(st.lists(st.sampled_from(["x", "y", "z", None]), min_size=2, max_size=3))
def test_whatever_the_order_of_merging_the_same_texts_survive_under_the_same_ids(texts):
    base = Line("k", {"id": "k", "content": "base"})
    sides = [base.followed_by(text and {"id": "k", "content": text}) for text in texts]
    results = []
    for line, *others in permutations(sides):
        variants = {}
        for other in [*others, base]:
            line, variant, _ = lineage.merge(line, other, published=True)
            variants |= {variant.id: variant.record["content"]} if variant else {}
        results.append({"k": line.record and line.record["content"], **variants})
    assert all(result == results[0] for result in results)
    assert set(results[0].values()) - {None} == set(texts) - {None}
