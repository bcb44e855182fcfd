cimport cython

from leastway._core.base.codes cimport CUT, NEVER
from leastway._core.base.machine cimport INF
from leastway._core.grid.terrain cimport Terrain
from leastway._core.search.topology cimport Cache

cdef enum:
    MARGIN = 8
    PARTS = 1024

cdef unsigned long long SINGLES, PAIRS, FOURS


@cython.final
cdef class Stops(Cache):
    cdef Terrain terrain
    cdef unsigned char[::1] bits
    cdef Py_ssize_t rows, columns, row_bytes, column_bytes, column_stride
    cdef Py_ssize_t free_rows, east, west, free_columns, south, north, uneven_rows, uneven_columns
    cdef Py_ssize_t shortfall
    cdef bint turns_early, has_columns, has_uneven

    cdef double most_saved(self) noexcept nogil
    @cython.locals(node=Py_ssize_t, near=Py_ssize_t, move=int)
    cdef void _find_uneven(self) noexcept nogil
    cdef inline Py_ssize_t _shortfall_of(self, double cost) noexcept nogil
    @cython.locals(move=int)
    cdef bint _is_uneven(self, Py_ssize_t node) noexcept nogil
    cdef void _review(self, Py_ssize_t node) noexcept nogil
    cdef inline void _set(self, Py_ssize_t bit) noexcept nogil
    cdef void _flip(self, Py_ssize_t node, Py_ssize_t in_rows, Py_ssize_t in_columns) noexcept nogil
    cdef void _mark_round(self, bint by_columns, Py_ssize_t position, Py_ssize_t line, Py_ssize_t lines) noexcept nogil
    @cython.locals(walls=int, above=Py_ssize_t, below=Py_ssize_t)
    cdef void _mark(self, bint by_columns, Py_ssize_t first, Py_ssize_t end) noexcept nogil
    cdef inline Py_ssize_t _three_bytes(self, Py_ssize_t middle) noexcept nogil
    @cython.locals(tile=cython.ulonglong, byte=cython.ulonglong, swap=cython.ulonglong)
    cdef void _transpose(self, Py_ssize_t source, Py_ssize_t target) noexcept nogil
