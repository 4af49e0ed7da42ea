"""Conversations are private, outlive their transcripts, and can be erased."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest
import zstandard

from glia_workers import InputError
from tests import transcripts
from tests.support import bytes_of, delete_database, report, repository, run, sql
from tests.systems import is_private
from tests.transcripts import TALK, append, claude_rows, stored

OTHER = [("user", "Rename the narwhal module."), ("assistant", "It is renamed.")]


@pytest.fixture
def paths(memory, root, tmp_path):
    found = [
        transcripts.claude_code(tmp_path / "user", session, root, talk, branch=branch)
        for session, talk, branch in (("walrus-talk", TALK, "main"), ("other", OTHER, "tidy"))
    ]
    memory.import_facts(found[0].parent)
    return found


def files_with(word, *folders):
    """Return the files that hold a word, in plain or in a backup."""
    found = []
    for path in (path for folder in folders for path in folder.rglob("*") if path.is_file()):
        data = bytes_of(path)
        if path.suffix == ".zst":
            data = zstandard.ZstdDecompressor().stream_reader(data, read_across_frames=True).read()
        if word.encode() in data:
            found.append(path.name)
    return found


def test_a_credential_reaches_no_file_of_ours(memory, root, home, tmp_path):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"
    path = transcripts.codex(tmp_path, "one", root, [("user", f"Use the walrus token {secret}")])
    assert memory.import_facts(path, wait=False).queued == 1
    assert files_with("walrus", root, home) == []  # the job has only the path
    assert memory.run_jobs() == []
    assert "[redacted]" in stored(memory)["one"][0][1].lower()
    memory.close()
    assert files_with("walrus", home)
    assert files_with(secret[4:].lower(), root, home) == files_with(secret, root, home) == []


def test_nothing_that_is_shared_has_a_conversation(paths, memory, root, tmp_path):
    repository(root, {})
    memory.learn("Deploys are on Tuesdays.")
    memory.snapshot()
    memory.backup(f"{tmp_path}/for-a-colleague/")
    assert "walrus" not in str(memory.export()) + (root / "brain.ndjson").read_text()
    assert files_with("walrus", tmp_path / "for-a-colleague") == []
    assert memory.recall("walrus uploads", past=["commit"]).past == []
    assert is_private(root / ".glia" / "conversations.db")


def test_a_forgotten_conversation_leaves_no_word_and_never_comes_back(
    small_segments, paths, memory, root, home, tmp_path
):
    memory.import_facts(transcripts.codex(tmp_path, "filler", root, OTHER * 4))
    elsewhere = memory.backup_conversations(tmp_path / "kept.zst")
    memory.backup_conversations()
    assert "remain" in run(root, "forget", "walrus-talk").output
    assert files_with("flush", root, home) == []
    append(paths[0], claude_rows("walrus-talk", root, [("user", "More walruses.")], first=3))
    fork = [row | {"sessionId": "fork"} for row in claude_rows("walrus-talk", root, TALK)]
    append(paths[0].with_name("fork.jsonl"), fork)
    assert "you forgot" in memory.import_facts(paths[0].parent).notes[0]
    run(root, "restore", elsewhere.path, "--yes")
    assert stored(memory).keys() == {"other", "filler"}
    memory.close()
    shutil.rmtree(root / ".glia")
    memory.import_facts(paths[0].parent)
    assert stored(memory).keys() == {"other", "filler"}
    assert memory.doctor(deep=True).ok


def test_conversations_are_listed_and_forgotten_by_filter_and_apart_from_facts(paths, memory, root):
    memory.learn("Deploys are on Tuesdays.", id="deploys")
    (listed,) = report(root, "list", "--kind", "conversation", "--branch", "main")
    assert (listed["title"], listed["files"]) == (TALK[0][1], ["src/upload.py"])
    run(root, "forget", "deploys", listed["id"], code=2)
    with pytest.raises(InputError, match="no conversation 'nothing'"):
        memory.forget_conversations(listed["id"], "nothing")
    run(root, "forget", "--all", "--yes")
    run(root, "undo")
    run(root, "forget", "--kind", "conversation", "--all", code=1)  # it asks first
    assert len(memory.conversations()) == 2
    run(root, "forget", "--kind", "conversation", "--path", "src", "--yes")
    assert list(stored(memory)) == ["other"]
    run(root, "forget", "--kind", "conversation", "--all", "--yes")
    assert (stored(memory), len(memory.list())) == ({}, 1)


def test_old_conversations_are_erased_when_the_user_sets_how_long_to_keep_them(
    paths, memory, root, home, tmp_path
):
    memory.import_facts(transcripts.codex(tmp_path, "new", root, OTHER, start=datetime.now(UTC)))
    (root / "glia.toml").write_text("conversation_days = 30")
    memory.scan()
    assert len(stored(memory)) == 3  # a repository may not set that
    (home / "config.toml").write_text("conversation_days = 30")
    memory.scan()
    assert list(stored(memory)) == ["new"]
    assert files_with("flush", root, home) == []
    assert "1 kept for 30 days" in run(root, "status").output
    (home / "config.toml").unlink()
    assert memory.import_facts(paths[0]).turns == 3  # it was not forgotten, only old


def test_conversations_outlive_their_transcripts_and_the_state_folder(paths, memory, root):
    memory.close()
    shutil.rmtree(paths[0].parent)
    shutil.rmtree(root / ".glia")
    assert "glia restore latest --conversations" in memory.notes()[0]
    assert not memory.doctor().ok
    run(root, "restore", "latest")
    assert stored(memory) == {"walrus-talk": TALK, "other": OTHER}
    (latest, *_) = report(root, "backup", "--list", "--conversations")
    found = report(root, "recall", "walrus", "--kind", "conversation", "--backup", latest["path"])
    assert [hit["session"] for hit in found["hits"]] == ["walrus-talk"]


def test_a_damaged_store_costs_recall_only_a_note_and_is_repaired(paths, memory, project):
    memory.learn("Walrus uploads are slow.")
    memory.close()
    sql(project.conversations, "DELETE FROM pending WHERE glyph = 1")
    assert not memory.doctor(deep=True).ok
    assert memory.doctor(repair=True).repaired == ["rebuilt the search index of the conversations"]
    memory.close()
    delete_database(project.conversations)
    project.conversations.write_bytes(b"garbage" * 1000)
    found = memory.recall("walrus uploads")
    assert len(found.hits) == 1
    assert "doctor --repair" in found.notes[0]
    assert memory.doctor(repair=True).ok
    assert stored(memory) == {"walrus-talk": TALK, "other": OTHER}


def test_uninstall_deletes_conversations_only_with_the_facts(paths, memory, root, home):
    memory.keep_conversations("claude-code")
    run(root, "uninstall")
    assert (len(stored(memory)), memory.status().conversations.clients) == (2, [])
    memory.review()  # which leaves a count of what waits
    memory.close()
    run(root, "uninstall", "--delete-facts", "--yes")
    assert files_with("walrus", root, home) == []
    assert not Path(root, ".glia").exists()
