cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.queues.heap cimport Heap
from leastway._core.roads.trips cimport Tree, Trip, Walk

cdef Py_ssize_t FEW_NODES, TREE_PER_STRAY
cdef double TIE

cdef struct Label:
    double g
    int node
    int parent
    int arc
    int shadow

cdef struct Marks:  # each holds the stamp of the last spur search in which it was true
    double g
    int seen  # g is the least of its labels with no shadow
    int taken  # a path has gone here from the prefix
    int barred  # the tree's way from here runs into the prefix
    int flooded


@cython.final
cdef class LooplessPaths:
    cdef Trip trip
    cdef Tree tree
    cdef readonly Walk walk
    cdef IntList parents, arcs, siblings, prefixes, flood
    cdef Heap queue, open
    cdef Label[::1] labels
    cdef Marks[::1] marks
    cdef public double limit
    cdef int stamp, depth, found, label_count
    cdef Py_ssize_t strays, flood_done
    cdef bint parts_parallels

    @cython.locals(is_found=int)
    cpdef bint advance(self) except -1
    @cython.locals(rival=double)
    cdef int advance_within(self, double most_work) except -1 nogil
    cdef inline Py_ssize_t _most_strays(self) noexcept nogil
    cdef int _add_prefix(self, int parent, int arc) except -1 nogil
    cdef int _load(self, int prefix) except -1 nogil
    @cython.locals(at=int, last=int)
    cdef int _take(self, int prefix) except -1 nogil
    @cython.locals(least=double)
    cdef double _bound(self) noexcept nogil
    cdef inline bint _is_same(self, int arc, int other) noexcept nogil
    cdef inline bint _is_in_prefix(self, int node) noexcept nogil
    @cython.locals(count=Py_ssize_t, while_due=Py_ssize_t, is_plain=bint)
    cdef double _search(self, int prefix, double rival, double most_work) except -1 nogil
    cdef inline int _first_way(self, int prefix) noexcept nogil
    cdef inline bint _is_taken(self, int prefix, int arc) noexcept nogil
    @cython.locals(work=Py_ssize_t)
    cdef int _expand(self, int label, int prefix) except -1 nogil
    @cython.locals(g=double, key=double)
    cdef inline int _relax(self, int label, int arc) except -1 nogil
    cdef bint _has_passed(self, int label, int node) noexcept nogil
    @cython.locals(shadow=int, at=int)
    cdef inline int _shadow(self, int tail, int edge, int head) noexcept nogil
    cdef inline int _add_label(self, int node, double g, int parent, int arc, int shadow) except -1 nogil
    cdef bint _has_clear_way(self, int node) noexcept nogil
    @cython.locals(arc=int, at=Py_ssize_t)
    cdef int _spread_flood(self) except -1 nogil
    cdef inline int _flood_back(self, int tail, int edge, int head) except -1 nogil
    cdef inline int _mark_flooded(self, int node) except -1 nogil
    cdef int _grow(self) except -1 with gil
