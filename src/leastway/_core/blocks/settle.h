/* A visit to a block: copy it to scratch, pass over it along each axis in turn until nothing
   changes, and write back what has. Nothing outside the block is read, save bits of its bitmaps. */

#include "passes.h"

INLINE ptrdiff_t row_start(const lw_ground *ground, const lw_block *block, int layer, int row) {
    return block->first + layer * ground->plane + row * ground->stride;
}

INLINE double cost_at(const lw_ground *ground, ptrdiff_t node, int source) {
    if (source == LW_FLOAT32) return ((const float *)ground->costs)[node];
    return source == LW_FLOAT64 ? ((const double *)ground->costs)[node] : ground->even_cost;
}

INLINE void copy_in(const lw_ground *ground, const lw_block *block, Scratch *scratch, int side,
                    int source) {
    const int layers = block->extent[LAYERS], rows = block->extent[ROWS];
    const int cols = block->extent[COLS];
    for (int layer = 0; layer < layers; layer++) {
        double *totals = scratch->totals[0] + layer * side * side;
        double *costs = scratch->costs[0] + MARGIN + layer * side * side;
        ptrdiff_t node = row_start(ground, block, layer, 0);
        int at = 0;
        for (; cols == side && at < rows * side; at += side, node += ground->stride) {
            UNROLLED for (int col = 0; col < side; col += LANES) {
                store(totals + at + col, coded(load(ground->totals + node + col)));
                store(costs + at + col, load_costs(ground, node + col, source));
            }
        }
        /* What lies past the edge of the grid becomes walls. */
        for (int rest = at; rest < side * side; rest += LANES)
            store(totals + rest, splat(INFINITY)), store(costs + rest, splat(INFINITY));
        for (; at < rows * side; at += side, node += ground->stride) {
            for (int col = 0; col < cols; col++) {
                totals[at + col] = lw_decoded(ground->totals[node + col]);
                costs[at + col] = cost_at(ground, node + col, source);
            }
        }
    }
}

/* Swap rows and columns, for those `rows` of those `layers`, and a few rows beside them. */
INLINE void turn(double *to, const double *from, int side, unsigned layers, unsigned rows) {
    for (; layers; layers &= layers - 1) {
        const int first = lowest_bit(layers) * side * side;
        for (int row = 0; row < side; row += LANES) {
            if (!(rows >> row & ((1 << LANES) - 1))) continue;
            UNROLLED for (int col = 0; col < side; col += LANES)
                transpose(to + first + col * side + row, from + first + row * side + col, side);
        }
    }
}

/* The same for 8 x 8 bits, by swapping ever larger squares across the diagonal. */
INLINE uint64_t turned_bits(uint64_t bits) {
    static const uint64_t upper[3] = {0x00AA00AA00AA00AA, 0x0000CCCC0000CCCC, 0x00000000F0F0F0F0};
    UNROLLED for (int level = 0; level < 3; level++) {
        const uint64_t swapped = (bits ^ bits >> (7 << level)) & upper[level];
        bits ^= swapped ^ swapped << (7 << level);
    }
    return bits;
}

/* The bits that a bitmap has for the block's row from `node` on. */
INLINE unsigned row_of_bits(const uint8_t *bitmap, const lw_block *block, ptrdiff_t node) {
    const uint8_t *bytes = bitmap + (node >> 3);
    const unsigned word = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (unsigned)bytes[3] << 24;
    return word >> (node & 7) & ((1u << block->extent[COLS]) - 1);
}

/* Fill in the free cells of the lines along the first axis. Returns whether there is a wall. */
INLINE int read_free(const lw_ground *ground, const lw_block *block, Scratch *scratch, int side) {
    const unsigned all = (1u << block->extent[COLS]) - 1;
    unsigned common = all;
    for (int layer = 0; layer < block->extent[LAYERS]; layer++) {
        uint64_t plane = 0;
        for (int row = 0; row < block->extent[ROWS]; row++) {
            const unsigned free =
                row_of_bits(ground->free, block, row_start(ground, block, layer, row));
            common &= free;
            if (side == LW_SQUARE) scratch->free[ROWS][row] = free;
            else plane |= (uint64_t)free << 8 * row;
        }
        scratch->free[LAYERS][layer] = plane;
    }
    return common != all;
}

/* Fill in those along the other axes. */
INLINE void turn_free(const lw_block *block, Scratch *scratch, int side) {
    uint64_t(*free)[LW_SQUARE] = scratch->free;
    if (side == LW_SQUARE) {
        for (int row = block->extent[ROWS]; row < side; row++) free[ROWS][row] = 0;
        UNROLLED for (int half = 0; half < 16; half += 8) {
            uint64_t top = 0, bottom = 0;
            UNROLLED for (int row = 0; row < 8; row++) {
                top |= (free[ROWS][row] >> half & 255) << 8 * row;
                bottom |= (free[ROWS][8 + row] >> half & 255) << 8 * row;
            }
            top = turned_bits(top), bottom = turned_bits(bottom);
            UNROLLED for (int col = 0; col < 8; col++)
                free[COLS][half + col] = (top >> 8 * col & 255) | (bottom >> 8 * col & 255) << 8;
        }
        return;
    }
    for (int line = 0; line < 8; line++) free[ROWS][line] = free[COLS][line] = 0;
    for (int layer = 0; layer < block->extent[LAYERS]; layer++) {
        const uint64_t plane = free[LAYERS][layer], turned = turned_bits(plane);
        UNROLLED for (int line = 0; line < 8; line++) {
            free[ROWS][line] |= (plane >> 8 * line & 255) << 8 * layer;
            free[COLS][line] |= (turned >> 8 * line & 255) << 8 * layer;
        }
    }
}

/* Enter in `barred` the move from a cell by so many layers, rows and columns. */
INLINE void bar(Scratch *scratch, int side, int z, int y, int x, int by_z, int by_y, int by_x) {
    uint64_t *barred = scratch->barred;
    if (side == LW_SQUARE) {
        barred[9 * y + 4 + 3 * by_y + by_x] |= 1ULL << x;
        barred[9 * (side + x) + 4 + 3 * by_x + by_y] |= 1ULL << y;
        return;
    }
    barred[27 * z + 13 + 9 * by_z + 3 * by_y + by_x] |= 1ULL << (8 * y + x);
    barred[27 * (side + y) + 13 + 9 * by_y + 3 * by_z + by_x] |= 1ULL << (8 * z + x);
    barred[27 * (2 * side + x) + 13 + 9 * by_x + 3 * by_z + by_y] |= 1ULL << (8 * z + y);
}

/* Fill in `barred`, as the sweep meets the steps. Returns whether any cell has a barrier. */
INLINE int read_barriers(const lw_ground *ground, const lw_block *block, Scratch *scratch,
                         int side) {
    /* First list the cells, so that the waits for their masks overlap. */
    uint16_t cells[CELLS];
    uint32_t masks[CELLS];
    int count = 0;
    for (int z = 0; z < block->extent[LAYERS]; z++) {
        for (int y = 0; y < block->extent[ROWS]; y += 64 / side) {
            uint64_t tails = 0;
            for (int row = y; row < y + 64 / side && row < block->extent[ROWS]; row++)
                tails |= (uint64_t)row_of_bits(ground->barrier_tails, block,
                                               row_start(ground, block, z, row)) << side * (row - y);
            for (; tails; tails &= tails - 1, count++) {
                const unsigned at = lowest_of_64(tails);
                masks[count] = ground->barriers[row_start(ground, block, z, y + at / side) + at % side];
                cells[count] = (uint16_t)((z * side + y) * side + at);
            }
        }
    }
    if (!count) return 0;
    memset(scratch->barred, 0, (side == LW_CUBE ? 3 * 27 : 2 * 9) * side * sizeof(uint64_t));
    for (int at = 0; at < count; at++) {
        const int z = cells[at] / (side * side), y = cells[at] / side % side, x = cells[at] % side;
        for (unsigned moves = masks[at]; moves; moves &= moves - 1) {
            const unsigned move = lowest_bit(moves);
            const int by_z = side == LW_CUBE ? (int)(move / 9) - 1 : 0;
            const int by_y = (int)(move / 3 % 3) - 1, by_x = (int)(move % 3) - 1;
            if (!ground->is_backward) bar(scratch, side, z, y, x, by_z, by_y, by_x);
            else if ((unsigned)((z + by_z) | (y + by_y) | (x + by_x)) < (unsigned)side)
                bar(scratch, side, z + by_z, y + by_y, x + by_x, -by_z, -by_y, -by_x);
        }
    }
    return 1;
}

/* Whether any 2 x 2 cells of a square block are all free. */
INLINE int has_free_square(const Scratch *scratch) {
    uint64_t squares = 0;
    for (int row = 1; row < LW_SQUARE; row++) {
        const uint64_t both = scratch->free[ROWS][row - 1] & scratch->free[ROWS][row];
        squares |= both & both >> 1;
    }
    return squares != 0;
}

/* Which rows of 8 x 8 bits hold any. */
INLINE unsigned rows_in(uint64_t bits) {
    bits |= bits >> 4, bits |= bits >> 2, bits |= bits >> 1;
    return (unsigned)((bits & 0x0101010101010101) * 0x0102040810204080 >> 56);
}

INLINE unsigned cols_in(uint64_t bits) {
    bits |= bits >> 32, bits |= bits >> 16;
    return (unsigned)(bits | bits >> 8) & 255;
}

INLINE void copy_out(const lw_ground *ground, lw_block *block, const Scratch *scratch, int side,
                     unsigned layers, unsigned rows) {
    const int cols = block->extent[COLS];
    int reached = 0;
    for (; layers; layers &= layers - 1) {
        for (unsigned left = rows; left; left &= left - 1) {
            const int layer = lowest_bit(layers), row = lowest_bit(left);
            const double *totals = scratch->totals[0] + (layer * side + row) * side;
            uint64_t *stored = ground->totals + row_start(ground, block, layer, row);
            uint64_t narrow[LW_SQUARE], *whole = stored;
            unsigned lowered = 0, known = 0;
            if (cols < side) {
                for (int col = 0; col < side; col++) narrow[col] = col < cols ? stored[col] : 0;
                whole = narrow;
            }
            UNROLLED for (int col = 0; col < side; col += LANES) {
                const vec old = coded(load(whole + col)), total = load(totals + col);
                lowered |= bits_below(total, old) << col;
                known |= bits_below(old, splat(INFINITY)) << col;
                store(whole + col, coded(total));
            }
            if (cols < side) memcpy(stored, narrow, cols * sizeof *narrow);
            block->lowered[layer * side + row] = (uint16_t)lowered;
            reached += count_bits(lowered & ~known);
        }
    }
    block->reached = reached;
}

INLINE void copy_face(lw_block *block, const Scratch *scratch, int side, int axis, int is_far) {
    const int line = is_far ? block->extent[axis] - 1 : 0;
    const int lines = side == LW_SQUARE ? 1 : block->extent[axis == LAYERS ? ROWS : LAYERS];
    double *face = block->faces[2 * axis + is_far];
    uint64_t lowered = 0;
    for (int at = 0; at < lines; at++) {
        const int row = axis == LAYERS ? line * side + at : at * side + (axis == ROWS ? line : 0);
        const double *totals = scratch->totals[0] + row * side;
        if (axis == COLS) {
            UNROLLED for (int down = 0; down < side; down++) {
                lowered |= (uint64_t)(block->lowered[row + down] >> line & 1) << (at * side + down);
                face[at * side + down] = totals[down * side + line];
            }
        } else {
            lowered |= (uint64_t)block->lowered[row] << at * side;
            UNROLLED for (int col = 0; col < side; col += LANES)
                store(face + at * side + col, load(totals + col));
        }
    }
    block->on_faces[2 * axis + is_far] = lowered;
}

INLINE void settle_of_side(const lw_ground *ground, lw_block *block, int side) {
    ALIGNED Scratch scratch;
    const int first_axis = side == LW_CUBE ? LAYERS : ROWS;
    const unsigned all_layers = (1u << block->extent[LAYERS]) - 1;
    if (ground->source == LW_FLOAT32) copy_in(ground, block, &scratch, side, LW_FLOAT32);
    else if (ground->source == LW_FLOAT64) copy_in(ground, block, &scratch, side, LW_FLOAT64);
    else copy_in(ground, block, &scratch, side, LW_UNREAD);
    for (int turned = 0; turned < 2; turned++) {
        double *costs = scratch.costs[turned] + MARGIN;
        costs[-1] = costs[block->extent[LAYERS] * side * side] = INFINITY;
    }
    turn(scratch.costs[1] + MARGIN, scratch.costs[0] + MARGIN, side, all_layers, ~0u);

    const int has_walls = read_free(ground, block, &scratch, side);
    const int is_cut_short = block->extent[ROWS] < side || block->extent[COLS] < side;
    const int minds_corners = ground->corners == LW_AVOID || ground->corners == LW_CUT;
    scratch.has_barriers = ground->barriers && read_barriers(ground, block, &scratch, side);
    const int masked = block->slants || scratch.has_barriers ||
                       (has_walls && (minds_corners || !ground->source)) ||
                       ((has_walls || is_cut_short) && ground->payer == LW_FROM);
    if (masked) turn_free(block, &scratch, side);
    const int is_maze = side == LW_SQUARE && has_walls && ground->corners == LW_AVOID &&
                        !has_free_square(&scratch);
    const int diagonal = ground->corners != LW_NEVER && !is_maze;

    /* For each axis, the lines that a pass on, and one back, has yet to start from; those in
       which the other copy is out of date; and those that have changed at all. */
    unsigned on[3], back[3], stale[3] = {all_layers, ~0u, 0}, changed[3] = {!!first_axis, 0, 0};
    int axis = COLS, is_turned = 0;
    for (int other = COLS; other >= first_axis; other--) {
        on[other] = back[other] = block->dirty[other];
        /* A wave that comes in by one side is best followed away from it. */
        if (count_bits(on[other]) <= count_bits(on[axis])) axis = other;
    }
    for (int idle = 0; idle < 3 - first_axis; axis = axis == COLS ? first_axis : axis + 1) {
        on[axis] &= ~(1u << (block->extent[axis] - 1)), back[axis] &= ~1u;
        idle = on[axis] | back[axis] ? 0 : idle + 1;
        if (idle) continue;
        if (is_turned != (axis == COLS)) {
            turn(scratch.totals[!is_turned], scratch.totals[is_turned], side,
                 first_axis ? 1 : stale[LAYERS], stale[is_turned ? COLS : ROWS]);
            stale[LAYERS] = stale[ROWS] = stale[COLS] = 0;
            is_turned = !is_turned;
        }
        for (int turns = 0, way = on[axis] ? 1 : -1; turns < 2; turns++, way = -way) {
            unsigned *dirty = way > 0 ? on : back, lines[3];
            if (!dirty[axis]) break;
            const Lowered lowered = pass(ground, block, &scratch, axis, way, dirty[axis],
                                         diagonal, masked);
            if (side == LW_SQUARE) {
                lines[ROWS] = lines[COLS] = (unsigned)lowered.places;
            } else {
                lines[axis == LAYERS ? ROWS : LAYERS] = rows_in(lowered.places);
                lines[axis == COLS ? ROWS : COLS] = cols_in(lowered.places);
            }
            lines[axis] = lowered.lines;
            UNROLLED for (int other = first_axis; other <= COLS; other++) {
                on[other] |= lines[other], back[other] |= lines[other];
                stale[other] |= lines[other], changed[other] |= lines[other];
            }
            dirty[axis] = 0;
        }
    }
    if (is_turned)
        turn(scratch.totals[0], scratch.totals[1], side, first_axis ? 1 : stale[LAYERS],
             stale[COLS]);
    memset(block->lowered, 0, (side == LW_CUBE ? side * side : side) * sizeof *block->lowered);
    copy_out(ground, block, &scratch, side, changed[LAYERS], changed[ROWS]);
    UNROLLED for (int along = first_axis; along <= COLS; along++) {
        block->on_faces[2 * along] = block->on_faces[2 * along + 1] = 0;
        if (changed[along] & 1) copy_face(block, &scratch, side, along, 0);
        if (changed[along] >> (block->extent[along] - 1))
            copy_face(block, &scratch, side, along, 1);
    }
}

static void settle(const lw_ground *ground, lw_block *block) {
    if (ground->ndim == 3) settle_of_side(ground, block, LW_CUBE);
    else settle_of_side(ground, block, LW_SQUARE);
}

static void prefetch_block(const lw_ground *ground, const lw_block *block) {
    const int last = block->extent[COLS] - 1, size = ground->source == LW_FLOAT32 ? 4 : 8;
    for (int layer = 0; layer < block->extent[LAYERS]; layer++) {
        for (int row = 0; row < block->extent[ROWS]; row++) {
            const ptrdiff_t node = row_start(ground, block, layer, row);
            prefetch_line(ground->totals + node), prefetch_line(ground->totals + node + last);
            if (last > 8) prefetch_line(ground->totals + node + 8);
            if (!ground->source) continue;
            const char *costs = (const char *)ground->costs + node * size;
            prefetch_line(costs), prefetch_line(costs + size * last);
        }
    }
}

static void clear_block(const lw_ground *ground, const lw_block *block) {
    const int cols = block->extent[COLS];
    for (int layer = 0; layer < block->extent[LAYERS]; layer++) {
        for (int row = 0; row < block->extent[ROWS]; row++) {
            uint64_t *totals = ground->totals + row_start(ground, block, layer, row);
            if (cols < 8) {
                memset(totals, 0, cols * sizeof *totals);
                continue;
            }
            UNROLLED for (int col = 0; col < 8; col += LANES)
                store(totals + col, splat(0)), store(totals + cols - 8 + col, splat(0));
        }
    }
}
