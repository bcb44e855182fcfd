cimport cython

from leastway._core.base.codes cimport STAY
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, lowest_bit
from leastway._core.grid.heuristic cimport GridHeuristic
from leastway._core.grid.lattice cimport Lattice
from leastway._core.grid.steps cimport GridSteps
from leastway._core.grid.workspace cimport GridWorkspace
from leastway._core.search.best_first cimport Expander, Search
from leastway._core.search.heuristic cimport Heuristic
from leastway._core.search.request cimport Request

cdef double SMALLEST_TURN, ROUNDING
cdef long long MOST_STATES, QUICK_COPY, MOST_SET_ASIDE

cdef struct MetCell:
    double least_key  # the least at which any of its states was expanded
    int cell
    int is_goal

cdef struct BestPath:
    double length
    long long turns


@cython.final
cdef class States(Heuristic):
    cdef Lattice lattice
    cdef GridHeuristic geometry
    cdef Heuristic callers
    cdef int[::1] numbers
    cdef MetCell[::1] cells
    cdef BestPath[::1] paths
    cdef int[27] heading_of
    cdef int headings, no_heading, count
    cdef (int, int, int) goal
    cdef bint asks_caller, foresees_turns, is_sliced
    cdef double turn_cost

    cdef int begin(self, Request request, IntList goals, bint has_links) except -1 nogil
    cdef int start_at(self, int cell) except -1 nogil
    cdef bint is_goal(self, int state) noexcept nogil
    @cython.locals(number=int)
    cdef inline int first_state(self, int cell) except -1 nogil
    cpdef int cell_of(self, int state) noexcept nogil
    cdef inline double key(self, double length, long long turns) noexcept nogil
    @cython.locals(must_turn=int)
    cdef double estimate_after(self, int state, double length, long long turns) except -1 nogil
    @cython.locals(steps=int, move=int)
    cdef bint _must_turn(self, int cell, int heading) noexcept nogil
    @cython.locals(cells=cython.longlong)
    cdef int _grow(self) except -1 with gil


@cython.final
cdef class TurnExpander(Expander):
    cdef States states
    cdef GridSteps steps

    cdef inline int heading_after(self, unsigned int moves, int heading) noexcept nogil
    cdef inline bint is_turn(self, int heading, int onward) noexcept nogil
    @cython.locals(turns=cython.longlong)
    cdef double price(self, IntList trail, double turn_cost) except -1 nogil
