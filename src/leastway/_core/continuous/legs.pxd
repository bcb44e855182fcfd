cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport Watch
from leastway._core.grid.lattice cimport Lattice, steps_between
from leastway._core.grid.terrain cimport Terrain
from leastway._core.movement.sight cimport Sight
from leastway._core.movement.tighten cimport Tightener

cdef enum:
    LONGEST = 12


@cython.final
cdef class Legs:
    cdef Sight sight
    cdef Lattice lattice
    cdef Watch watch
    cdef Tightener tightener
    cdef IntList piece
    cdef double[::1] costs
    cdef int[::1] befores

    @cython.locals(points=IntList, first=int, end=int)
    cpdef waypoints(self, const int[::1] way)
    cdef bint _is_leg(self, int tail, int head) noexcept nogil
    @cython.locals(at=int, before=int, cell=(int, int, int))
    cdef int _choose_legs(self, const int[::1] way, int first, int end) except -1 nogil
