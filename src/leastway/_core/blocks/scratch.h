/* A block as it is worked on. */

enum { LAYERS, ROWS, COLS };
enum { MARGIN = 8, CELLS = LW_CUBE * LW_CUBE * LW_CUBE };

/* [1] of `totals` and `costs` is [0] with rows and columns swapped. */
typedef struct {
    double totals[2][CELLS];
    double costs[2][MARGIN + CELLS + MARGIN]; /* a diagonal step reads one place to either side */
    /* For each axis and line, a bit for each free cell: in 3-D, and in 2-D between spare lines. */
    uint64_t free[3][LW_CUBE];
    uint16_t free_lines[2][1 + LW_SQUARE + 1];
    /* If the block `has_barriers`, the cells of a line that cannot make a move, as the sweep meets
       the steps. Moves are numbered as if the axis came first. In 3-D it goes by the axis, the
       line and the move; in 2-D as in `lw_block`, between spare lines. */
    union {
        uint64_t barred[3 * LW_CUBE * 27];
        uint16_t barred_lines[(1 + 2 * 9 + 1) * LW_SQUARE];
    };
    union {
        /* With slopes, the price of each step into a cell: by the axis of the pass, its way (on,
           back), and the neighbour in the line before (the one before, opposite, after). */
        double prices[2][2][3][MARGIN + LW_SQUARE * LW_SQUARE];
        /* In a continuous field, 1 over the width of a wedge, and the sine of its angle. [1] is by
           the gap between two rows; [0] and [2] by the row, for wedges above and below it. */
        double wedges[3][2][LW_SQUARE];
    };
    int has_barriers;
} Scratch;
