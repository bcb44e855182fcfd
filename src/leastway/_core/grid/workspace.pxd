cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, sqrt
from leastway._core.grid.heuristic cimport GridHeuristic
from leastway._core.grid.jumps cimport Jumps
from leastway._core.grid.lattice cimport Lattice
from leastway._core.grid.steps cimport GridSteps
from leastway._core.grid.stops cimport Stops
from leastway._core.grid.straighten cimport Straightener
from leastway._core.grid.terrain cimport Terrain
from leastway._core.routing.workspace cimport Outcome, Workspace
from leastway._core.search.best_first cimport Expander, StepExpander
from leastway._core.search.request cimport Request


@cython.final
cdef class GridWorkspace(Workspace):
    cdef readonly Terrain terrain
    cdef Lattice lattice
    cdef Straightener straightener
    cdef Jumps jumps

    cdef int draw(self, Outcome outcome, bint straighten) except -1 nogil
    cdef bint may_straighten(self, Request request) noexcept nogil
    cdef int need_jumps(self) except -1 nogil
    cdef int _make_jumps(self) except -1 with gil
    cdef int _price(self, Outcome outcome) except -1 nogil
