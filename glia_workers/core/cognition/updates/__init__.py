"""Telling from their words whether one fact updates, repeats or only resembles another."""
