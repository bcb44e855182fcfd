cimport cython

from leastway._core.base.codes cimport FEW_GOALS
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, sqrt
from leastway._core.graph.ends cimport Ends
from leastway._core.graph.network cimport Arcs, Network
from leastway._core.routing.workspace cimport Outcome, Workspace
from leastway._core.search.heuristic cimport Heuristic, PointSet
from leastway._core.search.neighbors cimport Neighbors
from leastway._core.search.request cimport Request


@cython.final
cdef class GraphHeuristic(Heuristic):
    cdef Network network
    cdef Ends ends
    cdef IntList goals, targets
    cdef readonly PointSet goal_tree
    cdef bint has_goal_tree

    cdef int _plant_goals(self) except -1 nogil
    cdef int _make_goal_tree(self) except -1 with gil
    @cython.locals(x=double, y=double, z=double)
    cdef inline (double, double, double) _point(self, int node) noexcept nogil


@cython.final
cdef class GraphSteps(Neighbors):
    cdef Network network
    cdef Arcs arcs
    cdef Ends ends
    cdef Py_ssize_t side

    @cython.locals(link=int)
    cdef Py_ssize_t _with_links(self, int node, Py_ssize_t count) except -1 nogil
    cdef Py_ssize_t _without_walls(self, Py_ssize_t count) noexcept nogil


@cython.final
cdef class GraphWorkspace(Workspace):
    cdef Arcs arcs
    cdef readonly Ends ends
