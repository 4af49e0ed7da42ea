"""What is embedded for a fact or a chunk, and the form in which its vector is kept."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.embedding.model import Embedder, Floats, Model
from glia_workers.core.store.base import Snapshot

# Some models place all texts close together. The mean of these shows where, even for a new store.
_UNRELATED_TEXTS = (
    "The train to the coast leaves at nine.|She planted tomatoes behind the shed.|Interest rates "
    "rose again in spring.|Whisk the eggs before adding flour.|The orchestra tuned in silence.|"
    "Glaciers carve valleys over centuries.|He lost the match in extra time.|Take two pills after "
    "meals.|The committee postponed its vote.|Photosynthesis needs light and water.|My brother is "
    "moving next month.|The bridge was finished in 1932.|Thanks, that sounds great!|Where did you "
    "leave the keys?|A prime has exactly two divisors.|The function returns an empty list.|Restart "
    "the server after upgrading.|The tenant must give a month's notice.|Foxes hunt mostly at dusk.|"
    "This jacket is too small for me.|The novel ends in a shipwreck.|Heavy rain is expected "
    "tonight.|Homework is due on Friday.|The engine makes a rattling noise."
)


class Passage(NamedTuple):
    """The text that is embedded for one glyph, and how many of its tokens the model reads."""

    glyph: int
    text: str
    most_tokens: int

    @property
    def hash(self) -> bytes:
        """The key under which this passage's vector is kept."""
        return hashlib.sha256(f"{self.most_tokens} {self.text}".encode()).digest()[:16]

    def embedded(self, embedder: Embedder) -> bytes:
        """Return the passage's vector, scaled to one byte a dimension: only direction matters."""
        vector = embedder.passage(self.text, self.most_tokens)
        return np.rint(vector * 127 / max(np.abs(vector).max(), 1e-9)).astype(np.int8).tobytes()


def wanted(snapshot: Snapshot) -> NDArray[np.bool_]:
    """Mark the glyphs of a store that are to have a vector."""
    corpus = snapshot.corpus
    return corpus.alive & np.isin(corpus.role, snapshot.roles_not_embedded, invert=True)


def passages(snapshot: Snapshot, rows: Sequence[int], model: Model) -> list[Passage]:
    """Return what is to be embedded for each of these glyphs."""
    with snapshot.guard():
        texts = snapshot.texts_to_embed(snapshot.glyphs(rows), code_in_words=model.code_in_words)
    most = snapshot.embedded_tokens
    return [Passage(row, text, most) for row, text in zip(rows, texts, strict=True)]


def centre(embedder: Embedder) -> Floats:
    """Estimate the point around which a model places all texts."""
    mean: Floats = np.mean([embedder.passage(text, 256) for text in _UNRELATED_TEXTS.split("|")], 0)
    return mean
