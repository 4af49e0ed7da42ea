import json
from datetime import timedelta

import pytest
import zstandard

from glia_workers import InputError
from glia_workers.core.extract.transcripts import lines, messages, reading
from glia_workers.core.extract.transcripts.edits import PathNamer, edited_by
from glia_workers.core.extract.transcripts.injected import own_words
from tests import transcripts
from tests.support import write
from tests.transcripts import START, TALK, WRITERS, append, claude_rows, stored

MORE = [("user", "And the narwhal downloads?"), ("assistant", "They share the fix.")]


@pytest.mark.parametrize(("client", "writer"), WRITERS)
def test_only_words_and_edits_are_kept_and_a_second_import_adds_nothing(
    memory, root, tmp_path, client, writer
):
    path = writer(tmp_path / "elsewhere", "one", root, TALK)
    done = memory.import_facts(tmp_path / "elsewhere")
    assert (done.conversations, done.turns) == (1, 3)
    assert stored(memory) == {"one": TALK}
    assert [each.client for each in memory.conversations()] == [client]
    assert memory.import_facts(path).turns == 0
    assert memory.list() == []


def test_a_growing_file_is_read_from_where_it_ended(memory, root, tmp_path, monkeypatch):
    path = transcripts.claude_code(tmp_path, "one", root, TALK * 20)
    memory.import_facts(path)
    rows = claude_rows("one", root, MORE, first=60)
    append(path, rows)
    parsed, parse = [], lines.parse
    monkeypatch.setattr(lines, "parse", lambda line: parsed.append(line) or parse(line))
    assert memory.import_facts(path).turns == 2
    assert len(parsed) <= len(rows) + 1  # and the first, by which the format is known
    assert stored(memory) == {"one": TALK * 20 + MORE}


def test_a_half_written_line_is_read_once_it_is_whole_and_a_damaged_one_is_counted(
    memory, root, tmp_path
):
    whole = transcripts.claude_code(tmp_path, "one", root, TALK).read_bytes()
    odd = [[1], {"type": "user", "message": 5}, {"type": ["user"], "message": {"content": [3]}}]
    data = b"\xff{broken\n" + "".join(json.dumps(row) + "\n" for row in odd).encode() + whole
    path, cut = tmp_path / "live.jsonl", data.index(b"never flushed")
    path.write_bytes(data[:cut])
    assert memory.import_facts(path).notes == ["lines skipped, as they are damaged or too long: 2"]
    assert stored(memory) == {"one": TALK[:2]}
    path.write_bytes(data)
    memory.import_facts(path)
    assert stored(memory) == {"one": TALK}


def test_a_row_that_was_written_after_half_of_another_is_read(memory, root, tmp_path):
    whole, cut = (json.dumps(row) for row in transcripts.gemini_rows("one", root, TALK)[:-3:-1])
    path = append(tmp_path / "one.jsonl", transcripts.gemini_rows("one", root, TALK[:2]))
    with path.open("a") as file:
        file.write(cut[:-9] + whole + "\n")
    assert memory.import_facts(path).notes == ["lines skipped, as they are damaged or too long: 1"]
    assert stored(memory) == {"one": TALK}


def test_a_gemini_chat_without_its_header_gives_no_facts(memory, root, tmp_path):
    rows = transcripts.gemini_rows("one", root, TALK[2:])[1:]
    memory.import_facts(append(tmp_path / "one.jsonl", rows))
    assert (stored(memory), memory.list()) == ({"one": TALK[2:]}, [])


def test_a_long_file_is_stored_in_stretches_without_its_overlong_lines(
    memory, root, tmp_path, monkeypatch
):
    monkeypatch.setattr(reading, "STRETCH_CHARACTERS", 500)
    monkeypatch.setattr(lines, "LONGEST_LINE", 2000)
    talk = [*TALK, ("user", "x" * 5000), *MORE * 3]
    done = memory.import_facts(transcripts.claude_code(tmp_path, "one", root, talk))
    assert stored(memory) == {"one": TALK + MORE * 3}
    assert "too long: 1" in done.notes[0]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: zstandard.compress(text.encode()),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").rstrip().encode("utf-8-sig"),
    ],
)
def test_a_transcript_is_the_same_conversation_however_it_is_saved(memory, root, tmp_path, saved):
    path = transcripts.codex(tmp_path, "one", root, TALK)
    (copy := tmp_path / "copy").write_bytes(saved(path.read_text("utf-8")))
    assert memory.import_facts(copy).turns == 3
    assert memory.import_facts(path).turns == memory.import_facts(copy).turns == 0


def test_a_rewritten_file_is_read_again_without_doubling(memory, root, tmp_path):
    path = transcripts.cursor(tmp_path, "one", root, TALK)
    memory.import_facts(path)
    path.unlink()  # Cursor moves its closing row to the new end
    memory.import_facts(transcripts.cursor(tmp_path, "one", root, TALK + MORE))
    assert stored(memory) == {"one": TALK + MORE}


def test_gemini_rewinds_and_its_older_single_object_are_understood(memory, root, tmp_path):
    path = transcripts.gemini(tmp_path, "one", root, TALK + MORE)
    memory.import_facts(path)
    memory.import_facts(append(path, [{"$rewindTo": "one-3"}]))
    header, *rows = transcripts.gemini_rows("old", root, MORE)
    (old := tmp_path / "old.json").write_text(json.dumps(header | {"messages": rows}, indent=2))
    memory.import_facts(old)
    assert stored(memory) == {"one": TALK, "old": MORE}
    assert memory.doctor(deep=True).ok


def test_a_resumed_or_forked_conversation_keeps_only_its_new_turns(memory, root, tmp_path):
    memory.import_facts(transcripts.claude_code(tmp_path, "a", root, TALK))
    copied = [row | {"sessionId": "a2"} for row in claude_rows("a", root, TALK)]
    memory.import_facts(append(tmp_path / "a2.jsonl", copied + claude_rows("a2", root, MORE)))
    later = {"start": START + timedelta(days=1), "forked_from_id": "b"}
    for writer, name, how in [
        (transcripts.codex, "b", later),
        (transcripts.cursor, "c", {}),
        (transcripts.opencode, "d", {}),
    ]:
        talk = [(kind, f"{name}{text}") for kind, text in TALK]
        memory.import_facts(writer(tmp_path, name, root, talk))
        memory.import_facts(writer(tmp_path, f"{name}2", root, talk + MORE, **how))
    found = stored(memory)
    assert [found[f"{name}2"] for name in "abcd"] == [MORE] * 4
    assert [len(found[name]) for name in "abcd"] == [3] * 4


def test_conversations_that_merely_open_alike_are_both_whole(memory, root, tmp_path):
    other = [TALK[0], ("assistant", "I cannot tell.")]
    memory.import_facts(transcripts.cursor(tmp_path, "a", root, TALK))
    memory.import_facts(transcripts.cursor(tmp_path, "b", root, other))
    memory.import_facts(transcripts.codex(tmp_path, "c", root, MORE))
    memory.import_facts(transcripts.codex(tmp_path, "d", root, MORE, start=START + timedelta(1)))
    assert stored(memory) == {"a": TALK, "b": other, "c": MORE, "d": MORE}


def test_sub_agents_are_left_out_and_notes_beside_transcripts_become_no_facts(
    memory, root, tmp_path
):
    folder = tmp_path / "elsewhere"
    append(folder / "one" / "subagents" / "agent.jsonl", claude_rows("one", root, TALK))
    transcripts.codex(folder, "two", root, TALK, source={"subagent": "review"})
    transcripts.opencode(folder, "three", root, TALK, parent="one")
    append(folder / "four.jsonl", [{"sessionId": "4", "projectHash": "0", "kind": "subagent"}])
    append(folder / "four.jsonl", transcripts.gemini_rows("4", root, TALK)[1:])
    memory.import_facts(folder)
    assert (stored(memory), memory.list()) == ({}, [])


def test_a_folder_gives_its_notes_too_but_for_those_of_a_transcript(memory, root, tmp_path):
    folder = transcripts.claude_code(tmp_path, "one", root, TALK).parent
    note = "Deploys are on Tuesdays."
    write(folder, {"memory/deploys.md": note, "one.md": "Said.", "one/tool-results/a.md": "Out."})
    done = memory.import_facts(folder)
    assert (done.created, done.conversations) == (1, 1)
    assert done.notes == ["notes left out, as they belong to a transcript: 2; import them by name"]
    assert (stored(memory), [fact.content for fact in memory.list()]) == ({"one": TALK}, [note])
    done = memory.import_facts(folder, scope="global")
    assert (done.created, done.conversations) == (1, 0) and "never global" in done.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda rows: "\r".join(map(json.dumps, rows)),
        lambda rows: json.dumps(rows, ensure_ascii=False),
        lambda rows: json.dumps(rows, indent=2).replace("\n", "\r\n"),
        lambda rows: "\n".join(json.dumps(row, indent=2) for row in rows),
    ],
    ids=["CR", "array", "indented array", "indented rows"],
)
def test_rows_are_read_however_they_are_laid_out(memory, root, tmp_path, saved, encoding):
    path, talk = tmp_path / "saved.json", [("assistant", "Zoë, [] {} " * 8000 + "end"), *TALK]
    for turns in (talk[:2], talk):
        path.write_bytes(saved(transcripts.claude_rows("one", root, turns)[2:]).encode(encoding))
        assert memory.import_facts(path).notes == []
        assert stored(memory) == {"one": turns}


def test_a_transcript_is_refused_from_a_pipe_or_as_global(memory, root, tmp_path):
    path = transcripts.gemini(tmp_path, "one", root, TALK)
    with pytest.raises(InputError, match="give its path"):
        memory.import_facts(path.read_bytes())
    with pytest.raises(InputError, match="never global"):
        memory.import_facts(path, scope="global")


def test_half_a_character_and_a_pasted_log_can_be_stored(memory, root, tmp_path, monkeypatch):
    monkeypatch.setattr(messages, "LONGEST_MESSAGE", 20)
    talk = [
        ("user", "\x1b[31mcut\x1b[0m \ud83d"),
        ("user", "Look here:" + " log" * 100 + " Any idea?"),
    ]
    memory.import_facts(transcripts.claude_code(tmp_path, "one", root, talk))
    kept = "Look here:\n[400 characters are left out]\n Any idea?"
    assert stored(memory) == {"one": [("user", "cut ?"), ("user", kept)]}


@pytest.mark.parametrize(
    ("text", "own"),
    [
        (f"Fix it.\n{transcripts.OURS}", "Fix it."),
        ("What is a <system-reminder> for?", "What is a <system-reminder> for?"),
        ("<task-notification>done</task-notification>\nRead the output file", ""),
        ("# Context from my IDE setup:\ntabs\n## My request for Codex:\nFix it.", "Fix it."),
        ("Make the <b>title</b> bold", "Make the <b>title</b> bold"),
    ],
)
def test_injected_context_goes_and_talk_about_tags_stays(text, own):
    assert own_words(text) == own


def test_paths_are_named_as_in_the_checkout_from_any_system(tmp_path):
    namer = PathNamer([tmp_path, tmp_path / "trees" / "fix"])
    assert namer.names([f"{tmp_path}/trees/fix/a.py", "b.py", 7], f"{tmp_path}/src") == [
        "a.py",
        "src/b.py",
    ]
    assert namer.names(["c:\\shop\\src\\a.py", "/etc/hosts"], "C:\\shop") == [
        "src/a.py",
        "/etc/hosts",
    ]
    patch = "*** Begin Patch\n*** Update File: a.py\n+x\n*** Add File: b c.py\n"
    assert list(edited_by("apply_patch", {"input": patch})) == ["a.py", "b c.py"]
