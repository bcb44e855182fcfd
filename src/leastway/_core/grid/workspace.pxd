cimport cython

from leastway._core.base.codes cimport EAST, MOVE_BITS, SOUTH, SOUTH_EAST, STAY
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.grid.flood cimport GridFlood
from leastway._core.grid.heuristic cimport GridHeuristic
from leastway._core.grid.jumps cimport Jumps
from leastway._core.grid.lattice cimport Lattice, steps_between
from leastway._core.grid.nearest cimport NearestFree
from leastway._core.grid.steps cimport GridSteps
from leastway._core.grid.stops cimport Stops
from leastway._core.grid.straighten cimport Straightener
from leastway._core.grid.terrain cimport Terrain
from leastway._core.routing.workspace cimport Outcome, Workspace
from leastway._core.search.best_first cimport Expander, StepExpander
from leastway._core.search.flood cimport Flood
from leastway._core.search.request cimport Request


@cython.final
cdef class GridWorkspace(Workspace):
    cdef readonly Terrain terrain
    cdef Lattice lattice
    cdef Straightener straightener
    cdef Jumps jumps
    cdef NearestFree nearest
    cdef IntList points, piece

    cdef int draw(self, Outcome outcome, bint straighten) except -1 nogil
    @cython.locals(least_ground=double)
    cdef int draw_jumps(self, Outcome outcome, bint straighten, bint is_cheapest) except -1 nogil
    @cython.locals(first=Py_ssize_t, end=Py_ssize_t, least_ground=double)
    cdef double _draw_pieces(self, Outcome outcome, bint straighten) except -1 nogil
    @cython.locals(kept=int, had_loops=bint)
    cdef bint _cut_loops(self, IntList trail) noexcept nogil
    cdef inline bint _goes_on_evenly(self, int node, double ground) noexcept nogil
    cdef int _draw_piece(self, Outcome outcome, double ground, bint straighten) except -1 nogil
    cdef bint may_straighten(self, Request request) noexcept nogil
    cdef bint rounding_hides_steps(self, double cost) noexcept nogil
    @cython.locals(cells=double)
    cdef double cells_between(self, int a, int b, int margin) noexcept nogil
    cdef int steps_between(self, int a, int b) noexcept nogil
    cdef int need_jumps(self) except -1 nogil
    cdef int _make_jumps(self) except -1 with gil
    cdef int price(self, Outcome outcome) except -1 nogil
