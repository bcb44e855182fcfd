cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.queues.heap cimport Heap
from leastway._core.roads.loopless cimport LooplessPaths
from leastway._core.roads.trips cimport Tree, Trip, Walk

cdef double ROUNDING, FIRST_SLACK, LAST_SLACK, LONG_PLATEAU, SURCHARGE, TOLL
cdef long long MOST_ROUNDS, MOST_WORK, VIA_WORK_PER_NODE

cdef struct Tally:  # a chosen route's cost, and the worth and number of the arcs that a walk shares
    double cost
    double shared
    int count


@cython.final
cdef class Chosen:
    cdef Trip trip
    cdef double max_overlap
    cdef int[::1] last_use
    cdef IntList earlier, users, roads
    cdef Tally[::1] tallies
    cdef int count

    @cython.locals(route=int, at=Py_ssize_t, most=double)
    cdef bint admits(self, Walk walk) noexcept nogil
    @cython.locals(at=Py_ssize_t)
    cdef int add(self, Walk walk) except -1 nogil
    cdef int _add_use(self, int road, int route) except -1 nogil
    cdef int _grow(self) except -1 with gil


@cython.final
cdef class Detours:
    cdef LooplessPaths paths
    cdef Trip trip
    cdef Tree to_goal, from_start
    cdef readonly Walk walk
    cdef Chosen chosen
    cdef Heap vias
    cdef IntList via_tails, via_arcs
    cdef float[::1] surcharges
    cdef double least, limit, slack, radius
    cdef readonly int stage

    cpdef bint advance(self) except -1
    cdef int _choose(self) except -1 nogil
    @cython.locals(allowed="long long", began="long long")
    cdef int _by_via(self) except -1 nogil
    @cython.locals(at=Py_ssize_t, listed=double, needed=double)
    cdef int _list_vias(self) except -1 nogil
    cdef inline double _via_cost(self, int tail, int arc) noexcept nogil
    cdef double _plateau(self, int tail, int arc) noexcept nogil
    @cython.locals(use=Py_ssize_t)
    cdef void _surcharge_chosen(self) noexcept nogil
    @cython.locals(_="long long", at=Py_ssize_t)
    cdef int _by_penalties(self) except -1 nogil
    @cython.locals(most_work="long long")
    cdef int _in_order(self) except -1 nogil
