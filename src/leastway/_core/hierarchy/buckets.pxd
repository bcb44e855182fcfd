cimport cython

from leastway._core.hierarchy.upward cimport UpwardSearch
from leastway._core.hierarchy.query cimport HierarchyQuery
from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport Watch

cdef struct Note:
    double cost
    int place
    int column


@cython.final
cdef class Notes:
    cdef Note[::1] items
    cdef Py_ssize_t size

    cdef int append(self, double cost, int place, int column) except -1 nogil
    cdef int _grow(self) except -1 with gil


@cython.final
cdef class Buckets:
    cdef const int[::1] targets
    cdef int[::1] bucket_of, exits
    cdef Py_ssize_t[::1] ends
    cdef Note[::1] contents
    cdef Notes notes, exit_notes
    cdef Py_ssize_t bucket_count, core_bucket_count

    @cython.locals(row="double[:]", column=Py_ssize_t)
    cpdef fill_rows(self, HierarchyQuery query, const int[::1] sources, double[:, :] rows)
    cdef _fill(self, HierarchyQuery query)
    cdef int _add_target(self, UpwardSearch backward, int column) except -1 nogil
    @cython.locals(is_exit="unsigned char[::1]")
    cdef _sort(self, Py_ssize_t core_size)
    @cython.locals(missing=Py_ssize_t, settled=Py_ssize_t)
    cdef int _fill_row(self, UpwardSearch forward, double[:] row, Watch watch) except -1 nogil
    @cython.locals(last=Py_ssize_t)
    cdef void _cross_by_table(self, UpwardSearch forward, double[:] row) noexcept nogil
    cdef inline void _scan(self, int node, double cost, double[:] row) noexcept nogil
