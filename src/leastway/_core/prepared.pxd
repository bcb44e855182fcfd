cimport cython

from leastway._core.codes cimport (
    ASTAR, EAST, FOUND, HIERARCHY, JPS, LANDMARKS, LIMIT, NEVER, NO_LIMIT, RUNNING, SOUTH,
    SOUTH_EAST, SUBGOALS, UNREACHABLE,
)
from leastway._core.grid_router cimport GridRouter
from leastway._core.hierarchy cimport HierarchyQuery
from leastway._core.landmarks cimport MOST_GOALS, LandmarkGuide, WholeSteps
from leastway._core.lists cimport IntList
from leastway._core.machine cimport INF
from leastway._core.network cimport NetworkRouter
from leastway._core.router cimport Router
from leastway._core.search cimport Space
from leastway._core.terrain cimport Terrain

cdef bint suits_hierarchy(Router router, HierarchyQuery query) except -1 nogil
cdef int consult(Router router, HierarchyQuery query, int start, bint unpacks) except -1 nogil
cpdef step_prices(Terrain terrain)


cdef class HierarchyRouter(NetworkRouter):
    cdef readonly HierarchyQuery query


cdef class SubgoalRouter(GridRouter):
    cdef readonly HierarchyQuery query
    cdef int short_trip, few_jumps

    cdef bint _is_short_trip(self, int start) noexcept nogil


cdef class LandmarkRouter(GridRouter):
    cdef LandmarkGuide landmarks


cdef class Surveyor(GridRouter):
    @cython.locals(space=Space)
    cpdef whole_costs(self, int node, bint backward, double unit)
