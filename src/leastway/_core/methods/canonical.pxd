cimport cython

from leastway._core.base.codes cimport ASTAR, AUTO
from leastway._core.base.lists cimport IntList
from leastway._core.grid.workspace cimport GridWorkspace
from leastway._core.methods.best_first cimport BestFirst
from leastway._core.routing.workspace cimport Outcome
from leastway._core.search.request cimport Request, is_plain


cdef class CanonicalAStar(BestFirst):
    cdef GridWorkspace grid

    cdef int aim_jumps(self, Request request, IntList goals, bint leaps) except -1 nogil
