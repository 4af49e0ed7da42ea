"""Finds conversations, and shows a page of one."""
