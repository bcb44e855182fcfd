cimport cython
from libc.stdint cimport uint16_t, uint64_t

from leastway._core.base.codes cimport EAST, FLOAT32, FLOAT64, SOUTH, SOUTH_EAST, UNREAD
from leastway._core.base.machine cimport INF, lowest_bit
from leastway._core.blocks.estimates cimport Estimates
from leastway._core.blocks.kernel cimport (
    PAY_BOTH, PAY_FROM, PAY_TO, SQUARE, Block, Bounds, Ground, Kernel, decoded, kernel_count,
    numbered_kernel,
)
from leastway._core.blocks.tiling cimport Tiling
from leastway._core.grid.barriers cimport TILE
from leastway._core.grid.lattice cimport Lattice
from leastway._core.grid.steps cimport GridSteps
from leastway._core.grid.links cimport Links
from leastway._core.grid.terrain cimport Terrain

cdef struct Call:
    double key
    int target
    uint16_t dirty[3]

cdef uint64_t FIRST_ROW, FIRST_COLUMN
cdef int kernel_number


@cython.final
cdef class Visitor:
    cdef Terrain terrain
    cdef Lattice lattice
    cdef Tiling tiling
    cdef GridSteps forward, backward
    cdef Links marked_links
    cdef uint64_t[::1] totals
    cdef double[:, ::1] weights
    cdef uint16_t[:, ::1] slants
    cdef unsigned char[::1] link_ends
    cdef const Kernel *kernel
    cdef Ground ground
    cdef Block block
    cdef (int, int, int) place
    cdef Bounds bounds
    cdef bint is_backward
    cdef double max_cost
    cdef Call[::1] calls, arrivals
    cdef Py_ssize_t call_count, arrival_count, marked
    cdef readonly long long reached

    @cython.locals(axes=int)
    cdef int begin(self, bint backward, double max_cost) except -1 nogil
    cdef void _point_to_slopes(self) noexcept nogil
    @cython.locals(place="int[3]", axis=int)
    cdef int visit(self, int block, const uint16_t *dirty, Estimates estimates) except -1 nogil
    cdef void clear(self, int block) noexcept nogil
    @cython.locals(axis=int)
    cdef inline void _go_to(self, int block, Block *where) noexcept nogil
    cdef void prefetch(self, int block) noexcept nogil
    @cython.locals(
        first="int[3]", last="int[3]", axis=int, side=int, way=int, target=int, by_row=int, by_col=int
    )
    cdef inline int _call_neighbors(self, int block, const int *place, Estimates estimates) except -1 nogil
    @cython.locals(cells=uint64_t, rest=uint64_t, key=double)
    cdef inline void _call_aside(self, int target, int side, int by_row, int by_col) noexcept nogil
    @cython.locals(outer=uint64_t, inner=uint64_t, last=uint64_t, line=int)
    cdef inline void _call(
        self, int target, int side, int by_row, int by_col, uint64_t cells, double key
    ) noexcept nogil
    @cython.locals(layer=int, row=int, cells=cython.uint, first=int, seam=cython.uint)
    cdef int _leave_block(self, int block, const int *place) except -1 nogil
    @cython.locals(first=int)
    cdef unsigned int _seam_lines(self, int axis, int index) noexcept nogil
    @cython.locals(shift=int, cells=cython.uint)
    cdef unsigned int _link_tails(self, Links links, int first) noexcept nogil
    @cython.locals(moves=cython.uint)
    cdef int _leave_cell(self, GridSteps steps, int node) except -1 nogil
    cdef int _mark_links(self) except -1 nogil
    cdef int _clear_marks(self) except -1 with gil
    cdef int _grow(self) except -1 with gil
