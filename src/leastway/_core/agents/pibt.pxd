cimport cython

from leastway._core.agents.dice cimport Dice, roll
from leastway._core.agents.distances cimport Distances
from leastway._core.agents.floats cimport farther, float_bits
from leastway._core.agents.roadmap cimport Roadmap
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, lowest_bit, prefetch

cdef enum:
    UNDECIDED = -1
    DEAD_END = -1
    JUNCTION = -2
    MOST_NEIGHBORS = 27  # of a hub, that an agent takes notice of
    FARTHEST_LOOK = 256  # nodes along a corridor
    # Strict rules would repeat a circle of moves for ever. So once in so many times an agent takes
    # no notice of whom it hinders, does not back off, or gives up its priority.
    BLIND_ODDS = 16
    STUBBORN_ODDS = 50
    YIELD_ODDS = 6

cdef struct Agent:
    int here, there, goal, row, crossing, wanted, root, is_stuck, is_trapped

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
    cdef int[::1] set_aside
    cdef int count
    cdef bint is_crowd
    cdef Dice dice

    cdef inline int occupant(self, int node) noexcept nogil:
        """-1 for none."""
        return self.spots[node].now - 1

    @cython.locals(agent=int)
    cpdef tick(self, int[::1] order, IntList nodes)
    @cython.locals(distances="float[::1]")
    cpdef remaining(self)
    @cython.locals(agent=int)
    cdef void begin(self) noexcept nogil
    cdef bint fix(self, int agent, int choice) noexcept nogil
    cdef int move(self, int agent) except -1 nogil
    @cython.locals(agent=int)
    cdef void end(self) noexcept nogil
    @cython.locals(best=cython.uint, at=int, arc=int, company=int, crossing=int, needs_push=bint)
    cdef inline int _move_freely(self, int agent) except -1 nogil
    @cython.locals(depth=int, is_forced=bint, is_hemmed_in=bint, root=int)
    cdef inline int _move(self, int agent) except -1 nogil
    @cython.locals(
        first=int, count=int, company=int, partner=int, rank=cython.ulonglong, noise=cython.ulonglong,
        is_lost=bint,
    )
    cdef inline int _begin_push(self, int depth, int agent, bint is_forced) except -1 nogil
    @cython.locals(best=int, at=int)
    cdef inline int _best(self, int first, int end, bint backs_off) noexcept nogil
    @cython.locals(is_in_way=int, weight=int, at=int, option=int, heeds_all=bint)
    cdef inline void _rank_hindrance(self, int here, int pusher, int first, int end) noexcept nogil
    cdef inline bint _is_in_the_open(self, int node) noexcept nogil
    cdef inline bint _strands(self, int agent, int node) noexcept nogil
    cdef inline bint _is_free(self, int agent, int node, int crossing) noexcept nogil
    cdef inline void _claim(self, int agent, int node, int crossing) noexcept nogil
    cdef inline void _pull(self, int partner, int node) noexcept nogil
    cdef inline int _partner(self, int agent, int wanted) except -2 nogil
    cdef int _must_swap(self, int pusher, int other, int behind, int ahead) except -1 nogil
    cdef bint _can_swap(self, int behind, int ahead) noexcept nogil
    @cython.locals(way=int)
    cdef inline int _way_on(self, int behind, int ahead) noexcept nogil
    cdef void _reorder(self, int[::1] order) noexcept nogil
    @cython.locals(is_lost=bint, head=int, ahead=int)
    cdef inline bint _rests(self, int agent) noexcept nogil
    @cython.locals(is_ahead=bint)
    cdef inline int _queues_behind(self, int agent) noexcept nogil
    cdef inline void _foresee(self, int soon, int later, int last) noexcept nogil
    cdef int _grow(self) except -1 with gil
