cimport cython

from leastway._core.frontier cimport Frontier
from leastway._core.lists cimport IntList
from leastway._core.machine cimport INF, prefetch
from leastway._core.search cimport Space
from leastway._core.watch cimport Watch

cdef enum:
    LOOK_AHEAD = 6


@cython.final
cdef class Sweep:
    cdef double[::1] costs
    cdef int[::1] parents
    cdef Frontier frontier
    cdef Watch watch
    cdef Py_ssize_t lowest, highest
    cdef long long expanded
    cdef bint was_cut_off

    cdef void begin(self, double cheapest_step, double typical_step) noexcept nogil
    cdef int add_source(self, int node) except -1 nogil
    @cython.locals(better=Py_ssize_t, waiting=Py_ssize_t)
    cdef int run(self, Space space, IntList goals, double max_cost) except -1 nogil
    cdef int trace_back(self, int node, IntList trail) except -1 nogil
    cpdef tuple arrays(self)
    cdef inline int _reach(self, int node, double cost, int parent) except -1 nogil
    cdef inline void _foresee(self, Space space, int node) noexcept nogil


@cython.locals(node=Py_ssize_t)
cpdef spread_owners(const int[::1] parents, int[::1] owners)
