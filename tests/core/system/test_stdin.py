from subprocess import PIPE

READER = """
import os
from glia_workers.core.system import stdin
private = stdin.take()
print(os.read(0, 9), os.read(private, 9), flush=True)
"""


def test_once_stdin_is_taken_nothing_else_touches_its_pipe(start):
    process = start(script=READER, stdin=PIPE, stdout=PIPE)
    process.stdin.write(b"a\r\n\x1ab")
    process.stdin.close()
    assert process.stdout.read().strip() == rb"b'' b'a\r\n\x1ab'"
