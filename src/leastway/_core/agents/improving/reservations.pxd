cimport cython

from leastway._core.agents.roadmap cimport Roadmap

cdef enum:
    FOREVER = 0x40000000

cdef struct Stay:
    int begin, end, agent, onward, search, label

cdef struct Span:
    int first, count, room


@cython.final
cdef class Reservations:
    cdef Roadmap roadmap
    cdef Span[::1] spans
    cdef Stay[::1] stays
    cdef Py_ssize_t used

    # The bodies stand here so that the hot loops of other modules can inline them.

    cdef inline int slot_at(self, int resource, int tick) except -1 nogil:
        """That of the first stay that has not ended before the tick."""
        cdef int slot, count, half
        if not self.spans[resource].count:
            self._widen(resource)
        slot, count = self.spans[resource].first, self.spans[resource].count
        while count > 1:
            half = count >> 1
            slot += half if self.stays[slot + half - 1].end < tick else 0
            count -= half
        return slot

    cdef inline int holder(self, int resource, int tick) except -2 nogil:
        """-1 for none."""
        cdef int slot = self.slot_at(resource, tick)
        return self.stays[slot].agent if self.stays[slot].begin <= tick else -1

    cdef inline int free_from(self, int resource, int slot) noexcept nogil:
        """The first tick of the gap before that stay."""
        return self.stays[slot - 1].end + 1 if slot > self.spans[resource].first else 0

    cdef inline bint swaps(self, int tail, int head, int slot, int tick) noexcept nogil:
        """Whether a step that arrives at the tick, in the gap before that stay, meets another."""
        return (
            slot > self.spans[head].first
            and self.stays[slot - 1].end == tick - 1
            and self.stays[slot - 1].onward == tail
        )

    @cython.locals(begin=int, tick=int, onward=int)
    cdef int book(self, int agent, const int[:, ::1] paths, int row, int arrival) except -1 nogil
    @cython.locals(tick=int)
    cdef int cancel(self, const int[:, ::1] paths, int row, int arrival) except -1 nogil
    @cython.locals(tick=int)
    cdef int admits(self, const int[:, ::1] paths, int row, int arrival) except -1 nogil
    cdef int _insert(self, int resource, int begin, int end, int agent, int onward) except -1 nogil
    cdef int _delete(self, int resource, int begin) except -1 nogil
    @cython.locals(first=int)
    cdef int _widen(self, int resource) except -1 nogil
    cdef int _grow(self) except -1 with gil
