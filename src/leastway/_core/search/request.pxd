# One query's start and options. It is a struct and is passed by value, so no method can overwrite
# its caller's: one that falls back on another hands it a changed `copy_of` the request.

from leastway._core.base.codes cimport NO_LIMIT
from leastway._core.base.machine cimport INF

cdef struct Request:
    int start
    int algorithm
    double weight, turn_cost
    double max_cost  # with the allowance for rounding already in it
    double timeout
    long long max_expansions
    bint closest, any_angle
    bint has_heuristic, is_traced  # the functions themselves are in the workspace's `Callbacks`
    bint may_sweep  # it asks for A* only so that no node is passed over, and a sweep will do
    bint wants_trail  # if not, a method that knows the cost may leave the trail empty
    bint has_small_slices  # of so few expansions that it must go a node at a time


cdef inline Request copy_of(Request request) noexcept nogil:
    return request


cdef inline bint counts_expansions(Request request) noexcept nogil:
    return request.max_expansions < NO_LIMIT or request.has_small_slices


cdef inline bint has_budget(Request request) noexcept nogil:
    return request.max_cost < INF or counts_expansions(request) or request.timeout < INF


cdef inline bint calls_python(Request request) noexcept nogil:
    return request.has_heuristic or request.is_traced


cdef inline bint is_plain(Request request) noexcept nogil:
    """Whether any exact search will do, since the caller neither steers nor watches it."""
    return request.weight == 1 and not calls_python(request)


cdef inline bint is_too_dear(Request request, double cost) noexcept nogil:
    return cost > request.max_cost
