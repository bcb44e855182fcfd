cimport cython

from leastway._core.agents.roadmap cimport Roadmap
from leastway._core.base.watch cimport Watch


@cython.locals(visits="int[:, ::1]", ticks=int)
cpdef calmed(Roadmap roadmap, int[:, ::1] schedule, Watch watch)
@cython.locals(count=Py_ssize_t, tick=int, agent=int)
cdef Py_ssize_t _cut_loops(int[:, ::1] schedule, int[:, ::1] visits) noexcept nogil
@cython.locals(kept=int, moves=bint)
cdef int _drop_idle_ticks(int[:, ::1] schedule) noexcept nogil
@cython.locals(lasts="int[::1]", totals="double[::1]", tick=int, price=double)
cpdef tuple arrivals_and_costs(Roadmap roadmap, const int[:, ::1] schedule)
