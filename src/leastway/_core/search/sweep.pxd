cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, bits_of, highest_bit, lowest_bit
from leastway._core.search.neighbors cimport Arrival, Neighbors, SweepState
from leastway._core.base.watch cimport Watch

cdef enum:
    CHUNK = 128
    LEVELS = 11
    FEW = 32
    STRETCH = 262144


cdef class Sweeper:
    cdef int algorithm
    cdef long long expanded

    cdef bint settle(self, int source, IntList goals, bint backward, double max_cost, long long most_expanded) except -1 nogil
    cdef double cost_of(self, int node) noexcept nogil
    cdef int trace_back(self, int node, IntList trail) except -1 nogil


@cython.final
cdef class RadixHeap:
    cdef Arrival[::1] pool
    cdef Py_ssize_t[::1] below
    cdef Py_ssize_t[704] top
    cdef unsigned long long[11] filled
    cdef unsigned long long current
    cdef double scale, bias
    cdef Py_ssize_t chunks, spare, level

    cdef void reset(self, double width, double least) noexcept nogil
    @cython.locals(one=cython.ulonglong, level=cython.uint)
    cdef inline int push(self, double cost, int node, int parent) except -1 nogil
    @cython.locals(end=Py_ssize_t)
    cdef inline Py_ssize_t take_chunk(self, Py_ssize_t few) except -1 nogil
    cdef inline Py_ssize_t take_bucket(self, Py_ssize_t few) noexcept nogil
    cdef inline Py_ssize_t _take(self) noexcept nogil
    @cython.locals(least=double)
    cdef int _spread(self, Py_ssize_t level) except -1 nogil
    cdef Py_ssize_t _new_chunk(self, Py_ssize_t old_top) except -1 nogil
    cdef inline Py_ssize_t _release(self, Py_ssize_t end) noexcept nogil
    cdef int _grow(self) except -1 with gil


@cython.final
cdef class Sweep(SweepState):
    cdef RadixHeap heap
    cdef Watch watch
    cdef Py_ssize_t lowest, highest, few
    cdef long long expanded, next_poll
    cdef bint was_cut_off

    cdef int begin(self, double cheapest_step, double typical_step, double least) except -1 nogil
    cdef int add_source(self, int node, double cost, double max_cost) except -1 nogil
    @cython.locals(waiting=Py_ssize_t, end=Py_ssize_t)
    cdef bint run(self, Neighbors steps, IntList goals, double max_cost, long long most_expanded) except -1 nogil
    cdef int trace_back(self, int node, IntList trail) except -1 nogil
    cpdef tuple arrays(self)
    @cython.locals(count=Py_ssize_t, is_current=Py_ssize_t)
    cdef inline void _add_to_batch(self, Py_ssize_t end) noexcept nogil
    cdef inline bint _is_passed(self, int goal) noexcept nogil
    cdef int _push_improved(self, Py_ssize_t count, double max_cost) except -1 nogil


@cython.locals(node=Py_ssize_t)
cpdef spread_owners(const int[::1] parents, int[::1] owners)
