cimport cython

from leastway._core.codes cimport (
    CLOSED, FOUND, GOAL, LIMIT, NO_LIMIT, RUNNING, STAMP_STEP, STAY, UNREACHABLE,
)
from leastway._core.frontier cimport Frontier
from leastway._core.lists cimport IntList
from leastway._core.machine cimport INF
from leastway._core.watch cimport Watch

cdef unsigned int LAST_STAMP

cdef struct Record:
    double g
    int parent
    unsigned int mark

cdef struct Arrival:
    double cost
    int node
    int parent

cdef class Search


cdef class Guide:
    cdef int aim(self, int start, IntList goals) except -1 nogil
    cdef double estimate(self, int node) except -1 nogil
    cdef double gap(self, int node) except -1 nogil
    cdef double drift(self, int node) noexcept nogil


cdef class Tally:
    cdef double[::1] costs
    cdef int[::1] parents
    cdef Arrival[::1] batch, gains
    cdef Py_ssize_t batch_size

    cdef int grow_gains(self) except -1 with gil


cdef class Space:
    cdef Guide guide, compass
    cdef int[::1] heads
    cdef double[::1] prices
    cdef bint keeps_straight

    cdef Py_ssize_t list_steps(self, int node) except -1 nogil
    @cython.locals(count=Py_ssize_t)
    cdef Py_ssize_t list_gains(self, Tally tally) except -1 nogil
    cdef int expand(self, Search search, int node) except -1 nogil
    @cython.locals(held=int, head=int)
    cdef int _expand_along_line(self, Search search, int node, Py_ssize_t count) except -1 nogil


@cython.final
cdef class Search:
    cdef Record[::1] records
    cdef Frontier frontier
    cdef Watch watch
    cdef public unsigned int stamp
    cdef object recorder
    cdef long long expanded, max_expansions, next_check, poll_every
    cdef Py_ssize_t goals_left
    cdef double weight, max_g, max_f, closest_gap
    cdef bint reopens, tracks_closest, pruned
    cdef int last, closest

    cdef int begin(self, double bucket_width) except -1 nogil
    cdef bint add_goal(self, int node) noexcept nogil
    cdef int add_start(self, Space space, int node) except -1 nogil
    @cython.locals(status=int)
    cdef int run(self, Space space) except -1 nogil
    @cython.locals(at_goal_already=bint)
    cdef inline int step(self, Space space) except -1 nogil
    cdef inline bint improves(self, int node, double g) noexcept nogil
    cdef inline bint ties(self, int node, double g) noexcept nogil
    cdef double cost_of(self, int node) noexcept nogil
    @cython.locals(mark=cython.uint)
    cdef inline int open(self, int node, double g, double h, int parent, int move) except -1 nogil
    cdef int trace_back(self, int node, IntList trail) except -1 nogil
    cdef int make_room(self, Py_ssize_t size) except -1
    cdef bint _is_spent(self) except -1 nogil
    cdef void _compare_closest(self, int node, double gap) noexcept nogil
    cdef int _record(self, bint closing, int node, double h) except -1 with gil
    cdef int _forget_stamps(self) except -1 with gil
