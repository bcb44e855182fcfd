cimport cython

from leastway._core.base.codes cimport (
    CLOSED, FOUND, GOAL, LIMIT, PAUSED, RUNNING, STAMP_STEP, STAY, UNREACHABLE,
)
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport INF
from leastway._core.base.watch cimport EFFORT_PER_LOOK, Callbacks, Watch
from leastway._core.queues.frontier cimport Frontier
from leastway._core.search.flood cimport Reachability
from leastway._core.search.heuristic cimport Heuristic, remoteness_to_match
from leastway._core.search.neighbors cimport Neighbors
from leastway._core.search.request cimport Request, calls_python

cdef unsigned int LAST_STAMP

cdef enum:
    FIRST_LOOK = 32

cdef struct Record:
    double g
    int parent
    unsigned int mark

cdef class Search


cdef class Expander:
    cdef int expand(self, Search search, int node) except -1 nogil


@cython.final
cdef class StepExpander(Expander):
    cdef Neighbors steps

    @cython.locals(held=int, head=int)
    cdef int _expand_along_line(self, Search search, int node, Py_ssize_t count) except -1 nogil


@cython.final
cdef class Search:
    cdef Record[::1] records
    cdef Frontier frontier
    cdef Heuristic heuristic
    cdef Callbacks callbacks
    cdef Watch watch
    cdef Reachability reachability
    cdef public unsigned int stamp
    cdef object node_of
    cdef long long expanded, reopened, passed_over, max_expansions, next_check, poll_every
    cdef double weight, max_g, max_f, least_remoteness
    cdef bint reopens, tracks_closest, prefers_straight, is_traced, is_backward, pruned
    cdef int last, closest

    cdef int begin(
        self, Request request, Heuristic heuristic, double weight, double bucket_width,
        long long spent,
    ) except -1 nogil
    cdef void add_goal(self, int node) noexcept nogil
    cdef int add_start(self, int node) except -1 nogil
    @cython.locals(status=int)
    cdef int run(self, Expander expander) except -1 nogil
    @cython.locals(status=int)
    cdef int step_or_pause(self, Expander expander) except -1 nogil
    @cython.locals(at_goal_already=bint, status=int)
    cdef inline int step(self, Expander expander) except -1 nogil
    cdef inline bint improves(self, int node, double g) noexcept nogil
    cdef inline bint ties(self, int node, double g) noexcept nogil
    cdef double cost_of(self, int node) noexcept nogil
    @cython.locals(mark=cython.uint)
    cdef inline int open(self, int node, double g, double h, int parent, int move) except -1 nogil
    cdef int trace_back(self, int node, IntList trail) except -1 nogil
    cdef int lay_trail(self, int end, IntList trail) except -1 nogil
    cdef int end_of_trail(self, int status, int start) noexcept nogil
    cdef int make_room(self, Py_ssize_t size) except -1 with gil
    cdef int _check(self) except -1 nogil
    @cython.locals(is_cheaper=bint)
    cdef int _compare_closest(self, int node) except -1 nogil
    cdef int _record(self, bint closing, int node, double h) except -1 with gil
    cdef int _adopt(self, Heuristic heuristic) except -1 with gil
    cdef int _forget_stamps(self) except -1 with gil
