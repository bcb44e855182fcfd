cimport cython

from leastway._core.base.lists cimport IntList, Table
from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport Watch
from leastway._core.graph.network cimport Arcs, Network
from leastway._core.queues.heap cimport Heap

cdef Py_ssize_t WORK_PER_POLL, FEW_NODES, TREE_PER_STRAY
cdef double TIE

cdef struct Branch:
    double cost
    int parent
    int arc
    int stamp

cdef struct Label:
    double g
    int node
    int parent
    int arc
    int shadow

cdef struct Marks:  # each holds the stamp of the last spur search in which it was true
    double g
    int seen  # g is the least of its labels with no shadow
    int taken  # a path has gone here from the prefix
    int barred  # the tree's way from here runs into the prefix
    int flooded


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

    cdef inline bint is_closed(self, int edge) noexcept nogil
    cdef inline int junction_of(self, int node) noexcept nogil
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
    cdef inline double estimate(self, int node) noexcept nogil
    cdef int grow(self, double radius, Py_ssize_t most_nodes, int last) except -1 nogil
    cdef int add_way(self, int node, IntList arcs) except -1 nogil
    @cython.locals(arc=int)
    cdef inline int _arc_out(self, int node) noexcept nogil
    @cython.locals(arc=int, work=Py_ssize_t, near=int, far=int, weight=double)
    cdef inline int _expand(self, int node) except -1 nogil
    cdef double _surcharged(self, int node, int road, double weight) noexcept nogil
    @cython.locals(key=double)
    cdef inline int _reach(self, int node, double cost, int parent, int arc) except -1 nogil


@cython.final
cdef class Walk:
    cdef Trip trip
    cdef IntList arcs, nodes, later
    cdef double[::1] costs
    cdef int[::1] visits
    cdef readonly double cost

    @cython.locals(at=Py_ssize_t)
    cdef int trace(self) except -1 nogil
    cdef inline int first_visit(self, int node) noexcept nogil
    cdef inline int position_of(self, int node) noexcept nogil
    @cython.locals(first=int, left=int, back=int, at=int, shadow=int)
    cdef int first_loop(self) noexcept nogil
    @cython.locals(edges="int[::1]", count=Py_ssize_t, at=Py_ssize_t)
    cpdef tuple route(self)
    cdef int _grow(self) except -1 with gil


@cython.final
cdef class LooplessPaths:
    cdef Trip trip
    cdef Tree tree
    cdef readonly Walk walk
    cdef IntList parents, arcs, siblings, prefixes, flood
    cdef Heap queue, open
    cdef Label[::1] labels
    cdef Marks[::1] marks
    cdef public double limit
    cdef int stamp, depth, found, label_count
    cdef Py_ssize_t strays, flood_done
    cdef bint parts_parallels

    @cython.locals(is_found=int)
    cpdef bint advance(self) except -1
    @cython.locals(rival=double)
    cdef int advance_within(self, double most_work) except -1 nogil
    cdef inline Py_ssize_t _most_strays(self) noexcept nogil
    cdef int _add_prefix(self, int parent, int arc) except -1 nogil
    cdef int _load(self, int prefix) except -1 nogil
    @cython.locals(at=int, last=int)
    cdef int _take(self, int prefix) except -1 nogil
    @cython.locals(least=double)
    cdef double _bound(self) noexcept nogil
    cdef inline bint _is_same(self, int arc, int other) noexcept nogil
    cdef inline bint _is_in_prefix(self, int node) noexcept nogil
    @cython.locals(count=Py_ssize_t, while_due=Py_ssize_t, is_plain=bint)
    cdef double _search(self, int prefix, double rival, double most_work) except -1 nogil
    cdef inline int _first_way(self, int prefix) noexcept nogil
    cdef inline bint _is_taken(self, int prefix, int arc) noexcept nogil
    @cython.locals(work=Py_ssize_t)
    cdef int _expand(self, int label, int prefix) except -1 nogil
    @cython.locals(g=double, key=double)
    cdef inline int _relax(self, int label, int arc) except -1 nogil
    cdef bint _has_passed(self, int label, int node) noexcept nogil
    @cython.locals(shadow=int, at=int)
    cdef inline int _shadow(self, int tail, int edge, int head) noexcept nogil
    cdef inline int _add_label(self, int node, double g, int parent, int arc, int shadow) except -1 nogil
    cdef bint _has_clear_way(self, int node) noexcept nogil
    @cython.locals(arc=int, at=Py_ssize_t)
    cdef int _spread_flood(self) except -1 nogil
    cdef inline int _flood_back(self, int tail, int edge, int head) except -1 nogil
    cdef inline int _mark_flooded(self, int node) except -1 nogil
    cdef int _grow(self) except -1 with gil
