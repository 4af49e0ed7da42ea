"""Running an ONNX embedder. Nothing here uses the network."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.errors import ModelError
from glia_workers.core.system.extras import needing_extra

POOLINGS = ("mean", "cls", "last")
_CHARACTERS_PER_TOKEN = 12  # at most, in practice; more than that is not worth tokenising

Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Model:
    """An embedding model's files and options, which are stored with the vectors that it made."""

    name: str
    weights: str  # a path
    tokenizer: str  # a path
    checksum: str  # of both files
    signature: str  # their sizes and times, so that they need not be read to be checked
    pooling: str
    query_prefix: str
    passage_prefix: str
    most_tokens: int
    # Whether it reads code as `chunk_text` rewrites it. Release 0.1.0 embedded code as written, and
    # its stores go on doing so: among such vectors, a rewritten chunk is closer to every query.
    code_in_words: bool = False

    @property
    def identity(self) -> str:
        """A hash of everything that decides a passage's vector."""
        deciding = [self.checksum, self.pooling, self.passage_prefix, self.most_tokens]
        return hashlib.sha256(json.dumps([*deciding, self.code_in_words]).encode()).hexdigest()[:16]


def checksum(paths: Sequence[Path]) -> str:
    """Hash the contents of files."""
    whole = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


def file_stats(paths: Sequence[Path]) -> str:
    """Return the sizes and modification times of files, as one text."""
    return " ".join(f"{found.st_size}:{found.st_mtime_ns}" for found in map(Path.stat, paths))


def fault(model: Model) -> str | None:
    """Return why a model cannot be used, or None if nothing is wrong short of loading it."""
    paths = [Path(model.weights), Path(model.tokenizer)]
    remedy = "run `glia embeddings on --model …`"
    try:
        with needing_extra("embeddings"):
            if not find_spec("onnxruntime"):
                raise ImportError(name="onnxruntime")
        if file_stats(paths) != model.signature and checksum(paths) != model.checksum:
            return f"the files of the model {model.name} have changed; {remedy}"
    except ModelError as error:
        return str(error)
    except OSError as error:
        return f"the model {model.name} is missing ({error.filename}: {error.strerror}); {remedy}"
    return None


class Embedder:
    """A loaded model that turns text into unit vectors. It is safe to share between threads."""

    def __init__(self, model: Model) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        with needing_extra("embeddings"):
            import onnxruntime
            import tokenizers
        self.model = model
        if found := fault(model):
            raise ModelError(found)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(model.tokenizer).compile()
            self._session = onnxruntime.InferenceSession(
                model.weights, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # neither library has a base class for its errors
            raise ModelError(f"the model {model.name} cannot be loaded: {error}") from error
        self._truncation = tokenizers.Truncation
        self._inputs = [given.name for given in self._session.get_inputs()]
        outputs = [made.name for made in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]

    def query(self, text: str) -> Floats:
        """Return the vector of a query."""
        return self._embed(self.model.query_prefix + text, self.model.most_tokens)

    def passage(self, text: str, most_tokens: int) -> Floats:
        """Return the vector of a fact or a chunk, from at most its first `most_tokens` tokens."""
        most = min(most_tokens, self.model.most_tokens)
        return self._embed(self.model.passage_prefix + text, most)

    def _embed(self, text: str, most: int) -> Floats:
        """Return the vector of one text, cut to `most` tokens.

        Texts are never batched: with quantised weights, a batch would change each of its vectors.
        """
        text = text[: most * _CHARACTERS_PER_TOKEN].encode(errors="replace").decode()
        try:
            encoded = self._tokenizer.encode(text, padding=None, truncation=self._truncation(most))
            ids = np.array([encoded.ids], np.int64)
            known = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
            known["position_ids"] = np.arange(ids.size)[None]
            given = {name: known.get(name, np.zeros_like(ids)) for name in self._inputs}
            states = self._session.run([self._output], given)[0][0].astype(np.float32)
        except Exception as error:
            raise ModelError(f"the model {self.model.name} failed: {error}") from error
        if states.ndim == 2:  # one vector for each token
            pooled = {"mean": states.mean(0), "cls": states[0], "last": states[-1]}
            states = pooled[self.model.pooling]
        unit: Floats = np.nan_to_num(states / max(np.linalg.norm(states), 1e-9))
        return unit


@lru_cache(maxsize=2)
def loaded(model: Model) -> Embedder:
    """Return a model's embedder, loading it only the first time."""
    return Embedder(model)
