cimport cython

from leastway._core.agents.optimal.marks cimport FOREVER
from leastway._core.agents.optimal.splits cimport AT_GOAL, MEETING, PASSING, Conflict, Splitter
from leastway._core.agents.optimal.tree cimport Tree
from leastway._core.base.codes cimport FOUND, LIMIT, RUNNING, UNREACHABLE
from leastway._core.base.lists cimport IntList
from leastway._core.base.watch cimport Watch
from leastway._core.queues.heap cimport Heap


@cython.final
cdef class ConflictSearch:
    cdef Tree tree
    cdef Splitter splitter
    cdef Watch watch
    cdef Heap queue
    cdef IntList cardinal
    cdef int[::1] partners
    cdef Conflict chosen
    cdef int best_rank
    cdef int[2] children
    cdef Py_ssize_t memory
    cdef readonly int bound, best, solution

    @cython.locals(status=int)
    cpdef run(self, int best, long long expansions)
    @cython.locals(agent=int, branch=int)
    cdef int _plant(self) except -1 nogil
    @cython.locals(first=int, end=int, start=int)
    cdef int _expand(self, int branch) except -1 nogil
    cdef int _push(self, int branch) except -1 nogil
    cdef int _survey(self) except -1 nogil
    @cython.locals(conflict=Conflict)
    cdef inline int _consider(self, int a, int b, int tick, int kind) except -1 nogil
    @cython.locals(cover=int, kept=Py_ssize_t, a=int, b=int)
    cdef int _least_cover(self) noexcept nogil
