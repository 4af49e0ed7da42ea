import hashlib
from collections import Counter

import numpy as np
import pytest

from glia_workers.core.hdm import binding, encoding, tokens
from glia_workers.core.hdm.binding import Relationship


def vector(text):
    return encoding.encode(Counter(tokens.terms(text)))


def test_vectors_and_bindings_are_the_same_on_every_machine():
    # If this changes, stored vectors are no longer valid: raise encoding.VERSION and migrate.
    bound = binding.bind([[Relationship("login", "calls", "issue_token")]]).astype("<i4")
    data = encoding.pack(vector("Token expiry is in seconds, Müller said.")) + bound.tobytes()
    assert hashlib.sha256(data).hexdigest()[:16] == "c0cefafea3cfd324"


def test_a_vector_is_immutable_and_survives_packing():
    original = vector("def issue_token(user): return sign(user.id)")
    assert original.shape == (1024,)
    assert np.array_equal(encoding.unpack([encoding.pack(original)])[0], original)
    with pytest.raises(ValueError, match="read-only"):
        original[0] = 1


def test_related_text_resonates_and_unrelated_text_does_not():
    texts = ["the session token expires after an hour", "bananas ripen in paper bags"]
    query = encoding.superpose(dict.fromkeys(tokens.terms("expired session tokens"), 1.0))
    related, unrelated = encoding.resonance(query, np.stack([vector(text) for text in texts]))
    assert related > 0.7
    assert abs(unrelated) < 0.12


def test_unbinding_recovers_each_target_of_a_full_region_in_its_own_direction():
    stored = [Relationship(f"caller{n}", "calls", f"callee{n}") for n in range(24)]
    bound = binding.bind([stored])[0]
    callers = binding.source_spectra([r.source for r in stored])
    names = binding.target_spectra([("calls", f"callee{n}") for n in range(500)])
    assert binding.unbind(bound, callers, names).argmax(axis=1).tolist() == list(range(24))

    backwards = binding.unbind(
        bound,
        binding.source_spectra([r.target for r in stored]),
        binding.target_spectra([("calls", r.source) for r in stored]),
    )
    assert abs(backwards.diagonal().mean()) < 0.15
