cimport cython

from leastway._core.base.codes cimport AUTO, DIJKSTRA
from leastway._core.base.lists cimport IntList
from leastway._core.routing.method cimport Method
from leastway._core.routing.workspace cimport Outcome, Workspace
from leastway._core.search.best_first cimport Expander
from leastway._core.search.heuristic cimport Heuristic
from leastway._core.search.request cimport Request


cdef class BestFirst(Method):
    cdef Heuristic heuristic

    cdef int begin(self, Request request, IntList goals, Outcome outcome, double bucket_width) except -1 nogil
    cdef int search(self, Expander expander, Request request, Outcome outcome) except -1 nogil
