cimport cython

from leastway._core.base.codes cimport AVOID, CUT, NEVER
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, lowest_bit, small_int

cdef object _empty, _INT64, _INTC


cdef inline long long steps_between((int, int, int) a, (int, int, int) b) noexcept nogil:
    """Along the axis on which the cells lie farthest apart."""
    return max(a[0] - b[0], b[0] - a[0], a[1] - b[1], b[1] - a[1], a[2] - b[2], b[2] - a[2])


@cython.locals(indexes=tuple, axis=Py_ssize_t, place=int, stride=int, node=int)
cpdef int node_of_cell(tuple shape, tuple strides, cell) except -2

@cython.locals(
    extents="int[3]", steps="int[3]", ndim=Py_ssize_t, nodes="object[int, ndim=1, mode='c']",
    cell=tuple, node=int, index=long, at=Py_ssize_t, axis=Py_ssize_t,
)
cpdef nodes_of_tuples(tuple shape, tuple strides, list cells)

@cython.locals(extents="int[3]", steps="int[3]", nodes="object[int, ndim=1, mode='c']", node=int)
cpdef nodes_of_rows(tuple shape, tuple strides, const long long[:, :] cells)


@cython.final
cdef class Lattice:
    cdef readonly tuple shape
    cdef readonly int ndim, size, stride, plane, origin
    cdef long long row_factor, row_shift
    cdef int[3] extent
    cdef double[3] spacing
    cdef bint[3] wrap
    cdef readonly bint wraps, rows_differ, is_plain
    cdef readonly int corners, hex_axis
    cdef int move_count
    cdef int[2] line_shifts, hex_moves
    cdef readonly double norm
    cdef tuple geometry, strides
    cdef const double[:, ::1] lengths
    cdef double[8] shortest
    cdef const unsigned short[::1] legal_2d
    cdef int straight_3d
    cdef int[20] diagonals_3d, parts_3d
    cdef int[27] d_layer, d_row, d_col, offset, axes

    cdef inline long long whole_rows(self, long long nodes) noexcept nogil:
        """`nodes // stride`, for 0 up to 2**31. Multiplying is much quicker than dividing."""
        return nodes * self.row_factor >> self.row_shift

    cdef inline int neighbor(self, int node, int move) noexcept nogil:
        """Where a move leads from a cell: perhaps across a seam, or into the border."""
        return self.neighbor_by_place(node, move) if self.wraps else node + self.offset[move]

    cdef inline int move_by(self, int offset) noexcept nogil:
        """The move that has this offset."""
        cdef int layer = (offset > self.stride + 1) - (offset < -self.stride - 1)
        cdef int rest = offset - layer * self.plane
        cdef int row = (rest > 1) - (rest < -1)
        return self.move_count // 2 + 9 * layer + 3 * row + rest - row * self.stride

    cpdef int node_of(self, cell) except -2
    cdef inline int node_at(self, int layer, int row, int col) noexcept nogil
    @cython.locals(layer=int, row=int, rest=int)
    cdef inline (int, int, int) locate(self, int node) noexcept nogil
    # A buffer is checked like a memoryview, and takes half the time to set up.
    @cython.locals(cells="object[long long, ndim=2, mode='c']", rest=cython.longlong,
                   row=cython.longlong, stride=cython.longlong, origin=cython.longlong)
    cpdef cells_of(self, IntList nodes)
    @cython.locals(legal=int, at=int)
    cdef int legal_moves(self, int block, int row, int col) noexcept nogil
    cdef inline int shift_of(self, int row, int col) noexcept nogil
    cdef bint touches_seam(self, int layer, int row, int col) noexcept nogil
    cdef int wrapped_neighbor(self, int layer, int row, int col, int move) noexcept nogil
    cdef int neighbor_by_place(self, int node, int move) noexcept nogil
    cdef bint holds(self, int node) noexcept nogil
    @cython.locals(moves=cython.uint, joining=cython.uint, move=int)
    cdef unsigned int moves_between(self, int tail, int head) noexcept nogil
    cpdef Py_ssize_t next_pair(self, const int[::1] tails, const int[::1] heads, Py_ssize_t first, bint are_neighbors)
    cdef inline int _wrapped(self, int axis, int index) noexcept nogil
