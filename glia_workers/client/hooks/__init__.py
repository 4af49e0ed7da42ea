"""Answering the hooks of coding agents.

A hook is a new process at every prompt and every file, so `__main__`, `thin_client`, `call`,
`events` and `channel` import only the quickest standard modules: not even typing or pathlib.
"""
