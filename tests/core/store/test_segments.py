import random
from collections import Counter

from glia_workers.core.store import segments


def test_a_lasting_reader_finds_each_terms_glyphs_as_segments_come_and_go(
    memory, small_segments, monkeypatch
):
    monkeypatch.setattr(segments, "_BLOCK", 5)
    chance, texts = random.Random(0), {}
    words = [f"w{letter}x" for letter in "bcdfghjklm"]
    for _ in range(6):
        new = {f"f{chance.randrange(40)}": " ".join(chance.choices(words, k=6)) for _ in range(20)}
        memory.import_facts({"id": id, "content": text} for id, text in new.items())
        texts |= new
        with memory._stores.facts["project"].read() as snapshot:
            corpus = snapshot.corpus
            assert corpus.vocabulary("w") == set(words)
            for word in [*chance.sample(words, 5), "absent"]:
                where, counts = corpus.postings(word)
                found = [glyph.id for glyph in snapshot.glyphs(corpus.glyph[where].tolist())]
                held = +Counter({id: text.split().count(word) for id, text in texts.items()})
                assert dict(zip(found, counts, strict=True)) == held
                assert where.tolist() == sorted(where)
