"""Holographic distributed memory: tokens, vectors, bindings and regions."""
