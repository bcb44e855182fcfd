cimport cython

from leastway._core.base.codes cimport FOUND, LIMIT, NO_LIMIT, RUNNING, UNREACHABLE
from leastway._core.base.lists cimport IntList
from leastway._core.base.machine cimport lowest_bit
from leastway._core.base.watch cimport Watch
from leastway._core.search.neighbors cimport Neighbors
from leastway._core.search.topology cimport Topology

cdef enum:
    WORK_PER_NODE = 2
    WORK_PER_POLL = 32768
    LEAST_WORK = 12  # enough for a small room
    RECENT = 256  # queries

ctypedef unsigned long long Word


cdef class Flood:
    cdef Neighbors forward, backward
    cdef Watch watch
    cdef Word[:, ::1] words
    cdef IntList touched, waiting
    cdef Py_ssize_t size
    cdef long long work, next_poll
    cdef int target
    cdef bint is_backward, is_ready

    cdef int begin(self, bint backward, int target) except -1 nogil
    @cython.locals(one=Word)
    cdef int add(self, int node) except -1 nogil
    cdef int advance(self, long long allowance) except -1 nogil
    cdef bint fill_from(self, int start) except -1 nogil
    @cython.locals(word=Py_ssize_t, bits=Word, first=Py_ssize_t, end=Py_ssize_t)
    cdef void paint(self, unsigned short[::1] labels, unsigned short label) noexcept nogil
    cdef int spread(self, Py_ssize_t word, Word bits) except -1 nogil
    cdef int _spread_by(self, Neighbors steps, int node) except -1 nogil
    cdef int _make_words(self) except -1 with gil

    # The body stands here so that a subclass can inline it.
    cdef inline int reach(self, Py_ssize_t word, Word bits) except -1 nogil:
        """Add these open nodes of a word, less those that were reached before."""
        bits &= ~self.words[word, 0]
        if bits:
            if self.words[word, 0] == 0:
                self.touched.append(word)
            if self.words[word, 1] == 0:
                self.waiting.append(word)
            self.words[word, 0] |= bits
            self.words[word, 1] |= bits
        return 0


@cython.final
cdef class Reachability:
    cdef Topology topology
    cdef Flood flood
    cdef IntList goals
    cdef int start
    cdef Py_ssize_t splits, queries_since_split
    cdef bint is_on, has_begun, has_proof

    cdef void reset(self) noexcept nogil
    cdef int aim(self, int start, IntList goals) except -1 nogil
    cdef bint rules_out(self, long long effort) except -1 nogil
    cdef bint rules_out_beforehand(self, long long effort) except -1 nogil
    cdef inline long long _share_of(self, long long effort) noexcept nogil
    cdef bint _settle(self, int status) noexcept nogil
