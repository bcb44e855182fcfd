cimport cython

from leastway._core.base.codes cimport FOUND, LIMIT, PAUSED, UNREACHABLE
from leastway._core.base.lists cimport IntList
from leastway._core.search.request cimport Request, is_too_dear
from leastway._core.routing.workspace cimport Outcome, Workspace


cdef class Method:
    cdef Workspace workspace
    cdef readonly Method rest
    cdef int algorithm
    cdef readonly bint needs_index
    cdef bint checks_reachability, is_paused, is_chosen

    cdef bint fits(self, Request request, IntList goals) except -1 nogil
    cdef int run(self, Request request, IntList goals, Outcome outcome) except -1 nogil
    cdef int algorithm_for(self, Request request, IntList goals) except -1 nogil

    cdef int choose(self, Request request, IntList goals) except -1 nogil
    cdef int solve(self, Request request, IntList goals, Outcome outcome) except -1 nogil
    @cython.final
    @cython.locals(needs_check=bint)
    cdef inline int _attempt(self, Request request, IntList goals, Outcome outcome) except -1 nogil


@cython.final
cdef class Placeholder(Method):
    cdef object maker


cpdef Method chained(Workspace workspace, makers)
cpdef Method chained_for_defaults(Workspace workspace, makers)
