import random
from functools import reduce
from itertools import permutations

import pytest

from glia_workers.core import limits
from glia_workers.core.exchange import brain_lines
from glia_workers.core.model import lineage
from glia_workers.core.model.lineage import Line

START = {"id": "k", "content": "Old.", "layer": "semantic", "pinned": True, "tags": ["b", "a"]}
BASE = Line("k", START | {"source": "wiki", "links": ["x"], "extra": {"one": 1, "two": 2}})
PARTS = ["pinned", "source", "expires", "content", "tags a", "tags c", "links x", "links y"]
PARTS += ["extra one", "extra three"]


def edited(line, **changes):
    return line.followed_by({key: value for key, value in (line.record | changes).items() if value})


def edited_by_0_1_0(line, **changes):
    return Line("k", edited(line, **changes).record, tuple(sorted({*line.ancestors, line.version})))


def joined(*lines):
    def join(ours, theirs):
        merged = lineage.merge(ours, theirs, published=True)
        assert not merged.disagreed
        return merged.line

    return reduce(join, lines)


def value_of(line, part):
    label, _, item = part.partition(" ")
    held = line.record.get(label)
    if label == "extra":
        return (held or {}).get(item)
    return item in (held or ()) if item else held


def changed(line, part, chance):
    label, _, item = part.partition(" ")
    held, text = line.record.get(label), f"{chance.random()}"
    if label == "extra":
        others = {key: value for key, value in (held or {}).items() if key != item}
        value = others | chance.choice([{}, {item: text}])
    elif item:
        value = sorted({*(held or ())} ^ {item}, reverse=True)
    else:
        value = {"pinned": not held, "content": text}.get(label, chance.choice([None, text]))
    return edited(line, **{label: value})


def clones_at_work(chance, may_change):
    """Three clones change a fact and take each other's lines at random. Also return each change."""
    lines, last = [BASE] * 3, {}
    for _ in range(14):
        clone = chance.randrange(3)
        if chance.random() < 0.35:
            lines[clone] = joined(lines[clone], chance.choice(lines))
        else:
            part = chance.choice(may_change[clone])
            lines[clone] = changed(lines[clone], part, chance)
            last[part] = value_of(lines[clone], part)
    return lines, last


@pytest.mark.parametrize("seed", range(4))
def test_every_change_holds_when_clones_change_different_parts(seed):
    chance = random.Random(seed)
    for _ in range(25):
        parts = chance.sample(PARTS, len(PARTS))
        lines, last = clones_at_work(chance, [parts[0::3], parts[1::3], parts[2::3]])
        expected = {part: value_of(BASE, part) for part in PARTS} | last
        for order in permutations(lines):
            line = joined(*order)
            assert {part: value_of(line, part) for part in PARTS} == expected


@pytest.mark.parametrize("seed", range(4))
def test_clones_that_change_the_same_labels_converge_in_any_order(seed):
    chance = random.Random(seed)
    labels = [part for part in PARTS if part != "content"]
    for _ in range(15):
        lines, _ = clones_at_work(chance, [PARTS, labels, labels])
        results = [joined(*order) for order in permutations(lines)]
        assert all(result.record == results[0].record for result in results)
        # Whoever reads a file with all three lines ends with the very same line.
        read = {
            joined(own, *lineage.join_repeats(brain_lines.latest(order))).version
            for order in permutations(lines)
            for own in (*lines, BASE)
        }
        assert len(read) == 1


def test_the_file_settles_though_every_clone_snapshots_before_it_pulls():
    chance = random.Random(0)
    for _ in range(20):
        lines, file = clones_at_work(chance, [PARTS[:3], PARTS[4:], PARTS[:3]])[0], []
        for clone in [0, 1, 2] * 6:
            file = brain_lines.latest([*file, lines[clone]])
            lines[clone] = joined(lines[clone], *lineage.join_repeats(file))
        assert len({line.version for line in lines}) == 1


def test_lines_of_0_1_0_keep_their_versions_and_join_as_that_release_joins_them():
    start = Line("k", START)
    one, other = edited_by_0_1_0(start, pinned=False), edited_by_0_1_0(start, tags=["c"])
    assert (start.version, joined(one, other).version) == (
        "0-3b11fbf403aa2c2e10",
        "3-3b11fbca0d85f8caf0",
    )


def test_an_edit_by_0_1_0_merges_with_one_that_has_label_history():
    line = joined(edited_by_0_1_0(BASE, pinned=False), edited(BASE, tags=["a", "c"]))
    assert (line.record.get("pinned"), line.record["tags"]) == (None, ["a", "c"])


def test_a_join_by_0_1_0_is_answered_with_the_line_that_it_makes_itself():
    one, other = edited(Line("k", START), pinned=False), edited(Line("k", START), tags=["c"])
    ancestors = tuple(sorted({*one.ancestors, one.version, other.version}))
    by_0_1_0 = Line("k", START | {"tags": ["a", "b", "c"]}, ancestors)
    assert joined(joined(one, other), by_0_1_0).version == "8-3b11fbca0df506a677"


def test_a_deletion_that_is_undone_changes_no_label():
    undone = BASE.followed_by(None).followed_by(BASE.record)
    assert "pinned" not in joined(undone, edited(BASE, pinned=False)).record


def test_what_was_said_of_the_old_text_does_not_outweigh_what_is_said_of_the_new():
    reworded, outdated = edited(BASE, content="New."), edited(BASE, superseded_by="x")
    merged = joined(reworded, outdated)
    assert "superseded_by" not in merged.record
    assert joined(merged, edited(reworded, superseded_by="y")).record["superseded_by"] == "y"


def test_other_data_is_not_merged_past_the_size_that_a_line_may_have():
    half = "x " * (limits.FACT_CHARACTERS // 4)
    sides = [edited(BASE, extra={key: half}) for key in "ab"]
    assert joined(*sides).record["extra"] in ({"a": half}, {"b": half})
    assert joined(*sides) == joined(*reversed(sides))
