# Numbers that the kernels share. routing/ names the first two groups for the layers above.

cdef enum:  # how a search ended, or that it has not
    FOUND, UNREACHABLE, BLOCKED, LIMIT, RUNNING, PAUSED

cdef enum:  # the algorithm that a caller asks for
    AUTO, ASTAR, DIJKSTRA, BIDIRECTIONAL, JPS

cdef enum:  # the low byte of a search record's mark; the query's stamp lies above it
    MOVE_BITS = 31
    GOAL = 64
    CLOSED = 128
    STAMP_STEP = 256

cdef enum:  # when a diagonal step is allowed
    NEVER, AVOID, CUT, SQUEEZE

cdef enum:  # where the cost of the cell at a step's head is read from, if it counts at all
    UNREAD, FLOAT32, FLOAT64

cdef enum:  # a 2-D move is its bit in the 3 x 3 block round a cell, read row by row
    NORTH_WEST, NORTH, NORTH_EAST, WEST, STAY, EAST, SOUTH_WEST, SOUTH, SOUTH_EAST

cdef enum:  # with more goals, an estimate to each costs more than it saves
    FEW_GOALS = 16

cdef enum:  # of expansions; a block sweep would seldom get by with fewer
    LEAST_BUDGET = 2000

cdef enum:  # nodes that open searches may differ in, and still take turns on one copy of the map
    MOST_SWITCHED = 2048

cdef extern from *:
    const long long NO_LIMIT "(1LL << 62)"  # on the number of expansions
