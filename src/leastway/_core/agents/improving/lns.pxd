cimport cython

from leastway._core.agents.dice cimport Dice, roll
from leastway._core.agents.distances cimport Distances
from leastway._core.agents.improving.reservations cimport FOREVER, Reservations
from leastway._core.agents.improving.sipp cimport Sipp
from leastway._core.agents.roadmap cimport Roadmap
from leastway._core.base.machine cimport Lock, acquire, free_lock, new_lock, release
from leastway._core.base.watch cimport Watch

cdef enum:
    BLOCKERS, PASSERS, ANYONE
    KINDS = 3
    SIZES = 4
    ARMS = 12
    LARGEST = 16

cdef double ROUNDING


@cython.final
cdef class Paths:
    cdef int[:, ::1] nodes
    cdef int[::1] arrivals
    cdef long long[::1] versions
    cdef double[::1] costs
    cdef long long version
    cdef Lock lock

    cdef inline int node_at(self, int agent, int tick) noexcept nogil
    cdef void take(self, int agent, Paths other, int row) noexcept nogil


@cython.final
cdef class Improver:
    cdef Roadmap roadmap
    cdef Distances distances
    cdef Reservations reservations
    cdef Sipp sipp
    cdef Watch watch
    cdef Paths shared, own, drafts
    cdef double[::1] least
    cdef int[LARGEST] group
    cdef int size, agents, wanted
    cdef double[ARMS] gains, works
    cdef double total, bound
    cdef Dice dice

    cpdef run(self, long long rounds)
    @cython.locals(gain=double)
    cdef int _round(self) except -1 nogil
    @cython.locals(total=double, arm=int)
    cdef int _choose_arm(self) noexcept nogil
    cdef inline double _merit(self, int arm) noexcept nogil
    cdef int _delayed_agent(self) noexcept nogil
    @cython.locals(tick=int, node=int, onward=int, cost=double, choices=int)
    cdef int _add_blockers(self, int agent) except -1 nogil
    @cython.locals(tick=int, node=int)
    cdef int _add_passers(self, int agent) except -1 nogil
    cdef void _add(self, int agent) noexcept nogil
    @cython.locals(slack=double, done=int, before=double, at=int, first=int)
    cdef double _replan(self) except? -1 nogil
    cdef int _restore(self, int booked) except -1 nogil
    @cython.locals(booked=int, gain=double, at=int)
    cdef int _publish(self) except -1 nogil
    @cython.locals(agent=int)
    cdef int _catch_up(self) except -1 nogil
    cdef inline int _book(self, int agent) except -1 nogil
    cdef inline int _cancel(self, int agent) except -1 nogil
