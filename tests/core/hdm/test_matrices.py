import numpy as np
import pytest

from glia_workers.core.hdm.matrices import product


@pytest.mark.parametrize("shape", [(5,), (3, 0), (16, 128), (37, 91)])
def test_a_product_in_strips_is_the_whole_product(shape):
    chance = np.random.default_rng(0)
    left, right = (chance.integers(-7, 8, s).astype(np.float32) for s in (shape, (shape[-1], 1026)))
    assert np.array_equal(product(left, right), left @ right)
