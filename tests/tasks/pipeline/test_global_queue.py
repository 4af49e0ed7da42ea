import pytest

from tests.support import glia, obeying_permissions
from tests.systems import needs_modes

SANDBOX = {"preexec_fn": obeying_permissions}


@pytest.mark.parametrize("has_memory", [False, True])
@needs_modes
def test_global_facts_can_be_changed_from_a_read_only_project(root, memory, has_memory):
    if has_memory:
        memory.learn("A project's fact.")
        memory.close()
    for path in [*root.rglob("*"), root]:
        path.chmod(0o500 if path.is_dir() else 0o400)
    glia(root, "learn", "I like tabs.", "--id", "tabs", "--global", "--no-wait", **SANDBOX)
    glia(root, "pin", "tabs", **SANDBOX)
    assert "cannot write to" in glia(root, "learn", "Not global.", code=1, **SANDBOX).stderr
    assert [(fact.id, fact.pinned) for fact in memory.list(scope="global")] == [("tabs", True)]
    assert (root / ".glia").exists() == has_memory
    root.chmod(0o700)
