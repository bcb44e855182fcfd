cimport cython

from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport Watch
from leastway._core.graph.network cimport Arcs


@cython.locals(
    size=Py_ssize_t, components="int[::1]", order="int[::1]", lowest="int[::1]", next_arc="int[::1]",
    way="int[::1]", waiting="int[::1]", watch=Watch, visited=int, count=int, depth=Py_ssize_t,
    height=Py_ssize_t, root=Py_ssize_t, node=int, head=int, arc=Py_ssize_t,
)
cpdef strong_components(Arcs arcs)
