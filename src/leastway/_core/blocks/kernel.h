/* What the block sweep does with vector instructions. Each kernel_*.c compiles the same loops for
   one instruction set, and all give the same bits. */

#ifndef LW_KERNEL_H
#define LW_KERNEL_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { LW_SQUARE = 16, LW_CUBE = 8 }; /* the side of a block in 2-D, and in 3-D */
enum { LW_NEVER, LW_AVOID, LW_CUT, LW_SQUEEZE }; /* as in codes.pxd */
enum { LW_UNREAD, LW_FLOAT32, LW_FLOAT64 };      /* the same */
enum { LW_TO, LW_FROM, LW_BOTH }; /* a step pays for the cell it goes to, comes from, or both */
enum { LW_NO_PARENT = -1, LW_UNDECIDED = -2 };

/* A sweep stores the bits of each total XOR these, the bits of infinity. Memory that was never
   touched then stands for cells that were never reached. */
#define LW_UNREACHED 0x7FF0000000000000ULL

static inline double lw_decoded(uint64_t stored) {
    double total;
    stored ^= LW_UNREACHED;
    memcpy(&total, &stored, 8);
    return total;
}

static inline uint64_t lw_encoded(double total) {
    uint64_t bits;
    memcpy(&bits, &total, 8);
    return bits ^ LW_UNREACHED;
}

/* As in grid/slopes.py. */
typedef struct {
    const double *heights; /* NULL if the grid has none */
    const double *table;   /* NULL for Tobler's function */
    ptrdiff_t table_row;
    double too_steep, length_of_weight;
} lw_slopes;

/* A grid as one sweep sees it. Arrays are by node, and axes are layers, rows and columns. */
typedef struct {
    uint64_t *totals;
    const uint8_t *free;
    const void *costs; /* of the type that `source` names; if unread, all are `even_cost` */
    double even_cost;
    /* In 3-D each node's blocked moves (NULL if none), and a bit for each node that has any. */
    const uint32_t *barriers;
    const uint8_t *barrier_tails;
    int is_backward;
    int is_continuous; /* only in 2-D, with diagonal steps and no slopes */
    lw_slopes slopes;
    ptrdiff_t stride, plane;
    int ndim, corners, source, payer;
    double weights[8]; /* in 3-D, by set of axes: 1 for columns, 2 for rows, 4 for layers */
} lw_ground;

/* One visit to a block. A line is a layer, a row or a column of it, and has a bit in a mask. */
typedef struct {
    ptrdiff_t first; /* the node at its first corner */
    int extent[3];   /* less than the side at the far edges of the grid */
    unsigned dirty[3]; /* for each axis, the lines that hold cells lowered since the last visit */
    /* In 2-D, the weights of steps within each row, and of those between it and the next. They
       may be read from one place before the block's first row to a whole side after it. */
    const double *across, *down, *slanting;
    /* On hexes, the cells of a line that have a diagonal step from the line before: by the axis
       of the pass (rows, columns), its way (on, back), the line's parity, and the side. Or NULL. */
    const uint16_t *slants;
    /* In 2-D, the cells of a line that cannot make a move: by the axis, the move (numbered as if
       that axis came first) and the line. NULL if no cell has a barrier. */
    const uint16_t *barred;
    /* The results: for each row of each layer, the cells lowered; and how many were unreached. */
    uint16_t lowered[LW_CUBE * LW_CUBE];
    int reached;
    /* For each face, as tiling.py numbers them: the cells lowered, and if there are any, the totals
       of its cells. `face_keys` turns those into keys, and notes if one is above `max_cost`. */
    uint64_t on_faces[6];
    double faces[6][LW_CUBE * LW_CUBE];
    int was_cut_off;
} lw_block;

/* A key counts a little less than the whole estimate, so that of blocks that tie, the one nearer
   the source is first. In any other order, gains in the last bit ripple through them many times. */
#define LW_ESTIMATE_WEIGHT 0.999

/* A cell's estimate is the greater of what is `given` for it, and the price of the way to a goal:
   for each set of axes, its term times the least distance along any of them. */
typedef struct {
    double max_cost;
    double goal[3]; /* from the block's first cell */
    double terms[8];
    const double *given; /* for each cell of the face; or NULL */
} lw_bounds;

/* The steps into a run of cells in one row. */
typedef struct {
    int count;
    int is_coded; /* whether the totals still are; if not, they are plain doubles */
    int moves[26];
    ptrdiff_t offsets[26];
    double weights[26];
    uint64_t legal[26]; /* a bit for each cell of the run */
} lw_arrivals;

typedef struct {
    /* Lower the block's totals until no step within it lowers any. */
    void (*settle)(const lw_ground *ground, lw_block *block);
    /* Returns the least key of the face's lowered cells. */
    double (*face_keys)(const lw_ground *ground, lw_block *block, int face,
                        const lw_bounds *bounds);
    /* Ask for the memory that `settle` will read. */
    void (*prefetch)(const lw_ground *ground, const lw_block *block);
    /* Make the block's cells unreached. */
    void (*clear)(const lw_ground *ground, const lw_block *block);
    /* Give each of `count` cells from `first` the neighbour whose lower total and step add up to
       its own; of several, the last listed. The totals are read as if `count` were rounded up to a
       multiple of 16. Returns whether any cell is left undecided. */
    int (*choose_parents)(const lw_ground *ground, const lw_arrivals *arrivals, ptrdiff_t first,
                          int count, int *parents);
} lw_kernel;

extern const lw_kernel lw_portable_kernel, lw_avx2_kernel, lw_avx512_kernel;

int lw_kernel_count(void); /* how many of those, in that order, this processor can run */
const lw_kernel *lw_numbered_kernel(int number);

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define LW_IS_X86_64
#endif

#endif
