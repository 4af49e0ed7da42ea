"""Snowball's stemmers: compiled, or the same release in Python where there is no such build."""

from collections.abc import Callable
from importlib import import_module

Stem = Callable[[str], str]


def of(language: str) -> Stem:
    try:
        from Stemmer import Stemmer
    except ImportError:
        return in_python(language)
    compiled: Stem = Stemmer(language, 0).stemWord
    return compiled


def in_python(language: str) -> Stem:
    module = import_module(f"snowballstemmer.{language}_stemmer")
    stemmer = getattr(module, f"{language.title()}Stemmer")
    return lambda word: stemmer().stemWord(word)  # one keeps state, so threads cannot share it
