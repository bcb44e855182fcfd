cimport cython

from leastway._core.lists cimport IntList
from leastway._core.machine cimport floor
from leastway._core.search cimport Guide, Space

cdef enum:
    MOST_GOALS = 8

cdef long long FAR


@cython.final
cdef class WholeSteps(Space):
    cdef Space steps
    cdef double per_unit


cdef class LandmarkGuide(Guide):
    cdef const int[:, ::1] potentials
    cdef long long[:, ::1] at_goals
    cdef Py_ssize_t goal_count
    cdef double unit
    cdef bint is_on
    cdef Guide compass

    @cython.locals(most=cython.longlong, least=cython.longlong, column=Py_ssize_t)
    cdef double estimate(self, int node) except -1 nogil
