cimport cython

from leastway._core.base.codes cimport AUTO
from leastway._core.base.lists cimport IntList
from leastway._core.grid.landmarks cimport MOST_GOALS, LandmarkHeuristic
from leastway._core.methods.best_first cimport BestFirst
from leastway._core.methods.canonical cimport CanonicalAStar
from leastway._core.methods.jump_point cimport JumpPointSearch
from leastway._core.routing.method cimport Method
from leastway._core.routing.workspace cimport Outcome
from leastway._core.search.request cimport Request, has_budget, is_plain


@cython.final
cdef class LandmarkSearch(Method):
    cdef Method guided
