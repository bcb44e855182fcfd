cimport cython

from leastway._core.agents.roadmap cimport Roadmap
from leastway._core.base.lists cimport IntList

cdef enum:
    FOREVER = 0x40000000
    ANYWHERE = -1

cdef struct Mark:
    int resource, first, last, source, agent, next


@cython.final
cdef class Marks:
    cdef Roadmap roadmap
    cdef int[::1] newest
    cdef Mark[::1] marks
    cdef int size

    # The bodies stand here so that the hot loops of other modules can inline them.

    cdef inline bint bans(self, int tail, int head, int tick) noexcept nogil:
        """Whether a step or wait that ends at the tick is marked."""
        cdef int at = self.newest[head]
        while at:
            if self.marks[at].first <= tick <= self.marks[at].last:
                if self.marks[at].source == ANYWHERE or self.marks[at].source == tail:
                    return True
            at = self.marks[at].next
        return False

    cdef inline int holders(self, int agent, int resource, int tick, int source) noexcept nogil:
        """How many others hold it at the tick, having come from `source`."""
        cdef int at = self.newest[resource], count = 0
        while at:
            count += (
                self.marks[at].first <= tick <= self.marks[at].last
                and self.marks[at].agent != agent
                and (source == ANYWHERE or self.marks[at].source == source)
            )
            at = self.marks[at].next
        return count

    cdef void clear(self) noexcept nogil
    cdef int add(self, int resource, int first, int last, int source, int agent) except -1 nogil
    @cython.locals(tick=int)
    cdef int add_path(self, int agent, IntList nodes, int first, int arrival) except -1 nogil
    @cython.locals(count=int)
    cdef int passings(self, int agent, int tail, int head, int crossing, int tick) noexcept nogil
    @cython.locals(count=int, tick=int)
    cdef int conflicts(self, int agent, IntList nodes, int first, int arrival) noexcept nogil
    cdef int _grow(self) except -1 with gil
