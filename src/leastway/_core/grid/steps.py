"""Single steps on any grid: squares, cubes or hexes, with costs, wrapping and links."""

import cython

if not cython.compiled:
    from leastway._core.base.codes import FLOAT32, FLOAT64, NEVER, SQUEEZE, STAY, UNREAD
    from leastway._core.base.machine import load_word, lowest_bit, prefetch
    from leastway._core.grid.terrain import Links, Terrain
    from leastway._core.search.neighbors import Neighbors, SweepState

    LOOK_AHEAD = 2


class GridSteps(Neighbors):
    """If it `rounds`, `list_steps` gives even ground its rounded prices.

    `listed` is the mask of the moves last listed. They come in its order, before any links.
    """

    def __init__(self, terrain: Terrain, backward: bool, rounds: bool) -> None:
        Neighbors.__init__(self, 32)
        self.terrain, self.lattice = terrain, terrain.lattice
        self.is_backward, self.rounds = backward, rounds

    def list_steps(self, node: int) -> int:
        if self.lattice.is_plain:
            moves = self.lattice.legal_2d[self._block_2d(node)]
            count = self._list_moves(node, moves, 0)
        else:
            count = self._list_by_place(node)
        if self.terrain.links.count == 0:
            return count
        if self.is_backward:
            return self._list_links(self.terrain.links.back, node, count)
        return self._list_links(self.terrain.links, node, count)

    def relax_batch(self, state: SweepState) -> int:
        if (
            self.lattice.wraps
            or self.lattice.hex_axis
            or self.lattice.rows_differ
            or self.terrain.links.count
        ):
            return Neighbors.relax_batch(self, state)
        # The calls are inlined with constant arguments, so each case gets a loop of its own.
        if self.lattice.ndim == 2:
            return self._relax_by_source(state, 2)
        return self._relax_by_source(state, 3)

    def _relax_by_source(self, state: SweepState, ndim: int) -> int:
        if self.terrain.head_source(self.is_backward) == UNREAD:
            return self._relax_regular(state, ndim, UNREAD)
        if self.terrain.is_float32:
            return self._relax_regular(state, ndim, FLOAT32)
        return self._relax_regular(state, ndim, FLOAT64)

    def _relax_regular(self, state: SweepState, ndim: int, source: int) -> int:
        """For a grid on which every cell has the same moves, less those that walls rule out.

        It tries all neighbours, walls too, before it looks at the rules: a branch on each would
        mispredict, and would wait for each load in turn.
        """
        # A wall's cost rules out the step onto it, and the border lies beside no diagonal.
        rules_matter = (
            source == UNREAD
            or self.lattice.corners == NEVER
            or (self.lattice.corners != SQUEEZE and self.terrain.has_walls())
        )
        count = 0
        for at in range(state.batch_size):
            if at + LOOK_AHEAD < state.batch_size:
                self._prefetch(state, state.batch[at + LOOK_AHEAD].node, ndim, source)
            node, here = state.batch[at].node, state.batch[at].cost
            state.parents[node] = state.batch[at].parent
            base = self.terrain.step_base(node, source)
            if ndim == 2:  # the mask lets the compiler drop one of the nine tries
                better = self._try_plane(state, node, 0, here, base, source) & ~(1 << STAY)
            else:
                better = self._try_cube(state, node, here, base, source)
            if rules_matter and ndim == 2:
                better &= self.lattice.legal_2d[self._block_2d(node)]
            elif rules_matter and better:
                better &= self.lattice.legal_moves(self._block_3d(node, self._block_2d(node)), 0, 0)
            while better:
                move = lowest_bit(better)
                better &= better - 1
                head = node + self.lattice.offset[move]
                cost = here + self.terrain.step_price(0, move, base, head, source)
                state.costs[head] = state.improved[count].cost = cost
                state.improved[count].node = head
                state.improved[count].parent = node
                count += 1
        return count

    def _try_cube(self, state: SweepState, node: int, here: float, base: float, source: int) -> int:
        """The moves that would lower a neighbour's cost."""
        plane = self.lattice.plane
        if self.lattice.corners == NEVER:
            better = self._try_plane(state, node, 9, here, base, source) << 9
            better |= self._try(state, node - plane, 4, here, base, source) << 4
            return better | self._try(state, node + plane, 22, here, base, source) << 22
        # Written out, the 27 tries spill registers, which can slow the sweep by a fifth.
        better, middle = 0, node - plane
        for move in range(0, 27, 9):
            better |= self._try_plane(state, middle, move, here, base, source) << move
            middle += plane
        return better

    def _prefetch(self, state: SweepState, node: int, ndim: int, source: int) -> None:
        self._prefetch_plane(state, node, source)
        if ndim == 3:
            self._prefetch_plane(state, node - self.lattice.plane, source)
            self._prefetch_plane(state, node + self.lattice.plane, source)

    def _prefetch_plane(self, state: SweepState, node: int, source: int) -> None:
        stride = self.lattice.stride
        prefetch(cython.address(state.costs[node - stride]))
        prefetch(cython.address(state.costs[node + stride]))
        if source == FLOAT32:
            prefetch(cython.address(self.terrain.costs32[node - stride]))
            prefetch(cython.address(self.terrain.costs32[node]))
            prefetch(cython.address(self.terrain.costs32[node + stride]))

    def _try_plane(
        self, state: SweepState, middle: int, move: int, here: float, base: float, source: int
    ) -> int:
        stride = self.lattice.stride
        above = self._try_row(state, middle - stride, move, here, base, source)
        level = self._try_row(state, middle, move + 3, here, base, source)
        below = self._try_row(state, middle + stride, move + 6, here, base, source)
        return above + 8 * level + 64 * below

    def _try_row(
        self, state: SweepState, middle: int, move: int, here: float, base: float, source: int
    ) -> int:
        left = self._try(state, middle - 1, move, here, base, source)
        centre = self._try(state, middle, move + 1, here, base, source)
        right = self._try(state, middle + 1, move + 2, here, base, source)
        return left + 2 * centre + 4 * right

    def _try(
        self, state: SweepState, head: int, move: int, here: float, base: float, source: int
    ) -> int:
        return here + self.terrain.step_price(0, move, base, head, source) < state.costs[head]

    def _list_moves(self, node: int, moves: int, line: int) -> int:
        self.listed = moves
        if self._is_rounded():
            count = 0
            while moves:
                move = lowest_bit(moves)
                moves &= moves - 1
                self.heads[count] = node + self.lattice.offset[move]
                self.prices[count] = self.terrain.rounded_prices[move]
                count += 1
            return count
        source = self.terrain.head_source(self.is_backward)
        if source == UNREAD:
            return self._list_priced(node, moves, line, UNREAD)
        if source == FLOAT32:
            return self._list_priced(node, moves, line, FLOAT32)
        return self._list_priced(node, moves, line, FLOAT64)

    def _list_priced(self, node: int, moves: int, line: int, source: int) -> int:
        count, base = 0, self.terrain.step_base(node, source)
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            head = node + self.lattice.offset[move]
            self.prices[count] = self.terrain.step_price(line, move, base, head, source)
            self.heads[count] = head
            count += 1
        return count

    def _is_rounded(self) -> bool:
        return self.rounds and self.terrain.is_even()

    def _list_by_place(self, node: int) -> int:
        """For grids on which a cell's moves depend on where it lies, and for 3-D ones."""
        layer, row, col = 0, 0, 0
        if self.lattice.ndim == 2 or self.lattice.wraps:
            layer, row, col = self.lattice.locate(node)
        line = row if self.lattice.rows_differ else 0
        if self.lattice.wraps and self.lattice.touches_seam(layer, row, col):
            return self._list_across_seam(node, layer, row, col, line)
        block = self._block_2d(node)
        if self.lattice.ndim == 3:
            block = self._block_3d(node, block)
        return self._list_moves(node, self.lattice.legal_moves(block, row, col), line)

    def _list_across_seam(self, node: int, layer: int, row: int, col: int, line: int) -> int:
        block = 0
        for move in range(self.lattice.move_count):
            if self.terrain.is_free(self.lattice.wrapped_neighbor(layer, row, col, move)):
                block |= 1 << move
        moves = self.lattice.legal_moves(block, row, col)
        self.listed = moves
        source = self.terrain.head_source(self.is_backward)
        count, base = 0, self.terrain.step_base(node, source)
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            head = self.lattice.wrapped_neighbor(layer, row, col, move)
            self.heads[count] = head
            self.prices[count] = (
                self.terrain.rounded_prices[move]
                if self._is_rounded()
                else self.terrain.step_price(line, move, base, head, source)
            )
            count += 1
        return count

    def _list_links(self, links: Links, node: int, count: int) -> int:
        link = links.first_from(node)
        while link < links.count and links.tails[link] == node:
            if self.terrain.is_free(links.heads[link]):
                if count == self.heads.shape[0]:
                    self.grow()
                self.heads[count], self.prices[count] = links.heads[link], links.costs[link]
                count += 1
            link += 1
        return count

    def _block_2d(self, node: int) -> int:
        # Rows are whole bytes apart, so one shift serves all three.
        at, shift, row = (node - 1) >> 3, (node - 1) & 7, self.lattice.stride >> 3
        above, level, below = self._word(at - row), self._word(at), self._word(at + row)
        return (
            ((above >> shift) & 7) | (((level >> shift) & 7) << 3) | (((below >> shift) & 7) << 6)
        )

    def _block_3d(self, node: int, own_layer: int) -> int:
        plane = self.lattice.plane
        return (
            self._block_2d(node - plane) | (own_layer << 9) | (self._block_2d(node + plane) << 18)
        )

    def _word(self, at: int) -> int:
        return load_word(
            cython.address(self.terrain.free[at]), cython.address(self.terrain.free[at + 7])
        )
