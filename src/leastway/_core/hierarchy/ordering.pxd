cimport cython

from leastway._core.hierarchy.contraction cimport Span
from leastway._core.hierarchy.upward cimport Arc


@cython.locals(ends="Py_ssize_t[::1]", cursors="Py_ssize_t[::1]", tails="int[::1]", order="int[::1]",
               stack="int[::1]", is_seen="unsigned char[::1]", node_count=Py_ssize_t,
               owner=Py_ssize_t, arc=Py_ssize_t, depth=Py_ssize_t, count=Py_ssize_t, at=Py_ssize_t)
cpdef post_order(const Span[::1] spans, const Arc[::1] pool, const int[::1] levels,
                 const Py_ssize_t[::1] roots)
