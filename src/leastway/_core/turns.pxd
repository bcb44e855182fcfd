cimport cython

from leastway._core.codes cimport ASTAR, DIJKSTRA, FOUND, STAY
from leastway._core.grid_guide cimport GridGuide
from leastway._core.grid_steps cimport GridSteps
from leastway._core.lattice cimport Lattice
from leastway._core.machine cimport INF, lowest_bit
from leastway._core.router cimport Router
from leastway._core.search cimport Guide, Search, Space
from leastway._core.terrain cimport Terrain

cdef double FAINTEST_TURN, NOISE
cdef long long MOST_STATES

cdef struct Place:
    double least
    int cell
    int is_goal

cdef struct Way:
    double length
    long long turns


@cython.final
cdef class States(Guide):
    cdef Lattice lattice
    cdef GridGuide guide
    cdef Guide own_guide
    cdef Search search
    cdef int[::1] place_of
    cdef Place[::1] places
    cdef Way[::1] ways
    cdef int[27] heading_of
    cdef int headings, no_heading, count
    cdef (int, int, int) goal
    cdef bint knows_goal
    cdef double turn_cost

    @cython.locals(place=int)
    cdef inline int first_of(self, int cell) except -1 nogil
    cpdef int cell_of(self, int state) noexcept nogil
    cdef inline double key(self, double length, long long turns) noexcept nogil
    @cython.locals(must_turn=int)
    cdef double rest(self, int state, double length, long long turns) except -1 nogil
    @cython.locals(steps=int, move=int)
    cdef bint _must_turn(self, int cell, int heading) noexcept nogil
    cdef int _grow(self) except -1 with gil


@cython.final
cdef class Turns(Space):
    cdef States states
    cdef GridSteps steps

    cdef inline int heading_after(self, unsigned int moves, int heading) noexcept nogil
    cdef inline bint is_turn(self, int heading, int onward) noexcept nogil


@cython.final
cdef class TurnRouter(Router):
    cdef readonly States states
    cdef Turns turns
    cdef GridSteps cells

    cpdef charge(self, double turn_cost)
