"""Makes the block sweep take, on small grids, the ways that it keeps for large ones."""

from contextlib import contextmanager

import pytest
from hypothesis import strategies as st

from leastway._core.blocks.visit import kernels, use_kernel
from leastway._maps.grid import sweeps

any_kernel = st.sampled_from(kernels())


@contextmanager
def kernel(name):
    use_kernel(name)
    try:
        yield
    finally:
        use_kernel(kernels()[-1])


@contextmanager
def threads_on_any_grid():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sweeps, "CELLS_FOR_A_THREAD", 1)
        patch.setattr(sweeps, "BLOCKS_FOR_A_THREAD", 0)
        yield


@contextmanager
def sparse_on_any_grid(nodes_for_one_reached=1):
    """For fields with a `max_cost`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sweeps, "FEWEST_FOR_SPARSE", 0)
        patch.setattr(sweeps, "NODES_FOR_ONE_REACHED", nodes_for_one_reached)
        yield
