"""The callers that `show` finds, judged by compilers and jedi, beside codegraph."""
