cimport cython

from leastway._core.codes cimport ASTAR, AUTO, BLOCKED, JPS, SWEEP
from leastway._core.grid_guide cimport GridGuide
from leastway._core.grid_steps cimport GridSteps
from leastway._core.jumps cimport Jumps
from leastway._core.lattice cimport Lattice
from leastway._core.machine cimport INF, sqrt
from leastway._core.pen cimport Pen
from leastway._core.router cimport Router
from leastway._core.terrain cimport Terrain


cdef class GridRouter(Router):
    cdef readonly Terrain terrain
    cdef GridSteps forward, backward
    cdef Jumps jumps
    cdef Lattice lattice
    cdef Pen pen
    cdef bint has_landmarks
    cdef public object turn_router, tightener  # made on first use, by the layer above

    cdef bint _aim_at_nearest_free(self, int goal) except -1 nogil
    cdef bint _is_plain_query(self) noexcept nogil
    cdef bint _may_straighten(self) noexcept nogil
    cdef int _make_jumps(self) except -1 with gil
