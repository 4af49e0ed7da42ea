"""The reply to `glia_learn`, which asks the agent to judge the facts that are like the new one."""

from collections.abc import Callable
from dataclasses import asdict, replace

from glia_workers.client.mcp.replies import Reply
from glia_workers.core.store.facts.records import Learned

_QUOTED = 200  # characters of each other fact
_MOST_RIVALS = 3
_LABELS = {"updates": "Seems to update", "repeats": "Seems to repeat", "resembles": "Similar to"}
_HOW = (
    "If it makes one untrue, or says the same, repeat this call with replaces=ID to replace or "
    "merge that one."
)


def of_learned(done: Learned, layer: str | None, text_of: Callable[[str], str]) -> Reply:
    """Return the outcome of a learn, the facts like it, and how to replace one of them."""
    alike = [replace(each, content=_quoted(each.content)) for each in done.similar]
    lines = [f"{done.status} {done.id}" + (f", revision {done.revision}" if done.revision else "")]
    if done.replaced:
        lines[0] += f", replaces {' '.join(', '.join(done.replaced).split())}"
    rivals = done.conflicts[:_MOST_RIVALS]
    # Indented, so that no stored text can pass for a note.
    lines += [
        f" {_LABELS[each.relation]} [{_quoted(each.id)}] {each.content}"
        for each in alike
        if each.id not in rivals
    ]
    notes = [*done.notes, *(f"Conflicts with [{id}] {_quoted(text_of(id))}" for id in rivals)]
    if alike and layer not in ("episodic", "working"):
        notes.append(_HOW)
    if rivals:
        notes.append("Resolve with glia_feedback: outdated or both_hold.")
    data = asdict(replace(done, similar=alike, notes=[]))
    return Reply("\n".join(lines), data).with_notes(notes)


def _quoted(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _QUOTED else line[: _QUOTED - 1] + "…"
