cimport cython

from leastway._core.base.machine cimport INF, prefetch
from leastway._core.base.watch cimport Watch
from leastway._core.graph.network cimport Arcs
from leastway._core.hierarchy.graph_query cimport GraphQuery
from leastway._core.hierarchy.upward cimport Arc, UpwardSearch

cdef struct Sum:
    double cost, total
    int place, column


@cython.locals(edges="int[:, ::1]", at=Py_ssize_t)
cpdef edges_of_runs(const int[::1] runs, Arcs arcs)

@cython.locals(
    totals="double[:, ::1]", pair=Py_ssize_t, at=Py_ssize_t, start=Py_ssize_t, steps=Py_ssize_t,
    first=int, second=int, ahead=double, back=double, flip=Py_ssize_t,
)
cpdef totals_of_pieces(const int[:, ::1] pieces, const double[:, ::1] of_runs)

@cython.locals(
    size=Py_ssize_t, totals="double[:, ::1]", summed_for="int[::1]", known_before="int[::1]",
    known_step="double[::1]", row="double[::1]", waiting="int[::1]", source=Py_ssize_t, target=Py_ssize_t,
    depth=Py_ssize_t, node=Py_ssize_t, before=Py_ssize_t, arc=Py_ssize_t, end=Py_ssize_t,
    orders="int[:, ::1]", old=Py_ssize_t, new=Py_ssize_t, count=Py_ssize_t,
)
cpdef totals_of_table(
    const unsigned short[:, ::1] table_before, const int[::1] first_out, const Arc[::1] arcs,
    const double[::1] of_pieces, Watch watch,
)


@cython.final
cdef class TotalBuckets:
    cdef const int[::1] targets
    cdef const double[::1] values, of_pieces
    cdef const double[:, ::1] of_table
    cdef Sum[::1] notes
    cdef double[::1] exit_costs, exit_totals
    cdef Py_ssize_t note_count
    cdef int[::1] first_note, last_note, exits, exit_places, exit_columns

    @cython.locals(totals="double[::1]", column=Py_ssize_t, at=Py_ssize_t, node=int, end=Py_ssize_t)
    cdef _climb_from_targets(self, GraphQuery query)
    cdef int _note(self, double cost, double total, int place, int column) except -1 nogil
    cdef int _grow(self) except -1 with gil
    @cython.locals(way=Py_ssize_t, at=Py_ssize_t, rank=int)
    cdef int _climb(self, GraphQuery query, UpwardSearch climb, int end, double[::1] totals) except -1 nogil
    @cython.locals(flip=int)
    cdef inline void _sum_to(self, GraphQuery query, UpwardSearch climb, int node, double[::1] totals) noexcept nogil
    @cython.locals(
        totals="double[::1]", costs="double[::1]", sums="double[::1]", by_portals="int[::1]",
        by_exits="int[::1]", used="int[::1]",
        at=Py_ssize_t, column=Py_ssize_t, row=Py_ssize_t, node=int,
    )
    cpdef fill_rows(self, GraphQuery query, const int[::1] sources, double max_cost, double[:, :] rows)
    @cython.locals(at=Py_ssize_t)
    cdef inline void _scan(self, int node, double cost, double total, double[::1] costs, double[::1] sums) noexcept nogil
    @cython.locals(
        at=Py_ssize_t, way=Py_ssize_t, note=Py_ssize_t, out=Py_ssize_t, first=Py_ssize_t,
        last=Py_ssize_t, column=Py_ssize_t, count=Py_ssize_t, other=Py_ssize_t,
    )
    cdef void _cross_by_table(
        self, UpwardSearch forward, double[::1] totals, double[::1] costs, double[::1] sums,
        int[::1] by_portals, int[::1] by_exits, int[::1] used,
    ) noexcept nogil
    cdef inline double _by_exit(self, UpwardSearch forward, Py_ssize_t note) noexcept nogil


cdef Py_ssize_t _either(Py_ssize_t is_first, Py_ssize_t first, Py_ssize_t second) noexcept nogil
