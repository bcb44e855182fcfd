cimport cython

from leastway._core.base.codes cimport CUT, NEVER
from leastway._core.base.machine cimport INF
from leastway._core.search.topology cimport Cache

cdef enum:
    MARGIN = 8

cdef unsigned long long SINGLES, PAIRS, FOURS


@cython.final
cdef class Stops(Cache):
    cdef unsigned char[::1] bits
    cdef Py_ssize_t rows, columns, row_bytes, column_bytes, column_stride
    cdef Py_ssize_t free_rows, east, west, free_columns, south, north
    cdef bint turns_early, has_columns

    cdef void _flip(self, bint by_columns, Py_ssize_t position, Py_ssize_t line, Py_ssize_t lines) noexcept nogil
    @cython.locals(walls=int)
    cdef void _mark(self, bint by_columns, Py_ssize_t first, Py_ssize_t end) noexcept nogil
    cdef inline Py_ssize_t _three_bytes(self, Py_ssize_t middle) noexcept nogil
    @cython.locals(tile=cython.ulonglong, byte=cython.ulonglong, swap=cython.ulonglong)
    cdef void _transpose(self) noexcept nogil
