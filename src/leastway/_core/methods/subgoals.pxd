cimport cython

from leastway._core.base.codes cimport JPS, LIMIT, RUNNING
from leastway._core.base.lists cimport IntList
from leastway._core.grid.lattice cimport Lattice
from leastway._core.methods.hierarchy cimport HierarchySearch
from leastway._core.routing.workspace cimport Outcome
from leastway._core.search.request cimport Request, copy_of


@cython.final
cdef class SubgoalSearch(HierarchySearch):
    cdef Lattice lattice
    cdef int short_trip, few_jumps

    cdef bint _is_short_trip(self, int start, IntList goals) noexcept nogil
