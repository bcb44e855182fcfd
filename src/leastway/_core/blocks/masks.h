/* Reads a block's free cells and barriers into scratch, as masks for each axis. */

INLINE ptrdiff_t row_start(const lw_ground *ground, const lw_block *block, int layer, int row) {
    return block->first + layer * ground->plane + row * ground->stride;
}

/* Swap the rows and columns of 8 x 8 bits, by swapping ever larger squares across the diagonal. */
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
            if (side == LW_SQUARE) scratch->free_lines[0][1 + row] = (uint16_t)free;
            else plane |= (uint64_t)free << 8 * row;
        }
        scratch->free[LAYERS][layer] = plane;
    }
    for (int row = block->extent[ROWS]; side == LW_SQUARE && row < side; row++)
        scratch->free_lines[0][1 + row] = 0;
    return common != all;
}

/* Fill in those along the other axes. */
INLINE void turn_free(const lw_block *block, Scratch *scratch, int side, int has_walls) {
    if (side == LW_SQUARE) {
        uint16_t *rows = scratch->free_lines[0] + 1, *cols = scratch->free_lines[1] + 1;
        rows[-1] = rows[side] = cols[-1] = cols[side] = 0;
        if (!has_walls && block->extent[ROWS] == side && block->extent[COLS] == side) {
            memset(cols, 255, side * sizeof *cols);
            return;
        }
        UNROLLED for (int half = 0; half < 16; half += 8) {
            uint64_t top = 0, bottom = 0;
            UNROLLED for (int row = 0; row < 8; row++) {
                top |= (uint64_t)(rows[row] >> half & 255) << 8 * row;
                bottom |= (uint64_t)(rows[8 + row] >> half & 255) << 8 * row;
            }
            top = turned_bits(top), bottom = turned_bits(bottom);
            UNROLLED for (int col = 0; col < 8; col++)
                cols[half + col] =
                    (uint16_t)((top >> 8 * col & 255) | (bottom >> 8 * col & 255) << 8);
        }
        return;
    }
    uint64_t(*free)[LW_CUBE] = scratch->free;
    for (int line = 0; line < 8; line++) free[ROWS][line] = free[COLS][line] = 0;
    for (int layer = 0; layer < block->extent[LAYERS]; layer++) {
        const uint64_t plane = free[LAYERS][layer], turned = turned_bits(plane);
        UNROLLED for (int line = 0; line < 8; line++) {
            free[ROWS][line] |= (plane >> 8 * line & 255) << 8 * layer;
            free[COLS][line] |= (turned >> 8 * line & 255) << 8 * layer;
        }
    }
}

/* Fill in `barred_lines`. A backward sweep meets each step at its head, and turned round. */
INLINE int read_tile(const lw_ground *ground, const lw_block *block, Scratch *scratch) {
    enum { SIDE = LW_SQUARE };
    uint16_t *lines = scratch->barred_lines + SIDE;
    lines[-1] = lines[2 * 9 * SIDE] = 0;
    if (!ground->is_backward) {
        memcpy(lines, block->barred, 2 * 9 * SIDE * sizeof *lines);
        return 1;
    }
    UNROLLED for (int axis = 0; axis < 2; axis++) {
        UNROLLED for (int move = 0; move < 9; move++) {
            /* What comes in from the next move's lines is for steps that leave the block. */
            uint16_t tails[SIDE];
            memcpy(tails, block->barred + (9 * axis + 8 - move) * SIDE + move / 3 - 1,
                   sizeof tails);
            for (int line = 0; line < SIDE; line++)
                lines[(9 * axis + move) * SIDE + line] = move % 3 == 0   ? tails[line] << 1
                                                         : move % 3 == 2 ? tails[line] >> 1
                                                                         : tails[line];
        }
    }
    return 1;
}

/* Enter in `barred` the move from a cell by so many layers, rows and columns. */
INLINE void bar(uint64_t *barred, int z, int y, int x, int by_z, int by_y, int by_x) {
    barred[27 * z + 13 + 9 * by_z + 3 * by_y + by_x] |= 1ULL << (8 * y + x);
    barred[27 * (LW_CUBE + y) + 13 + 9 * by_y + 3 * by_z + by_x] |= 1ULL << (8 * z + x);
    barred[27 * (2 * LW_CUBE + x) + 13 + 9 * by_x + 3 * by_z + by_y] |= 1ULL << (8 * z + y);
}

/* Fill in `barred` for a cube. Returns whether any cell has a barrier. */
INLINE int read_barriers(const lw_ground *ground, const lw_block *block, Scratch *scratch) {
    int has_any = 0;
    for (int z = 0; z < block->extent[LAYERS]; z++) {
        for (int y = 0; y < block->extent[ROWS]; y++) {
            const ptrdiff_t first = row_start(ground, block, z, y);
            unsigned tails = row_of_bits(ground->barrier_tails, block, first);
            for (; tails; tails &= tails - 1, has_any = 1) {
                if (!has_any) memset(scratch->barred, 0, sizeof scratch->barred);
                const int x = lowest_bit(tails);
                for (unsigned moves = ground->barriers[first + x]; moves; moves &= moves - 1) {
                    const int move = lowest_bit(moves);
                    const int by_z = move / 9 - 1, by_y = move / 3 % 3 - 1, by_x = move % 3 - 1;
                    if (!ground->is_backward) bar(scratch->barred, z, y, x, by_z, by_y, by_x);
                    else if ((unsigned)((z + by_z) | (y + by_y) | (x + by_x)) < LW_CUBE)
                        bar(scratch->barred, z + by_z, y + by_y, x + by_x, -by_z, -by_y, -by_x);
                }
            }
        }
    }
    return has_any;
}

/* Whether any 2 x 2 cells of a square block are all free. */
INLINE int has_free_square(const Scratch *scratch) {
    const uint16_t *rows = scratch->free_lines[0] + 1;
    unsigned squares = 0;
    for (int row = 1; row < LW_SQUARE; row++) {
        const unsigned both = rows[row - 1] & rows[row];
        squares |= both & both >> 1;
    }
    return squares != 0;
}
