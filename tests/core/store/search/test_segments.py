import random
from collections import Counter

import pytest

from glia_workers import GliaError
from glia_workers.core.store.search import sealed, segments
from tests.support import ids, sql


def test_a_lasting_reader_finds_each_terms_glyphs_as_segments_come_and_go(
    memory, small_segments, monkeypatch
):
    for module in (segments, sealed):
        monkeypatch.setattr(module, "BLOCK", 5)
    monkeypatch.setattr(sealed, "_PER_RANGE", 70)
    chance, texts = random.Random(0), {}
    words = [f"w{letter}x" for letter in "bcdfghjklm"]
    for _ in range(6):
        new = {f"f{chance.randrange(40)}": " ".join(chance.choices(words, k=6)) for _ in range(20)}
        memory.import_facts({"id": id, "content": text} for id, text in new.items())
        texts |= new
        with memory._stores.facts["project"].read() as snapshot:
            corpus = snapshot.corpus
            assert corpus.vocabulary("w") == set(words)
            assert corpus.vocabulary("wbx") == {"wbx"}
            # Each query merges more, so words are found in blocks at first, and then in memory.
            for word in [*chance.sample(words, 5), "absent", *words, "absent"]:
                corpus.expect_query()
                where, counts = corpus.postings(word)
                found = [glyph.id for glyph in snapshot.glyphs(corpus.glyph[where].tolist())]
                held = +Counter({id: text.split().count(word) for id, text in texts.items()})
                assert dict(zip(found, counts, strict=True)) == held
                assert where.tolist() == sorted(where) == corpus.holders([word])[0].tolist()
            assert corpus._sealed.is_merged


def test_a_damaged_row_is_not_sealed_and_the_facts_behind_it_outlast_the_repair(
    project, memory, small_segments
):
    for number in range(7):
        memory.learn(f"Walrus {number} eats clams.")
    sql(project.store("project"), "UPDATE pending SET terms = terms || ' extra' WHERE glyph = 1")
    with pytest.raises(GliaError, match=r"differ in number.*glia doctor"):
        memory.learn("Narwhals eat cod.", id="last")
    memory.doctor(deep=True, repair=True)
    assert (len(ids(memory, "clams")), ids(memory, "cod")) == (7, ["last"])
