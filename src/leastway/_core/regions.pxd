cimport cython

from leastway._core.lists cimport IntList
from leastway._core.search cimport Space
from leastway._core.watch cimport Watch


@cython.final
cdef class Regions:
    cdef unsigned short[::1] labels
    cdef Py_ssize_t size
    cdef int finished
    cdef bint flooding

    cdef void forget(self) noexcept nogil
    @cython.locals(start_label=int, goal_label=int)
    cdef bint separates(self, int start, int goal, int known, bint two_way) noexcept nogil
    @cython.locals(label=int, complete=bint, queue=IntList)
    cdef int label_from(self, Space space, int start, Watch watch) except -1 with gil
    @cython.locals(at=Py_ssize_t)
    cdef bint _flood(self, Space space, int start, int label, IntList queue, Watch watch) except -1 nogil


@cython.final
cdef class Census:
    cdef Space steps, back
    cdef unsigned char[::1] unseen
    cdef IntList shore, next_shore
    cdef readonly Watch watch

    @cython.locals(sizes=IntList)
    cpdef sizes(self)
    @cython.locals(count=Py_ssize_t, at=Py_ssize_t)
    cpdef Py_ssize_t flood(self, int start) except -1
    cdef int _spread(self, Space space, int node) except -1
