cimport cython

from leastway._core.base.codes cimport AUTO, FOUND, NO_LIMIT, RUNNING, UNREACHABLE
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.hierarchy.query cimport HierarchyQuery
from leastway._core.routing.method cimport Method
from leastway._core.routing.workspace cimport Outcome, Workspace
from leastway._core.search.request cimport Request, has_budget, is_plain


cdef class HierarchySearch(Method):
    cdef readonly HierarchyQuery query

    cdef int consult(self, int start, IntList goals, bint unpacks, Outcome outcome) except -1 nogil
