cimport cython

from leastway._core.queues.heap cimport Heap
from leastway._core.base.machine cimport INF, lowest_bit

cdef enum:
    RING = 4096
    LONGEST_SHIFT = 24

cdef double LAST_BUCKET

cdef struct Entry:
    double key
    int node
    int next


@cython.final
cdef class Frontier:
    cdef Entry[::1] near, pool
    cdef int[::1] first
    cdef unsigned long long[64] filled
    cdef unsigned long long filled_words
    cdef Heap heap
    cdef double buckets_per_unit
    cdef readonly double key
    cdef long long current
    cdef Py_ssize_t near_size, pool_size, spare

    cdef void reset(self, double width) noexcept nogil
    @cython.locals(one=cython.ulonglong)
    cdef int push(self, double key, int node) except -1 nogil
    cdef int pop(self) except -2 nogil
    cdef inline int _place(self, double key, int node) except -1 nogil
    @cython.locals(following=cython.longlong)
    cdef inline int _advance(self) except -1 nogil
    cdef inline long long _next_filled(self) noexcept nogil
    @cython.locals(one=cython.ulonglong, emptied=cython.ulonglong)
    cdef inline Py_ssize_t _take_bucket(self, Py_ssize_t bucket) noexcept nogil
    cdef inline Py_ssize_t _reversed(self, Py_ssize_t entry) noexcept nogil
    cdef int _grow_pool(self) except -1 with gil
    cdef int _grow_near(self) except -1 with gil
