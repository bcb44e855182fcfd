cimport cython

from leastway._core.base.codes cimport NO_LIMIT
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, floor
from leastway._core.base.watch cimport Watch
from leastway._core.grid.steps cimport GridSteps
from leastway._core.grid.terrain cimport Terrain
from leastway._core.search.heuristic cimport Heuristic
from leastway._core.search.neighbors cimport Neighbors
from leastway._core.search.sweep cimport Sweep

cdef enum:
    MOST_GOALS = 8

cdef long long FAR


@cython.final
cdef class WholeSteps(Neighbors):
    cdef Neighbors steps
    cdef double per_unit


@cython.final
cdef class LandmarkSweep:
    cdef Terrain terrain
    cdef Sweep sweep

    @cython.locals(steps=Neighbors, no_goals=IntList, cheapest=double, typical=double)
    cpdef costs_from(self, int node, bint backward, double unit)


cdef class LandmarkHeuristic(Heuristic):
    cdef const int[:, ::1] potentials
    cdef long long[:, ::1] at_goals
    cdef Py_ssize_t goal_count
    cdef double unit
    cdef Heuristic geometry

    @cython.locals(most=cython.longlong, least=cython.longlong, column=Py_ssize_t)
    cdef double estimate(self, int node) except -1 nogil
