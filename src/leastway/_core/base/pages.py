"""Workspaces that take memory only where they are touched."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

MOST_IN_HUGE_PAGES, MOST_SPARSE_IN_HUGE_PAGES = 2**30, 2**25  # bytes


def lazy_zeros(size: int, dtype: DTypeLike, is_sparse: bool = False) -> NDArray[Any]:
    """On Linux, NumPy asks for pages of 2 MiB. They are quicker, but each spans several rows of
    the largest grid, so that one path across it would bring in the whole array. An array
    that `is_sparse` is mostly touched here and there, and gives them up sooner."""
    length = size * np.dtype(dtype).itemsize
    if length <= (MOST_SPARSE_IN_HUGE_PAGES if is_sparse else MOST_IN_HUGE_PAGES):
        return np.zeros(size, dtype)
    import mmap

    try:
        return np.frombuffer(mmap.mmap(-1, length, access=mmap.ACCESS_COPY), dtype)
    except OSError:
        raise MemoryError(f"it needs {length / 2**30:.1f} GiB") from None
