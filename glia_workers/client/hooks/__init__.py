"""Answering the hooks of coding agents.

A hook is a new process at every prompt and every file, so `__main__`, `thin_client`, `call` and
`events` import only `warm/channel` and the quickest standard modules: not even typing or pathlib.
"""
