/* A visit to a block: copy it to scratch, pass over it along each axis in turn until nothing
   changes, and write back what has. Nothing outside the block is used, save bits of its bitmaps. */

#include "passes.h"

#include "masks.h"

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
    if (side == LW_SQUARE)
        scratch.has_barriers = block->barred && read_tile(ground, block, &scratch);
    else
        scratch.has_barriers = ground->barriers && read_barriers(ground, block, &scratch);
    const int masked = block->slants || scratch.has_barriers ||
                       (has_walls && (minds_corners || !ground->source)) ||
                       ((has_walls || is_cut_short) && ground->payer == LW_FROM);
    if (masked) turn_free(block, &scratch, side, has_walls);
    const int is_maze = side == LW_SQUARE && has_walls && ground->corners == LW_AVOID &&
                        !has_free_square(&scratch);
    const int diagonal = ground->corners != LW_NEVER && !is_maze;
    if (side == LW_SQUARE && ground->slopes.heights) price_slopes(ground, block, &scratch, diagonal);
    if (side == LW_SQUARE && ground->is_continuous) measure_wedges(block, &scratch);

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
    for (int at = 0; block->barred && at < 2 * 9 * LW_SQUARE; at += 32)
        prefetch_line(block->barred + at);
    for (int layer = 0; layer < block->extent[LAYERS]; layer++) {
        for (int row = 0; row < block->extent[ROWS]; row++) {
            const ptrdiff_t node = row_start(ground, block, layer, row);
            prefetch_line(ground->totals + node), prefetch_line(ground->totals + node + last);
            if (last > 8) prefetch_line(ground->totals + node + 8);
            if (ground->slopes.heights && !ground->slopes.table) {
                const double *heights = ground->slopes.heights + node;
                prefetch_line(heights), prefetch_line(heights + 8), prefetch_line(heights + 15);
            }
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
