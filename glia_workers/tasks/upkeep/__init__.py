"""Scheduling background work: ageing, embedding and distilling."""
