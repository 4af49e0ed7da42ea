"""How much each signal counts. `benchmarks/ranking` switches each off in turn by zeroing it.

A part is measured as a share of a full match of the query, so the weights of parts are comparable.
They are round numbers from the middle of wide plateaus, not the best that the benchmarks allow.
"""

WEIGHTS = {
    # Chunks
    "code text": 1.0,
    "compound": 1.0,  # "content type" also finds contentType
    "name": 1.0,  # words of the chunk's symbol or heading
    "symbol": 2.0,  # a definition's exact name, divided by the number of words in the query
    "path": 1.25,
    "exact path": 0.5,
    "file": 1.0,  # the whole file, since one function seldom has all the words for a change
    "role": 1.0,
    # Facts
    "fact text": 1.0,
    "label": 0.7,  # id, tags and source
    "neighbours": 1.0,  # an answer often has none of the words of the question just before it
    "session": 0.35,
    "author": 0.5,
    "date": 0.7,
    "when": 0.5,  # a question about time prefers a fact that tells one
    "verbatim": 1.0,  # the query is the fact, word for word
    # Both
    "resonance": 0.2,  # of texts with the same words, prefers the one that is about nothing else
    "spelling": 0.8,  # a corrected word, against 1 for a word as typed
    "variety": 1.0,
    # With `glia embeddings on`; `benchmarks/meaning.py` measures these
    "fact meaning": 0.7,
    "code meaning": 3.0,  # the parts of a chunk's score add up to several times a fact's
    # Experience; `benchmarks/cognition` switches these off
    "cues": 1.0,  # the query's words have led to this memory before
    "file use": 0.12,  # these four are the most that each can move a score, as a share of it
    "activation": 0.06,
    "confidence": 0.04,
    "magnitude": 0.04,
    "newer": 1.0,  # of facts that contradict each other
}
