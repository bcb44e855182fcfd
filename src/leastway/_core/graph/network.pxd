cimport cython

from leastway._core.base.machine cimport INF, prefetch, sqrt
from leastway._core.search.topology cimport Caches, Topology

cdef Py_ssize_t LOOK_AHEAD, LONG_LIST


@cython.final
cdef class Arcs:
    cdef int[::1] first_out, heads, edges
    cdef double[::1] weights
    cdef int most_from_one
    cdef dict by_head
    cdef readonly long long work

    @cython.locals(best=Py_ssize_t, arc=Py_ssize_t)
    cdef Py_ssize_t cheapest_arc(self, int tail, int head) noexcept nogil
    @cython.locals(arc=Py_ssize_t)
    cpdef int cheapest_edge(self, int tail, int head) noexcept nogil
    @cython.locals(edges="int[::1]", at=Py_ssize_t)
    cpdef edges_along(self, const int[::1] nodes)
    @cython.locals(made=Arcs, arc=Py_ssize_t)
    cdef Arcs reweighted(self, const double[::1] weights)
    @cython.locals(order="const Py_ssize_t[::1]", low=Py_ssize_t, high=Py_ssize_t)
    cdef list arcs_between(self, int tail, int head)
    cdef _fill(self, const int[::1] tails, const int[::1] heads, const double[::1] weights, bint both_ways)
    cdef inline void _foresee(self, int soon, int later) noexcept
    cdef inline void _add(self, int tail, int head, double weight, int edge) noexcept


@cython.final
cdef class Network(Topology):
    cdef readonly object tails, heads, weights
    cdef double[::1] edge_weights, lengths
    cdef readonly Arcs out, back
    cdef readonly const double[:, ::1] points
    cdef readonly object turns
    cdef readonly bint directed
    cdef const int[::1] junctions, first_copy
    cdef Py_ssize_t most_copies
    cdef unsigned char[::1] walls
    cdef readonly bint has_walls
    cdef double typical, usual_rate
    cdef readonly double rate

    cdef inline int junction_of(self, int node) noexcept nogil:
        return self.junctions[node] if self.most_copies else node

    @cython.locals(made=Network)
    cpdef Network reweighted(self, weights)
    cdef _weigh(self, weights)
    cpdef list with_copies(self, int junction)
    cdef list _steps_between(self, int tail, int head)
    @cython.locals(arc=Py_ssize_t)
    cpdef list edges_between(self, int tail, int head)
    cdef inline double distance(self, int a, int b) noexcept nogil
    @cython.locals(edges="int[::1]")
    cpdef edges_to_parents(self, const int[::1] parents, bint backward)
    @cython.locals(old=double, arc=Py_ssize_t)
    cpdef bint edit_edges(self, Caches caches, int tail, int head, double weight) except -1
    cdef _measure(self, const int[::1] tails, const int[::1] heads)
    cdef _find_rates(self)
    cdef void _bound_rate(self, double weight, double length) noexcept
