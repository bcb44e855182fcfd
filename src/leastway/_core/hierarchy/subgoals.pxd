cimport cython

from leastway._core.hierarchy.upward cimport UpwardSearch
from leastway._core.hierarchy.query cimport HierarchyQuery
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, highest_bit, load_word, lowest_bit, prefetch
from leastway._core.base.watch cimport Watch

ctypedef unsigned long long word_t

ctypedef Py_ssize_t Index

cdef enum:
    WALLS, STRAIGHT, FALLING, RISING
    MARGIN = 64
    SPAN = 56

cdef struct Spot:
    long long row
    long long col


@cython.final
cdef class Corners:
    cdef const unsigned char[:, ::1] stops
    cdef const int[::1] cells, numbers
    cdef Py_ssize_t stride, height, transposed
    cdef double row_price, col_price, diagonal_price
    cdef bint diagonal
    cdef readonly Py_ssize_t count

    @cython.locals(found=IntList, first_out="int[::1]", prices="double[::1]")
    cpdef list_arcs(self, Py_ssize_t most_arcs, Watch watch)
    cdef int look_round(self, int cell, bint is_end, IntList found) except -1 nogil
    cdef inline int _fan(self, int layer, Index cell, Index turned, Index down, Index right,
                         IntList found) except -1 nogil
    cdef inline Index _look(self, int layer, Index cell, Index bit, Index sign, Index step,
                            Index room, IntList found) except -1 nogil
    @cython.locals(word=word_t, at=Index, free=Index)
    cdef inline Index _room(self, int layer, Index bit, Index sign, Index most) noexcept nogil
    @cython.locals(spot=Spot, turn=Spot, end=Spot, down=Py_ssize_t, right=Py_ssize_t,
                   steps=Py_ssize_t)
    cdef bint joins(self, int cell, int other) noexcept nogil
    @cython.locals(spot=Spot, end=Spot, rows=cython.longlong, cols=cython.longlong, both=Py_ssize_t)
    cdef int elbow(self, int cell, int other) noexcept nogil
    @cython.locals(spot=Spot, end=Spot, rows=cython.longlong, cols=cython.longlong, both=Py_ssize_t)
    cdef double price(self, int cell, int other) noexcept nogil
    @cython.locals(beside=bint)
    cdef inline bint _allows_diagonal(self, Spot spot, Py_ssize_t down, Py_ssize_t right) noexcept nogil
    cdef inline bint _stops_at(self, int layer, Index bit) noexcept nogil
    cdef inline word_t _word(self, int layer, Index byte) noexcept nogil
    cdef inline Index _turned(self, Spot spot) noexcept nogil
    @cython.locals(stride=int)
    cdef inline Spot _spot(self, int cell) noexcept nogil


cdef class SubgoalQuery(HierarchyQuery):
    cdef Corners corners
    cdef IntList found

    cdef int enter(self, UpwardSearch climb, int node) except -1 nogil
    cdef double direct_cost(self, int start, int goal, double to_beat) noexcept nogil
    cdef int _lay_trail(self, int start, int goal, IntList trail) except -1 nogil
