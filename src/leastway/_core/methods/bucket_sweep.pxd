cimport cython

from leastway._core.base.codes cimport AUTO, FOUND, UNREACHABLE
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.grid.workspace cimport GridWorkspace
from leastway._core.routing.method cimport Method
from leastway._core.routing.workspace cimport Outcome
from leastway._core.search.request cimport Request, has_budget, is_plain


@cython.final
cdef class BucketSweep(Method):
    cdef GridWorkspace grid
