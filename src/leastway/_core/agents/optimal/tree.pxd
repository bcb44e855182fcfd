cimport cython

from leastway._core.agents.distances cimport Distances
from leastway._core.agents.optimal.marks cimport ANYWHERE, FOREVER, Marks
from leastway._core.agents.optimal.mdd cimport Diagram
from leastway._core.agents.roadmap cimport Roadmap
from leastway._core.base.lists cimport IntList

cdef enum:  # in place of a constraint's node
    ARRIVES_AFTER = -1
    ARRIVES_BY = -2

cdef struct Constraint:
    int agent, node, source, first, last

cdef struct Branch:
    int parent, agent, path, arrival, first, end, cost, bound, conflicts


@cython.final
cdef class Tree:
    cdef Roadmap roadmap
    cdef int[::1] starts, goals
    cdef Branch[::1] branches
    cdef Constraint[::1] constraints
    cdef IntList nodes, forced
    cdef Marks bans, others
    cdef Diagram diagram
    cdef int[::1] paths, arrivals
    cdef int agents, size, used, earliest, latest

    cdef inline int node_at(self, int agent, int tick) noexcept nogil:
        return self.nodes.items[self.paths[agent] + min(tick, self.arrivals[agent])]

    cdef inline bint is_forced(self, int agent, int tick) noexcept nogil:
        """Whether to be elsewhere at the tick would make it arrive later."""
        return self.forced.items[self.paths[agent] + min(tick, self.arrivals[agent])]

    @cython.locals(agent=int)
    cdef int visit(self, int branch) except -1 nogil
    cdef int constrain(self, int agent, int node, int source, int first, int last) except -1 nogil
    cdef int gather(self, int branch, int agent, int first, int end) except -1 nogil
    cdef int draw(self, int agent, int latest) except -1 nogil
    @cython.locals(path=int)
    cdef int sprout(self, int parent, int agent, int first, int end) except -1 nogil
    cdef void bypass(self, int branch) noexcept nogil
    cdef Py_ssize_t memory(self) noexcept nogil
    cdef int _obey(self, int agent, int first, int end) except -1 nogil
    cdef int _grow(self) except -1 with gil
