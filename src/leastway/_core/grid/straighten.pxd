cimport cython

from leastway._core.base.codes cimport AVOID, CUT, EAST, NEVER, SOUTH, SOUTH_EAST
from leastway._core.base.lists cimport IntList
from leastway._core.grid.terrain cimport Terrain

ctypedef long long Index

cdef enum:
    NO_TEST, IN_ROW, IN_COLUMN, ANY_RULE


@cython.final
cdef class Straightener:
    cdef Terrain terrain
    cdef IntList rows, cols, ends
    cdef Index stride, sides_needed
    cdef bint has_diagonals
    cdef Index across, down, diagonal

    cdef int draw(self, IntList trail, bint straighten) except -1 nogil
    @cython.locals(first=Index, row=Index)
    cdef int draw_legs(self, IntList trail, bint straighten, bint are_clear) except -1 nogil
    cdef double drawn_cost(self) noexcept nogil
    @cython.locals(steps=Index, straight_steps=Index, rows=Index, cols=Index)
    cdef inline Index _end_of_stretch(self, Index first, Index count) noexcept nogil
    @cython.locals(rows=cython.longlong, cols=cython.longlong, most=cython.longlong)
    cdef Index _farthest_point(self, Index first, Index last) noexcept nogil
    @cython.locals(rows=Index, cols=Index, row_step=Index, col_step=Index, is_mixed=bint)
    cdef inline bint _draw_leg(self, IntList trail, Index first, Index last, bint straighten,
                               bint is_clear) except -1 nogil
    @cython.locals(node=Index, before=Index, along=Index, slanted=Index, slope=Index)
    cdef inline bint _deal_out(self, IntList trail, Index run, Index runs, Index slant, Index slants,
                               int test) noexcept nogil
    @cython.locals(origin=Index, end=Index)
    cdef inline bint _try_line(self, IntList trail, Index run, Index runs, Index slant, Index slants) noexcept nogil
    @cython.locals(byte=Index, row=Index, cells=int, sides=int)
    cdef inline bint _allows(self, Index origin, Index before, Index node, Index run, int test) noexcept nogil
    cdef inline void _repeat(self, IntList trail, int step, Index count) noexcept nogil
    cdef inline bint _costs_alike(self, int a, int b) noexcept nogil
    cdef inline int _node(self, Index point) noexcept nogil
