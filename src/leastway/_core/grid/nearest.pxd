cimport cython

from leastway._core.base.codes cimport FEW_GOALS
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF, sqrt
from leastway._core.grid.heuristic cimport GridHeuristic
from leastway._core.grid.lattice cimport Lattice
from leastway._core.grid.terrain cimport Terrain

cdef double TIE


@cython.final
cdef class NearestFree:
    cdef Terrain terrain
    cdef Lattice lattice
    cdef GridHeuristic geometry
    cdef (int, int, int) middle
    cdef double[3] units, slack
    cdef double least

    cdef bint find(self, IntList nodes, IntList found) except -1 nogil
    @cython.locals(z=cython.longlong, y=cython.longlong, layer=int, row=int, gap=double)
    cdef int _look_round(self, int node, IntList found) except -1 nogil
    @cython.locals(steps=int, last=int, col=int, node=int, extent=int)
    cdef inline int _scan(self, int layer, int row, int way, double gap, IntList found) except -1 nogil
    cdef inline long long _turns(self, int axis) noexcept nogil
    @cython.locals(line=cython.longlong)
    cdef inline int _line(self, int axis, int middle, long long turn) noexcept nogil
    cdef inline double _gap(self, int axis, long long lines) noexcept nogil
