import random
from collections import Counter

import numpy as np

from glia_workers.core.hdm import encoding
from glia_workers.core.hdm.repeats import Repeats


def test_comparing_signs_first_misses_no_repeat_however_few_terms_a_text_has():
    chance, counts = random.Random(0), []
    for length in (2, 3, 5, 12, 60) * 8:
        words = [f"w{chance.randrange(1000)}" for _ in range(length)] * chance.choice((1, 4))
        texts = [words + [f"x{n}" for n in range(added)] for added in (0, 1, 2, 3, 8, 30)]
        vectors = encoding.encode_all([Counter(text) for text in texts])
        said = Repeats()
        for number, vector in enumerate(vectors):
            cosines = encoding.resonance(vector.astype(np.float32), vectors[:number])
            counts.append(said.count(encoding.pack(vector)))
            assert counts[-1] == np.count_nonzero(cosines >= 0.9)
            said.add(encoding.pack(vector))
    assert set(counts) >= {0, 1, 2, 3}
