cimport cython

from leastway._core.agents.optimal.marks cimport ANYWHERE
from leastway._core.agents.optimal.tree cimport ARRIVES_AFTER, ARRIVES_BY, Tree
from leastway._core.agents.roadmap cimport Roadmap
from leastway._core.base.codes cimport FOUND
from leastway._core.base.lists cimport IntList
from leastway._core.queues.heap cimport Heap

cdef enum:  # kinds of conflict
    PASSING, MEETING, AT_GOAL

cdef struct Conflict:
    int a, b, tick, kind

cdef struct Corner:
    int x, y, tick


@cython.final
cdef class Splitter:
    cdef Tree tree
    cdef Roadmap roadmap
    cdef Heap queue
    cdef int[::1] ticks
    cdef IntList reached
    cdef int stride, flip_x, flip_y, middle
    cdef int[2] pair, mouths, lasts, soonest, otherwise, until
    cdef Corner[2] entries, exits

    @cython.locals(delays=int)
    cdef int rank(self, Conflict conflict) noexcept nogil
    @cython.locals(before=int)
    cdef int delays(self, Conflict conflict) noexcept nogil
    cdef int split(self, int branch, Conflict conflict) except -1 nogil
    @cython.locals(is_narrow=bint)
    cdef bint _is_in_corridor(self, Conflict conflict) noexcept nogil
    @cython.locals(length=int, side=int, ahead=int, behind=int, arc=int)
    cdef int _split_corridor(self, int branch, Conflict conflict) except -1 nogil
    cdef inline bint _is_inside(self, int node) noexcept nogil
    @cython.locals(tick=int, found=int)
    cdef int _soonest(self, int agent, int exit, int closed, int limit) except -1 nogil
    cdef bint _visits(self, int agent, int node, int until) noexcept nogil
    @cython.locals(delays=int)
    cdef int _find_rectangle(self, Conflict conflict) noexcept nogil
    @cython.locals(first=int, is_drawn=bint, is_broken=bint, x=int, y=int)
    cdef int _split_rectangle(self, int branch) except -1 nogil
    cdef Corner _corner(self, int agent, int tick) noexcept nogil
    cdef Corner _last_forced(self, int agent, int tick, int way) noexcept nogil
