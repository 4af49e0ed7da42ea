"""The commit index follows git."""

import pytest

from glia_workers import Memory
from glia_workers.core.mutations import commits
from glia_workers.core.system import git_log
from glia_workers.tasks.index import history, survey
from glia_workers.tasks.jobs.kinds import QUICK_KINDS
from tests.histories import commit, grow, subjects
from tests.support import delete_repository, digest, git, run, sql, until, url_of, write
from tests.systems import needs_odd_names


def steps(count, first=0):
    return [commit(f"step {n}", {"a.txt": f"{n}"}, day=n) for n in range(first, first + count)]


@pytest.fixture
def described(monkeypatch):
    """The commits that git is asked to describe."""
    asked, real = [], git_log.describe
    monkeypatch.setattr(git_log, "describe", lambda at, some: asked.extend(some) or real(at, some))
    return asked


def test_a_scan_reads_only_the_commits_that_are_new(root, memory, described):
    old = grow(root, *steps(3))
    memory.scan()
    done = memory.status().jobs_done
    memory.scan()
    assert memory.status().jobs_done == done
    new = grow(root, *steps(1, 3))
    memory.scan()
    assert described == old[::-1] + new
    assert subjects(memory) == ["step 3", "step 2", "step 1", "step 0"]
    assert memory.status().commits == 4


def test_code_comes_first_and_then_the_newest_commits(root, memory, pipeline, monkeypatch):
    monkeypatch.setattr(commits, "_AT_ONCE", 2)
    grow(root, *steps(5))
    history.queue_if_due(pipeline)
    survey.reconcile(pipeline.stores, pipeline.queue, [""], force=False)
    pipeline.queue.step(QUICK_KINDS)
    assert (memory.status().files, subjects(memory)) == (1, [])
    pipeline.queue.step(QUICK_KINDS)
    assert subjects(memory) == ["step 4", "step 3"]
    assert "not indexed yet" in memory.recall("step", kind="commit").notes[0]
    memory.scan()
    assert len(subjects(memory)) == 5


def test_a_rewritten_commit_is_gone_even_after_git_has_dropped_it(root, memory):
    first, second, _ = grow(root, *steps(3))
    memory.scan()
    grow(root, commit("reworded", {"a.txt": "x"}, day=9), start=second)
    memory.scan()
    assert subjects(memory) == ["reworded", "step 1", "step 0"]
    grow(root, commit("squashed", {"a.txt": "y"}, day=10), start=first)
    git(root, "reflog", "expire", "--expire=now", "--all")
    git(root, "prune")
    memory.scan()
    assert subjects(memory, "squashed reworded step") == ["squashed", "step 0"]
    assert memory.doctor(deep=True).ok


def test_each_worktree_sees_its_own_history_and_a_branch_can_be_asked_for(root, memory, tmp_path):
    (base,) = grow(root, *steps(1))
    (tried,) = grow(root, commit("try redis", {"b.txt": "b"}, day=1), branch="redis")
    grow(root, commit("use files", {"c.txt": "c"}, day=2), start=base)
    git(root, "worktree", "add", "-q", tmp_path / "other", "redis")
    memory.scan()
    with Memory.open(tmp_path / "other") as other:
        other.scan()
        assert subjects(other) == ["try redis", "step 0"]
    assert subjects(memory) == subjects(memory, branch="main") == ["use files", "step 0"]
    assert subjects(memory, branch="redis") == ["try redis", "step 0"]
    assert subjects(memory, branch="--all") == memory.recall("redis").past == []
    assert "another branch" in memory.show(tried).notes[0]


def test_a_shallow_clone_blames_no_files_on_its_last_commit_until_it_is_deepened(root, tmp_path):
    grow(root, commit("first", {"b.txt": "b"}, day=-1), *steps(2))
    git(tmp_path, "clone", "-q", "--depth=2", url_of(root), "shallow")
    with Memory.open(tmp_path / "shallow") as memory:
        memory.scan()
        assert [hit.files for hit in memory.recall("*", kind="commit").hits] == [["a.txt"], []]
        assert memory.show("b.txt").commits == []
        git(memory.root, "fetch", "-q", "--unshallow")
        memory.scan()
        assert [hit.content for hit in memory.show("b.txt").commits] == ["first"]


@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
def test_a_partial_clone_is_indexed_without_fetching(root, tmp_path, lacking):
    moved = commit("move", {"a.txt": None, "b.txt": "1 and more"}, day=3)
    grow(root, *steps(2), moved, commit("last", {"b.txt": "z"}, day=4))
    git(root, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", f"--filter={lacking}", url_of(root), "partial")
    with Memory.open(tmp_path / "partial") as memory:
        before = git(memory.root, "count-objects", "-v")
        memory.scan()
        assert subjects(memory) == ["last", "move", "step 1", "step 0"]
        assert memory.show("b.txt").source == "b.txt"
        assert git(memory.root, "count-objects", "-v") == before


def test_the_limit_keeps_the_newest_and_can_be_raised(root, memory):
    grow(root, *steps(4))
    write(root, {"glia.toml": "max_commits = 2"})
    memory.scan()
    grow(root, *steps(1, 4))
    memory.scan()
    assert subjects(memory) == ["step 4", "step 3"]
    assert "max_commits" in memory.recall("step", kind="commit").notes[0]
    write(root, {"glia.toml": "max_commits = 5"})
    memory.scan()
    assert len(subjects(memory)) == 5
    assert memory.recall("step", kind="commit").notes == []
    write(root, {"glia.toml": "max_commits = 0"})
    memory.scan()
    assert not (root / ".glia/commits.db").exists()


def test_a_project_within_a_repository_has_only_its_own_commits(root):
    both = commit("both", {"web/app.js": "f()\n", "api/a.py": "x = 1\n"}, day=1)
    grow(root, both, commit("api only", {"api/a.py": "x = 2\n"}, day=2))
    with Memory.open(root / "web") as memory:
        memory.scan()
        (hit,) = memory.recall("*", kind="commit").hits
        assert (hit.content, hit.files) == ("both", ["app.js"])
        assert [c.content for c in memory.show("app.js:1").commits] == ["both"]


def test_a_repository_with_no_commit_and_a_plain_folder_have_no_index(root, memory):
    grow(root, *steps(1))
    memory.scan()
    delete_repository(root)
    memory.scan()
    git(root, "init", "-q")
    assert memory.scan().failed == []
    assert not (root / ".glia/commits.db").exists()


@needs_odd_names
def test_awkward_messages_and_paths_are_read_as_they_are(root, memory):
    files = {"dir ü/M": "1", "a\\b.txt": "2"}
    grow(root, commit("", {"x": "1"}, day=0), commit("修复登录\n\n\x01\nA\nM\n", files, day=1))
    memory.scan()
    (hit,) = memory.recall("登录", kind="commit").hits
    assert (memory.show(hit.id).content, set(hit.files)) == ("修复登录\n\n\x01\nA\nM", set(files))
    assert subjects(memory) == ["修复登录", ""]


def test_no_credential_in_a_message_is_stored(root, memory):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    grow(root, *steps(1), commit(f"Rotate the key\n\nIt was {token} before.", day=2))
    memory.scan()
    assert "[REDACTED]" in memory.recall("rotate", kind="commit").hits[0].content
    stored = b"".join(path.read_bytes() for path in (root / ".glia").glob("commits.db*"))
    assert token[4:].lower().encode() not in stored.lower()


def test_a_damaged_index_costs_a_note_and_is_repaired(root, memory):
    grow(root, *steps(2))
    memory.scan()
    before = digest(memory)
    sql(root / ".glia/commits.db", "UPDATE postings SET data = x'010203' WHERE key = 'step'")
    found = memory.recall("step a.txt")
    assert found.hits and "commits were not searched" in found.notes[0]
    assert not memory.doctor(deep=True).ok
    health = memory.doctor(repair=True)
    assert (health.ok, health.repaired, health.digest) == (True, ["read the commits again"], before)
    memory.close()
    (root / ".glia/commits.db").write_bytes(b"garbage" * 1000)
    assert memory.status().commits == 0
    memory.scan()
    assert subjects(memory, "step") == ["step 1", "step 0"]


def test_a_history_that_git_cannot_read_is_a_warning_and_the_code_is_indexed(root, memory):
    first, _ = grow(root, *steps(2))
    (lost := root / ".git/objects" / first[:2] / first[2:]).chmod(0o600)
    lost.unlink()
    assert memory.scan().added == ["a.txt"]
    (finding,) = (each for each in memory.doctor().findings if each.check == "commit index")
    assert (finding.level, "git fsck" in finding.detail) == ("warning", True)


def test_the_watcher_indexes_a_commit_that_changes_no_file(root, memory, start):
    grow(root, *steps(1))
    start("watch")
    start("worker")
    until(lambda: subjects(memory))
    git(root, "commit", "-qm", "later", "--allow-empty")
    until(lambda: subjects(memory, "later"))


def test_uninstall_deletes_the_index_with_the_rest(root):
    grow(root, *steps(1))
    run(root, "scan")
    assert "1 commit" in run(root, "status").stdout
    run(root, "uninstall", "--delete-facts", "--yes")
    assert not (root / ".glia").exists()
