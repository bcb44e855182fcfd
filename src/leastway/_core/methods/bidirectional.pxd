cimport cython

from leastway._core.base.codes cimport AUTO, BIDIRECTIONAL, FOUND, LIMIT, RUNNING
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.routing.method cimport Method
from leastway._core.routing.workspace cimport Outcome, Workspace
from leastway._core.search.best_first cimport Expander, Search
from leastway._core.search.request cimport Request, is_plain


@cython.final
cdef class Bidirectional(Method):
    cdef Search forward, backward
    cdef Expander expander_back

    @cython.locals(status=int)
    cdef int _meet(self, Request request, Outcome outcome) except -1 nogil
    cdef int _begin(self, Search search, Request request, Outcome outcome) except -1 nogil
    cdef int _make_backward(self) except -1 with gil
