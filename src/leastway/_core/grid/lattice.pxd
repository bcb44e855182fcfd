cimport cython

from leastway._core.base.codes cimport AVOID, CUT, NEVER
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF


@cython.final
cdef class Lattice:
    cdef readonly tuple shape
    cdef readonly int ndim, size, stride, plane, origin
    cdef int[3] extent
    cdef double[3] spacing
    cdef bint[3] wrap
    cdef readonly bint wraps, rows_differ, is_plain
    cdef readonly int corners, hex_axis
    cdef int move_count
    cdef int[2] line_shifts, hex_moves
    cdef readonly double norm
    cdef tuple geometry
    cdef const double[:, ::1] lengths
    cdef double[8] shortest
    cdef const unsigned short[::1] legal_2d
    cdef int straight_3d
    cdef int[20] diagonals_3d, parts_3d
    cdef int[27] d_layer, d_row, d_col, offset, axes

    @cython.locals(place="int[3]", axis=int)
    cpdef int node_of(self, cell) except -2
    cdef inline int node_at(self, int layer, int row, int col) noexcept nogil
    @cython.locals(layer=int, row=int, rest=int)
    cdef inline (int, int, int) locate(self, int node) noexcept nogil
    @cython.locals(cells="long long[:, ::1]")
    cpdef cells_of(self, IntList nodes)
    @cython.locals(legal=int, at=int)
    cdef int legal_moves(self, int block, int row, int col) noexcept nogil
    cdef inline int shift_of(self, int row, int col) noexcept nogil
    cdef bint touches_seam(self, int layer, int row, int col) noexcept nogil
    cdef int wrapped_neighbor(self, int layer, int row, int col, int move) noexcept nogil
    cdef inline int _wrapped(self, int axis, int index) noexcept nogil
