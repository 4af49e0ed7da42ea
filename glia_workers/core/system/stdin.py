"""Reading stdin on a thread, while the rest of the process goes on."""

import os


def take() -> int:
    """Return a private descriptor for stdin, and put the null device in its place.

    On Windows, whatever touches a pipe waits until a pending read of it has ended. Libraries such
    as NumPy's examine stdin as they load, so importing one would hang until the next input came.
    """
    private, null = os.dup(0), os.open(os.devnull, os.O_RDONLY)
    os.dup2(null, 0)
    os.close(null)
    return private
