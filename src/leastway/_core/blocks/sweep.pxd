cimport cython
from libc.stdint cimport uint16_t, uint64_t

from leastway._core.base.codes cimport FOUND, LIMIT, PAUSED, UNREACHABLE
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport EFFORT_PER_LOOK, Watch
from leastway._core.blocks.estimates cimport Estimates
from leastway._core.blocks.kernel cimport ESTIMATE_WEIGHT, decoded, encoded
from leastway._core.blocks.tiling cimport Tiling
from leastway._core.blocks.visit cimport Visitor
from leastway._core.grid.lattice cimport Lattice
from leastway._core.grid.terrain cimport Terrain
from leastway._core.queues.heap cimport Heap

cdef struct BlockState:
    double key
    int last_goal
    uint16_t dirty[3]
    unsigned char is_touched, has_totals


@cython.final
cdef class BlockSweep:
    cdef readonly Terrain terrain
    cdef Lattice lattice
    cdef readonly Tiling tiling
    cdef readonly Visitor visitor
    cdef readonly Watch watch
    cdef Estimates estimates
    cdef Heap queue
    cdef readonly object total_array
    cdef public object spare_parents
    cdef uint64_t[::1] totals
    cdef BlockState[::1] blocks
    cdef IntList touched, goals
    cdef double max_cost, max_key, best
    cdef int nearest_goal
    cdef bint is_guided, lacks_totals
    cdef readonly long long visits

    cdef inline double total_at(self, Py_ssize_t node) noexcept nogil:
        return decoded(self.totals[node])

    cdef int begin(self, bint backward, double max_cost) except -1 nogil
    cdef bint clear(self, bint may_pause) except -1 nogil
    cpdef take_totals(self)
    cpdef let_go(self)
    cdef int _make_totals(self) except -1 with gil
    cdef int guide(self, Estimates estimates, double max_key) except -1 nogil
    cdef int add_goal(self, int node) except -1 nogil
    @cython.locals(cell="int[3]", first="int[3]", last="int[3]", dirty=cython.ushort[3], axis=int, layer=int, row=int, col=int)
    cdef int arrive(self, int node, double total) except -1 nogil
    cdef int run(self, int awaited, long long most_reached) except -1 nogil
    cdef double least_key(self) noexcept nogil
    @cython.locals(axis=int)
    cdef int take_block(self, uint16_t *dirty) noexcept nogil
    cdef int hear_calls(self, Visitor visitor) except -1 nogil
    @cython.locals(axis=int)
    cdef int enqueue(self, int block, double key, const uint16_t *dirty) except -1 nogil
    @cython.locals(dirty=cython.ushort[3])
    cdef int _step(self) except -1 nogil
    cdef void _compare_goal(self, int goal) noexcept nogil
    cdef int _touch(self, int block, bint has_totals) except -1 nogil
    cdef void _clear(self, int block) noexcept nogil
    cdef int _adopt(self, Estimates estimates) except -1 with gil
