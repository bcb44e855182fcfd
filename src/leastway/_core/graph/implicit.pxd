cimport cython

from leastway._core.base.codes cimport STAY
from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport Callbacks
from leastway._core.routing.workspace cimport Outcome, Workspace
from leastway._core.search.best_first cimport Expander, Search
from leastway._core.search.heuristic cimport Heuristic
from leastway._core.search.request cimport Request
from leastway._core.search.topology cimport Caches, Topology


@cython.final
cdef class CallbackExpander(Expander):
    cdef object successors
    cdef dict price_from_parent

    @cython.locals(head=int, price=double)
    cdef int _expand(self, Search search, int node) except -1


@cython.final
cdef class ImplicitWorkspace(Workspace):
    cdef CallbackExpander successors
