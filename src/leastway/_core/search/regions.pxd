cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.search.flood cimport Flood
from leastway._core.search.neighbors cimport Neighbors
from leastway._core.search.topology cimport Cache, Topology
from leastway._core.base.watch cimport Watch

cdef enum:
    DOOR = 65535
    MOST_REGIONS = 32766
    MOST_DOORWAYS = 256


cdef class Regions(Cache):
    cdef Topology topology
    cdef Neighbors forward, backward
    cdef unsigned short[::1] labels
    cdef IntList doors, doorways
    cdef int finished
    cdef bint painting
    # Not in a subclass: Cython never clears the references of one that adds only this.
    cdef object __weakref__

    @cython.locals(start_label=int, goal_label=int)
    cdef bint separates(self, int start, int goal, int known) noexcept nogil
    cdef bint has_label(self, int node) noexcept
    cdef bint takes_more(self) noexcept
    @cython.locals(label=cython.ushort)
    cdef int adopt(self, Flood flood) except -1
    cdef inline int _rank(self, int label) noexcept nogil
    cdef bint _has_door(self, int label) noexcept nogil
    @cython.locals(label=int)
    cdef bint _open(self, int node) except -1
    cdef int _label_round(self, Neighbors steps, int node, int label) except -2
    @cython.locals(kept=Py_ssize_t)
    cdef void _close(self, int node) noexcept


@cython.final
cdef class UndirectedRegions(Regions):
    @cython.locals(goal=int, flood=Flood, steps=Neighbors)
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
