"""Finding a model's files, pooling and prefixes from its name or folder."""

import json
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from glia_workers.core.embedding.model import POOLINGS, Model, checksum, file_stats
from glia_workers.core.errors import InputError, ModelError
from glia_workers.core.system.extras import needing_extra

DEFAULT = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MOST_TOKENS = 256  # a longer text is cut, even if the model could read more
_SEARCHING = "Represent this sentence for searching relevant passages: "
# ONNX copies of a model often leave out the files that say how to use it. So these patterns of a
# model's name give its usual pooling, query prefix and passage prefix.
_FAMILIES = {
    r"\be5\b": ("mean", "query: ", "passage: "),
    r"bge-(small|base|large)-en|mxbai-embed|arctic-embed-(xs|s|m|l)$": ("cls", _SEARCHING, ""),
    r"\bbge\b": ("cls", "", ""),
    r"nomic-embed-text": ("mean", "search_query: ", "search_document: "),
}
# What sentence-transformers calls each pooling: as `pooling_mode`, and as a flag before 5.4.
_POOLING_NAMES = {
    "mean": ("mean", "pooling_mode_mean_tokens"),
    "cls": ("cls", "pooling_mode_cls_token"),
    "last": ("lasttoken", "pooling_mode_lasttoken"),
}

Finder = Callable[[str], Path | None]


def choose(
    name: str,
    weights: str | None = None,
    pooling: str | None = None,
    query_prefix: str | None = None,
    passage_prefix: str | None = None,
) -> Model:
    """Describe a model, downloading it first unless `name` is a folder.

    Options that are not given are read from the model's files, or else guessed from its name.
    """
    if pooling not in (None, *POOLINGS):
        raise InputError(f"there is no pooling {pooling!r}; choose from {', '.join(POOLINGS)}")
    folder = Path(name).expanduser()
    if folder.is_dir():
        name = str(folder.resolve())
    elif not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
        raise InputError(f"{name} is neither a folder nor a model's OWNER/NAME")
    find: Finder = partial(_find_in_folder, name) if folder.is_dir() else _hub_finder(name)
    tried = (weights,) if weights else _WEIGHTS
    onnx = next(filter(None, map(find, tried)), None)
    tokenizer = onnx and find("tokenizer.json")
    if not onnx or not tokenizer:
        raise ModelError(f"{name} needs a tokenizer.json, and ONNX weights in {' or '.join(tried)}")
    if onnx.stat().st_size < 2**22:  # the graph of a large model keeps its weights beside it
        find(f"{next(each for each in tried if find(each))}_data")

    families = (how for known, how in _FAMILIES.items() if re.search(known, Path(name).name))
    usual_pooling, usual_query, usual_passage = next(families, ("mean", "", ""))
    stated = _stated_pooling(_read_json(find("1_Pooling/config.json")))
    prompts = _read_json(find("config_sentence_transformers.json")).get("prompts") or {}
    if query_prefix is None:
        query_prefix = prompts.get("query") or usual_query
    if passage_prefix is None:
        passage_prefix = prompts.get("passage") or prompts.get("document") or usual_passage
    longest = _read_json(find("sentence_bert_config.json")).get("max_seq_length") or _MOST_TOKENS
    return Model(
        name,
        str(onnx),
        str(tokenizer),
        checksum([onnx, tokenizer]),
        file_stats([onnx, tokenizer]),
        pooling or stated or usual_pooling,
        query_prefix,
        passage_prefix,
        min(longest, _MOST_TOKENS),
        code_in_words=True,
    )


def _stated_pooling(config: dict[str, Any]) -> str | None:
    """Return the pooling in a sentence-transformers configuration, if it is one of ours."""
    modes = config.get("pooling_mode")  # one name or a list of them, which overrides the flags
    named = modes if isinstance(modes, list) else [modes]
    for pooling, (name, flag) in _POOLING_NAMES.items():
        if name in named or (not modes and config.get(flag)):
            return pooling
    return None


def _find_in_folder(folder: str, file: str) -> Path | None:
    return Path(folder, file) if Path(folder, file).is_file() else None


def _hub_finder(name: str) -> Finder:
    """Return a function that downloads one of a model's files from Hugging Face.

    If the hub cannot be reached, the function finds the files that were downloaded before.
    """
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    with needing_extra("embeddings"):
        from huggingface_hub import hf_hub_download, list_repo_files, try_to_load_from_cache

    def failure(error: Exception) -> ModelError:
        cause = next(filter(None, str(error).splitlines()), type(error).__name__)
        return ModelError(f"cannot download {name}: {cause}; --model also takes a folder")

    def cached(file: str) -> Path | None:
        found = try_to_load_from_cache(name, file)
        return Path(found) if isinstance(found, str) else None

    def downloaded(file: str) -> Path | None:
        try:
            return Path(hf_hub_download(name, file)) if file in listed else None
        except Exception as error:
            raise failure(error) from error

    try:
        listed = list_repo_files(name)
    except Exception as error:  # its HTTP client's errors come through as they are
        if not cached("tokenizer.json"):
            raise failure(error) from error
        return cached
    return downloaded


def _read_json(path: Path | None) -> dict[str, Any]:
    """Return the object in a JSON file, or an empty one if there is no file."""
    try:
        return dict(json.loads(path.read_bytes())) if path else {}
    except (ValueError, TypeError) as error:
        raise ModelError(f"cannot read {path}: {error}") from None
