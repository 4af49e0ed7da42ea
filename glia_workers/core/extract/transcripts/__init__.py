"""Reads the words and the edited files out of the transcripts that coding agents keep."""
