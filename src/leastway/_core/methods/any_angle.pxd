cimport cython

from leastway._core.base.codes cimport AVOID, NEVER, UNREACHABLE
from leastway._core.base.lists cimport IntList
from leastway._core.grid.sight cimport Sight
from leastway._core.grid.terrain cimport Terrain
from leastway._core.grid.tighten cimport Tightener, no_dearer
from leastway._core.grid.workspace cimport GridWorkspace
from leastway._core.routing.method cimport Method, chained
from leastway._core.routing.workspace cimport Outcome
from leastway._core.search.request cimport Request, copy_of, is_too_dear
from leastway._core.search.topology cimport Cache, Caches

cdef double MOST_STRETCH


@cython.final
cdef class WithDiagonals(Cache):
    cdef Terrain terrain
    cdef Caches caches


@cython.final
cdef class AnyAngle(Method):
    cdef GridWorkspace grid
    cdef Method by_steps
    cdef WithDiagonals diagonals
    cdef Tightener tightener

    cpdef Tightener need_tightener(self)
    cdef Request _in_steps(self, Request request, double stretch) noexcept nogil
    cdef int _find_and_tighten(self, Request request, IntList goals, Outcome outcome) except -1 nogil
    cdef int _need_steps(self) except -1 nogil
    @cython.locals(method=Method, diagonals=WithDiagonals)
    cdef int _make_steps(self) except -1 with gil
