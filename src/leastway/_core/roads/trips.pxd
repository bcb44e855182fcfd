cimport cython

from leastway._core.base.lists cimport IntList, Table
from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport Watch
from leastway._core.graph.network cimport Arcs, Network
from leastway._core.queues.heap cimport Heap

cdef Py_ssize_t WORK_PER_POLL

cdef struct Branch:
    double cost
    int parent
    int arc
    int stamp


@cython.final
cdef class Trip:
    cdef Network network
    cdef Arcs out, back
    cdef readonly int source, sink
    cdef int first_access, arc_count
    cdef const int[::1] junctions
    cdef int[::1] tails, heads, edges, roads
    cdef double[::1] weights
    cdef Table ends, closed
    cdef bint has_closed
    cdef Watch watch
    cdef readonly long long work, expanded
    cdef long long next_poll

    cdef bint is_closed(self, int edge) noexcept nogil
    cdef int junction_of(self, int node) noexcept nogil
    cdef int head_of(self, int arc) noexcept nogil
    cdef double weight_of(self, int arc) noexcept nogil
    cdef int edge_of(self, int arc) noexcept nogil
    cdef int road_of(self, int arc) noexcept nogil
    @cython.locals(later=int)
    cdef int next_arc(self, int node, int arc) noexcept nogil
    cdef int follow(self, int node, int edge) noexcept nogil
    cdef int spend(self, Py_ssize_t work) except -1 nogil


@cython.final
cdef class Tree:
    cdef Trip trip
    cdef Tree guide
    cdef Arcs arcs
    cdef Branch[::1] branches
    cdef float[::1] surcharges
    cdef double toll
    cdef Heap open
    cdef IntList settled
    cdef int stamp
    cdef bint is_forward

    cdef int restart(self) except -1 nogil
    cdef bint has(self, int node) noexcept nogil
    cdef double estimate(self, int node) noexcept nogil
    cdef int grow(self, double radius, Py_ssize_t most_nodes, int last) except -1 nogil
    cdef int add_way(self, int node, IntList arcs) except -1 nogil
    @cython.locals(arc=int)
    cdef int _arc_out(self, int node) noexcept nogil
    @cython.locals(arc=int, work=Py_ssize_t, near=int, far=int, weight=double)
    cdef int _expand(self, int node) except -1 nogil
    cdef double _surcharged(self, int node, int road, double weight) noexcept nogil
    @cython.locals(key=double)
    cdef int _reach(self, int node, double cost, int parent, int arc) except -1 nogil


@cython.final
cdef class Walk:
    cdef Trip trip
    cdef IntList arcs, nodes, later
    cdef double[::1] costs
    cdef int[::1] visits
    cdef readonly double cost

    @cython.locals(at=Py_ssize_t)
    cdef int trace(self) except -1 nogil
    cdef int first_visit(self, int node) noexcept nogil
    cdef int position_of(self, int node) noexcept nogil
    @cython.locals(first=int, left=int, back=int, at=int, shadow=int)
    cdef int first_loop(self) noexcept nogil
    @cython.locals(edges="int[::1]", count=Py_ssize_t, at=Py_ssize_t)
    cpdef tuple route(self)
    cdef int _grow(self) except -1 with gil
