cimport cython

from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport lowest_bit
from leastway._core.base.watch cimport Watch
from leastway._core.customizable.separators cimport Cutter

ctypedef Py_ssize_t Index
ctypedef unsigned long long word_t

cdef enum:
    SMALL_CELL = 64

cdef Index HUB_DEGREE, LARGE_SHARE, LEAST_SHARE


@cython.final
cdef class Dissection:
    cdef Index[::1] first
    cdef int[::1] heads, degrees, order, pending, ranks, places
    cdef long long[::1] marks
    cdef word_t[::1] inner, outer
    cdef Index size
    cdef long long mark
    cdef double triangles
    cdef IntList cells
    cdef readonly Cutter cutter
    cdef Watch watch

    @cython.locals(start=Index, end=Index, arc_count=Index, at=Index, widest=Index, share=double)
    cpdef run(self, double most_triangles, long long most_work)
    @cython.locals(node=Index, arc=Index)
    cdef _list_neighbours(self, const int[::1] first_out, const int[::1] heads)
    cdef inline void _add_neighbour(self, Index node, Index head) noexcept nogil
    @cython.locals(start=Index, is_worthwhile=bint, at=Index, end=Index, left=Index, arc=Index)
    cdef Index _peel(self) except -1 nogil
    @cython.locals(end=Index, arc=Index, one=Index, last=Index)
    cdef inline void _tidy(self, Index node) noexcept nogil
    @cython.locals(end=Index, kept=Index, at=Index)
    cdef Index _raise_hubs(self, Index start) noexcept nogil
    @cython.locals(count=Index, at=Index, seed=Index, arc=Index)
    cdef int _split(self, Index start, Index end) except -1 nogil
    @cython.locals(count=Index, border=Index, at=Index, arc=Index, width=Index)
    cdef int _dissect(self, Index start, Index end, Index widest) except -1 nogil
    cdef inline void _count_clique(self, double width, double border) noexcept nogil
    @cython.locals(one=word_t, left=word_t, others=word_t, inner=word_t, outer=word_t, border=Index,
                   at=Index, arc=Index, rank=Index, least=Index)
    cdef void _rank_by_degree(self, Index start, Index size) noexcept nogil


@cython.locals(count=int)
cdef int _count_bits(word_t word) noexcept nogil
