cimport cython

from leastway._core.base.codes cimport AUTO, JPS
from leastway._core.base.lists cimport IntList
from leastway._core.methods.canonical cimport CanonicalAStar
from leastway._core.routing.workspace cimport Outcome
from leastway._core.search.request cimport Request, has_budget, is_plain


@cython.final
cdef class JumpPointSearch(CanonicalAStar):
    pass
