cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.graph.network cimport Arcs, Network
from leastway._core.routing.workspace cimport Outcome, Workspace
from leastway._core.search.heuristic cimport Heuristic
from leastway._core.search.neighbors cimport Neighbors
from leastway._core.search.request cimport Request

cdef enum:
    MOST_GOALS = 16


@cython.final
cdef class GraphHeuristic(Heuristic):
    cdef Network network
    cdef IntList targets


@cython.final
cdef class GraphSteps(Neighbors):
    cdef Arcs arcs


@cython.final
cdef class GraphWorkspace(Workspace):
    cdef Arcs arcs
