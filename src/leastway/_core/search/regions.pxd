cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.search.neighbors cimport Neighbors
from leastway._core.search.topology cimport Cache, Topology
from leastway._core.base.watch cimport Watch


cdef class Regions(Cache):
    cdef unsigned short[::1] labels
    cdef Py_ssize_t size
    cdef int finished
    cdef bint flooding
    # Not in a subclass: Cython never clears the references of one that adds only this.
    cdef object __weakref__

    @cython.locals(start_label=int, goal_label=int)
    cdef bint separates(self, int start, int goal, int known, bint two_way) noexcept nogil
    @cython.locals(label=int, complete=bint, queue=IntList)
    cdef int label_from(self, Neighbors steps, int start, Watch watch) except -1 with gil
    @cython.locals(at=Py_ssize_t)
    cdef bint _flood(self, Neighbors steps, int start, int label, IntList queue, Watch watch) except -1 nogil


@cython.final
cdef class UndirectedRegions(Regions):
    @cython.locals(known=int, goal=int)
    cpdef joins(self, make_steps, int start, list goals)


@cython.final
cdef class Census:
    cdef Neighbors steps
    cdef unsigned char[::1] unseen
    cdef IntList level, next_level
    cdef readonly Watch watch

    @cython.locals(sizes=IntList)
    cpdef sizes(self)
    @cython.locals(count=Py_ssize_t, at=Py_ssize_t)
    cdef Py_ssize_t _flood(self, int start) except -1
    cdef int _spread(self, int node) except -1
