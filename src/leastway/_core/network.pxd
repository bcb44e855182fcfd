cimport cython

from leastway._core.codes cimport ASTAR, BIDIRECTIONAL, DIJKSTRA
from leastway._core.lists cimport IntList
from leastway._core.machine cimport INF, sqrt
from leastway._core.router cimport Atlas, Pool, Router
from leastway._core.search cimport Guide, Space

cdef enum:
    MOST_GOALS = 16


@cython.final
cdef class Arcs:
    cdef int[::1] first_out, heads, edges
    cdef double[::1] weights
    cdef int most_from_one

    @cython.locals(edge=int, arc=Py_ssize_t)
    cpdef int cheapest_edge(self, int tail, int head) noexcept nogil
    cpdef list edges_between(self, int tail, int head)
    cdef void set_weight(self, int tail, int head, double weight) noexcept
    cdef _fill(self, const int[::1] tails, const int[::1] heads, const double[::1] weights, bint both_ways)
    cdef inline void _add(self, int tail, int head, double weight, int edge) noexcept


@cython.final
cdef class Network(Atlas):
    cdef readonly object tails, heads, weights
    cdef double[::1] edge_weights
    cdef readonly Arcs out, back
    cdef const double[:, ::1] points
    cdef double cheapest, typical, usual_rate
    cdef readonly double rate

    cdef inline double distance(self, int a, int b) noexcept nogil
    @cython.locals(edges="int[::1]")
    cpdef edges_along(self, IntList trail)
    @cython.locals(edges="int[::1]")
    cpdef edges_to_parents(self, const int[::1] parents, bint backward)
    cpdef bint edit_edges(self, Pool pool, int tail, int head, double weight) noexcept
    cdef _find_rates(self, const int[::1] tails, const int[::1] heads)
    cdef void _bound_rate(self, double weight, double length) noexcept


@cython.final
cdef class NetworkGuide(Guide):
    cdef Network network
    cdef IntList targets


@cython.final
cdef class NetworkSteps(Space):
    cdef Arcs arcs


cdef class NetworkRouter(Router):
    cdef readonly Network network
