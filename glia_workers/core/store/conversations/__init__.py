"""Holds the conversations that were read from clients' transcripts."""
