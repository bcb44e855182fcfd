cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.graph.ends cimport Ends
from leastway._core.hierarchy.query cimport HierarchyQuery
from leastway._core.hierarchy.upward cimport UpwardSearch


@cython.final
cdef class GraphQuery(HierarchyQuery):
    cdef Ends ends
