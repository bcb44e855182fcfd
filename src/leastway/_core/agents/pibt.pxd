cimport cython

from leastway._core.agents.dice cimport Dice, roll
from leastway._core.agents.distances cimport Distances
from leastway._core.agents.floats cimport farther, float_bits
from leastway._core.agents.roadmap cimport Roadmap
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF

cdef enum:
    UNDECIDED = -1
    DEAD_END = -1
    JUNCTION = -2
    FARTHEST_LOOK = 256  # nodes along a corridor

cdef struct Agent:
    int here, there, goal, row, crossing, wanted

cdef struct Spot:
    int now, next

cdef struct Option:
    unsigned long long rank
    int node, crossing

cdef struct Push:
    int agent, first, end, partner, is_forced, backs_off


@cython.final
cdef class Pibt:
    cdef Roadmap roadmap
    cdef Distances distances
    cdef Agent[::1] agents
    cdef Spot[::1] spots
    cdef Option[::1] options
    cdef Push[::1] pushes
    cdef int[::1] resting
    cdef int count
    cdef Dice dice

    cdef inline int occupant(self, int node) noexcept nogil:
        """-1 for none."""
        return self.spots[node].now - 1

    @cython.locals(agent=int, number=int)
    cpdef tick(self, int[::1] order, IntList nodes)
    @cython.locals(agent=int)
    cdef void begin(self) noexcept nogil
    cdef bint fix(self, int agent, int choice) noexcept nogil
    cdef int move(self, int agent) except -1 nogil
    @cython.locals(agent=int)
    cdef void end(self) noexcept nogil
    @cython.locals(depth=int, is_forced=bint)
    cdef inline int _move(self, int agent) except -1 nogil
    @cython.locals(count=int, distance=float, rank=cython.ulonglong, noise=cython.uint, is_lost=bint, first=int)
    cdef inline int _begin_push(self, int depth, int agent, bint is_forced) except -1 nogil
    @cython.locals(best=int)
    cdef inline int _best(self, int first, int end, bint backs_off) noexcept nogil
    @cython.locals(count=int)
    cdef inline int _hindrance(self, int agent, int node) except -1 nogil
    cdef inline bint _is_free(self, int agent, int node, int crossing) noexcept nogil
    cdef inline void _claim(self, int agent, int node, int crossing) noexcept nogil
    cdef inline void _pull(self, int partner, int node) noexcept nogil
    cdef inline int _partner(self, int agent, int wanted) except -2 nogil
    cdef int _must_swap(self, int pusher, int other, int behind, int ahead) except -1 nogil
    cdef bint _can_swap(self, int behind, int ahead) noexcept nogil
    @cython.locals(way=int)
    cdef inline int _way_on(self, int behind, int ahead) noexcept nogil
    cdef inline bint _rests(self, int agent) noexcept nogil
    cdef int _grow(self) except -1 with gil
