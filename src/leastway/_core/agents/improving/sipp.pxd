cimport cython

from leastway._core.agents.dice cimport Dice, roll
from leastway._core.agents.distances cimport Distances
from leastway._core.agents.improving.reservations cimport FOREVER, Reservations
from leastway._core.agents.roadmap cimport Roadmap
from leastway._core.base.watch cimport Watch
from leastway._core.queues.heap cimport Heap

cdef struct Label:
    double cost
    int node, tick, slot, parent


@cython.final
cdef class Sipp:
    cdef Roadmap roadmap
    cdef Distances distances
    cdef Reservations reservations
    cdef Watch watch
    cdef Heap queue
    cdef Label[::1] labels
    cdef Dice dice
    cdef int size, search, row, goal_free, horizon, arrival
    cdef double budget, cost
    cdef long long work

    @cython.locals(slot=int)
    cdef int find(self, int row, int start, int goal, double budget, int[:, ::1] paths, int into) except -1 nogil
    @cython.locals(tick=int, last=int, slot=int, cost=double, wait=double, ahead=double, is_free=bint)
    cdef inline int _expand(self, int label) except -1 nogil
    @cython.locals(least=double)
    cdef inline int _offer(self, int node, int tick, int slot, double cost, double ahead, int parent) except -1 nogil
    cdef void _write(self, int label, int[:, ::1] paths, int into) noexcept nogil
    cdef int _grow(self) except -1 with gil
