cimport cython

from leastway._core.lists cimport IntList
from leastway._core.machine cimport INF
from leastway._core.router cimport Router
from leastway._core.search cimport Space
from leastway._core.sweep cimport Sweep

@cython.locals(costs="double[::1]", facts="long long[:, ::1]")
cpdef tuple route_pairs(Router router, const int[::1] starts, const int[::1] goals, IntList trails)

@cython.locals(space=Space)
cpdef fill_rows(Router router, const int[::1] sources, const int[::1] targets, bint backward, double[:, :] rows)

@cython.locals(space=Space, sweep=Sweep)
cpdef tuple sweep_field(Router router, const int[::1] sources, bint backward, double max_cost)

cdef int _search_for_all_goals(Router router, Space space, int source) except -1 nogil
