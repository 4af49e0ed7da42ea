"""Matrix products that stay on the calling thread.

OpenBLAS shares a larger product among threads that wait for each other by spinning, which on a busy
machine makes a scan several times slower. Our own processes turn those threads off, but a program
that uses `Memory` may want them for its own work.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_ON_ONE_THREAD = 1 << 18  # multiplications; OpenBLAS's default limit, in its `interface/gemm.c`


def product(left: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
    """Return `left @ right`, worked out in strips of columns. Both must have the same type."""
    result = np.empty((*left.shape[:-1], right.shape[1]), right.dtype)
    width = max(_ON_ONE_THREAD // max(left.size, 1), 1)
    for start in range(0, right.shape[1], width):
        strip = slice(start, start + width)
        np.matmul(left, right[:, strip], out=result[..., strip])
    return result
