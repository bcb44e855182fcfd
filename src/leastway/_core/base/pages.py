"""Workspaces that take memory only where they are touched."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

MOST_IN_HUGE_PAGES, MOST_SPARSE_IN_HUGE_PAGES, FEW_PAGES = 2**30, 2**25, 2**16  # bytes
HUGE_PAGE = 2**21


def lazy_zeros(
    size: int, dtype: DTypeLike, is_sparse: bool = False, is_one_of_many: bool = False
) -> NDArray[Any]:
    """On Linux, NumPy asks for pages of 2 MiB. They are quicker, but each spans several rows of
    the largest grid, so that one path across it would bring in the whole array. An array
    that `is_sparse` is mostly touched here and there, and gives them up sooner. One that
    `is_one_of_many`, as those of open searches are, never has them."""
    length = size * np.dtype(dtype).itemsize
    most = MOST_SPARSE_IN_HUGE_PAGES if is_sparse else MOST_IN_HUGE_PAGES
    if length <= (FEW_PAGES if is_one_of_many else most):
        return np.zeros(size, dtype)
    import mmap

    try:
        pages = mmap.mmap(-1, length, access=mmap.ACCESS_COPY)
    except OSError:
        raise MemoryError(f"it needs {length / 2**30:.1f} GiB") from None
    if is_one_of_many:
        with suppress(AttributeError, OSError):  # where the system has no huge pages
            pages.madvise(mmap.MADV_NOHUGEPAGE)
    return np.frombuffer(pages, dtype)


def in_huge_pages(size: int, dtype: DTypeLike, is_sparse: bool = False) -> NDArray[Any]:
    """Zeros, for an array that is read at random. NumPy asks for huge pages only from 4 MiB up, and
    they begin at a multiple of their size, so a middling array is padded. Any other is as
    `lazy_zeros` makes it."""
    length = size * np.dtype(dtype).itemsize
    if not HUGE_PAGE // 4 <= length <= MOST_SPARSE_IN_HUGE_PAGES:
        return lazy_zeros(size, dtype, is_sparse)
    room = np.zeros(length + 2 * HUGE_PAGE, np.uint8)
    first = -room.ctypes.data % HUGE_PAGE
    return room[first : first + length].view(dtype)


def sparse_copy(values: Any, length: int = 0) -> NDArray[Any]:
    """Of that length at least. It touches only the pages that hold more than zeros."""
    old = np.asarray(values)
    new = lazy_zeros(max(len(old), length), old.dtype, True)
    np.copyto(new[: len(old)], old, where=old != 0)
    return new


def lengthened(items: Any, length: int, is_one_of_many: bool) -> NDArray[Any]:
    """A longer copy of a memoryview's whole array. The rest is zero, and as yet untouched."""
    old = items.base
    new = lazy_zeros(length, old.dtype, False, is_one_of_many)
    new[: len(old)] = old
    return new
