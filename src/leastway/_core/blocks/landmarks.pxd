cimport cython

from leastway._core.base.codes cimport NO_LIMIT
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.blocks.estimates cimport FARTHEST, MOST_GOALS, Estimates
from leastway._core.blocks.sweep cimport BlockSweep


@cython.locals(nodes="int[:, ::1]", face=Py_ssize_t, axis=int, side=int, cell=int, block=int)
cpdef face_nodes(BlockSweep sweep)

@cython.locals(costs="double[:, ::1]", face=Py_ssize_t, cell=Py_ssize_t)
cpdef costs_on_faces(BlockSweep sweep, const int[:, ::1] nodes, int landmark, bint backward)

cdef int place_goals(BlockSweep sweep, Estimates estimates, IntList goals) except -1 nogil
@cython.locals(backward=bint, side=int, cell=int, node=int, column=Py_ssize_t, cost=double, face=Py_ssize_t)
cdef int _place_goal(BlockSweep sweep, Estimates estimates, int goal, Py_ssize_t number) except -1 nogil
@cython.locals(least=int, cell=Py_ssize_t, first=Py_ssize_t, potential=int)
cdef int _least_sum(Estimates estimates, Py_ssize_t face, Py_ssize_t column, const int *costs, int flip) noexcept nogil
