"""Snowball's stemmers: compiled, or the same release in Python where there is no such build."""

from collections.abc import Callable
from importlib import import_module

Stem = Callable[[str], str]


def of(language: str) -> Stem:
    """Return a language's stemmer: the compiled one if it is installed, else the Python one."""
    try:
        from Stemmer import Stemmer
    except ImportError:
        return in_python(language)
    compiled: Stem = Stemmer(language, 0).stemWord
    return compiled


def in_python(language: str) -> Stem:
    """Return a language's pure-Python stemmer, in a form that threads can share."""
    module = import_module(f"snowballstemmer.{language}_stemmer")
    stemmer = getattr(module, f"{language.title()}Stemmer")
    return lambda word: stemmer().stemWord(word)  # an instance keeps state, so make one per call
