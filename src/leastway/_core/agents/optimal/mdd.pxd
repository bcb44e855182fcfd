cimport cython

from leastway._core.agents.distances cimport Distances
from leastway._core.agents.optimal.marks cimport ANYWHERE, Marks
from leastway._core.agents.roadmap cimport Roadmap
from leastway._core.base.codes cimport FOUND, LIMIT, UNREACHABLE
from leastway._core.base.lists cimport IntList
from leastway._core.base.watch cimport Watch

cdef enum:
    MOST_STATES = 0x800000

cdef struct State:
    int node, parent, conflicts, meetings, is_live


@cython.final
cdef class Diagram:
    cdef Roadmap roadmap
    cdef Distances distances
    cdef Watch watch
    cdef Marks bans, others
    cdef State[::1] states
    cdef int[::1] places
    cdef IntList layers
    cdef int size, agent, goal, arrival, final, fewest

    @cython.locals(bound=int, slack=int)
    cdef int build(self, int agent, int start, int goal, int earliest, int likely, int latest) except -1 nogil
    @cython.locals(tick=int, state=int)
    cdef int write(self, IntList nodes, IntList forced) except -1 nogil
    cdef bint holds(self, int node, int tick) noexcept nogil
    @cython.locals(tick=int, first=int, end=int, state=int)
    cdef int _sweep(self, int start, int earliest, int bound) except -1 nogil
    @cython.locals(conflicts=int)
    cdef inline int _enter(self, int parent, int head, int crossing, int tick, int bound, bint may_end) except -1 nogil
    @cython.locals(tick=int, state=int)
    cdef void _prune(self) noexcept nogil
    cdef inline bint _leads_on(self, int tail, int head, int tick) noexcept nogil
    cdef int _grow(self) except -1 with gil
