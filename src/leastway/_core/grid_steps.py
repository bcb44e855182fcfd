"""Single steps on any grid: squares, cubes or hexes, with costs, wrapping and links."""

import cython

if not cython.compiled:
    from leastway._core.codes import NEVER, SQUEEZE, STAY
    from leastway._core.machine import load_word, lowest_bit, prefetch
    from leastway._core.search import Guide, Space, Tally
    from leastway._core.terrain import Terrain

    UNREAD, NARROW, WIDE, LOOK_AHEAD = 0, 1, 2, 2


class GridSteps(Space):
    """With `ties` set, even ground has its rounded prices; otherwise the true ones.

    `listed` is the mask of the moves last listed. They come in its order, before any links.
    """

    def __init__(self, terrain: Terrain, guide: Guide, backward: bool) -> None:
        self.terrain = terrain
        self.lattice = terrain.lattice
        self.links = terrain.links_back if backward else terrain.links
        Space.__init__(self, guide, 26 + self.links.most_from_one)
        # How much of a step's price comes from the cell at its head, and from that at its tail.
        self.head_share = 0.5 if terrain.takes_mean else 0.0 if backward else 1.0
        self.tail_share = 1 - self.head_share
        self.ties = False

        # On a regular grid every cell has the same moves, less those that walls rule out.
        self.is_regular = not (
            self.lattice.wraps
            or self.lattice.hex_axis
            or self.lattice.rows_differ
            or self.links.count
        )
        self.weights = [0.0] * 27
        for move in range(self.lattice.move_count):
            self.weights[move] = self.lattice.lengths[0, move] * max(
                self.head_share, self.tail_share
            )

    def list_steps(self, node: int) -> int:
        if self.lattice.is_plain:
            moves = self.lattice.legal_2d[self._block_2d(node)]
            count = self._list_moves(node, moves, 0)
        else:
            count = self._list_by_place(node)
        return self._list_links(node, count) if self.links.count else count

    def list_gains(self, tally: Tally) -> int:
        if not self.is_regular:
            return Space.list_gains(self, tally)
        # The calls are inlined with constant arguments, so each case gets a loop of its own.
        if self.terrain.off_ground == 0 or self.head_share == 0:
            return self._list_regular_gains(tally, UNREAD)
        if self.terrain.is_narrow:
            return self._list_regular_gains(tally, NARROW)
        return self._list_regular_gains(tally, WIDE)

    def _list_regular_gains(self, tally: Tally, heads: int) -> int:
        """Tries all neighbours, walls too, before it looks at the rules: a branch on each would
        mispredict, and would wait for each load in turn.

        A step costs `weights[move]` times the sum of `base` and, unless UNREAD, its head's cost.
        """
        tails_in_base = (heads == UNREAD) + self.terrain.takes_mean
        # A wall's cost rules out the step onto it, and the border lies beside no diagonal.
        rules_matter = (
            heads == UNREAD
            or self.lattice.corners == NEVER
            or (self.lattice.corners != SQUEEZE and self.terrain.has_walls())
        )
        count = 0
        for at in range(tally.batch_size):
            if at + LOOK_AHEAD < tally.batch_size:
                self._foresee(tally, tally.batch[at + LOOK_AHEAD].node, heads)
            node, here = tally.batch[at].node, tally.batch[at].cost
            tally.parents[node] = tally.batch[at].parent
            base = tails_in_base * self._cost(node) if tails_in_base else 0.0
            gains = self._try_block(tally, node, here, base, heads)
            if rules_matter and self.lattice.ndim == 2:
                gains &= self.lattice.legal_2d[self._block_2d(node)]
            elif rules_matter and gains:
                gains &= self.lattice.legal_moves(self._block_3d(node, self._block_2d(node)), 0, 0)
            while gains:
                move = lowest_bit(gains)
                gains &= gains - 1
                head = node + self.lattice.offset[move]
                cost = here + self._price(head, move, base, heads)
                tally.costs[head] = tally.gains[count].cost = cost
                tally.gains[count].node = head
                tally.gains[count].parent = node
                count += 1
        return count

    def _try_block(self, tally: Tally, node: int, here: float, base: float, heads: int) -> int:
        """The moves that would beat the tally."""
        if self.lattice.ndim == 2:  # the mask lets the compiler drop one of the nine tries
            return self._try_plane(tally, node, 0, here, base, heads) & ~(1 << STAY)
        before, after = node - self.lattice.plane, node + self.lattice.plane
        gains = self._try_plane(tally, node, 9, here, base, heads) << 9
        if self.lattice.corners == NEVER:
            gains |= self._try(tally, before, 4, here, base, heads) << 4
            return gains | self._try(tally, after, 22, here, base, heads) << 22
        gains |= self._try_plane(tally, before, 0, here, base, heads)
        return gains | self._try_plane(tally, after, 18, here, base, heads) << 18

    def _foresee(self, tally: Tally, node: int, heads: int) -> None:
        self._foresee_plane(tally, node, heads)
        if self.lattice.ndim == 3:
            self._foresee_plane(tally, node - self.lattice.plane, heads)
            self._foresee_plane(tally, node + self.lattice.plane, heads)

    def _foresee_plane(self, tally: Tally, node: int, heads: int) -> None:
        stride = self.lattice.stride
        prefetch(cython.address(tally.costs[node - stride]))
        prefetch(cython.address(tally.costs[node + stride]))
        if heads == NARROW:
            prefetch(cython.address(self.terrain.narrow[node - stride]))
            prefetch(cython.address(self.terrain.narrow[node]))
            prefetch(cython.address(self.terrain.narrow[node + stride]))

    def _try_plane(
        self, tally: Tally, middle: int, move: int, here: float, base: float, heads: int
    ) -> int:
        stride = self.lattice.stride
        above = self._try_row(tally, middle - stride, move, here, base, heads)
        level = self._try_row(tally, middle, move + 3, here, base, heads)
        below = self._try_row(tally, middle + stride, move + 6, here, base, heads)
        return above + 8 * level + 64 * below

    def _try_row(
        self, tally: Tally, middle: int, move: int, here: float, base: float, heads: int
    ) -> int:
        left = self._try(tally, middle - 1, move, here, base, heads)
        centre = self._try(tally, middle, move + 1, here, base, heads)
        right = self._try(tally, middle + 1, move + 2, here, base, heads)
        return left + 2 * centre + 4 * right

    def _try(self, tally: Tally, head: int, move: int, here: float, base: float, heads: int) -> int:
        return here + self._price(head, move, base, heads) < tally.costs[head]

    def _price(self, head: int, move: int, base: float, heads: int) -> float:
        if heads != UNREAD:
            base += self.terrain.narrow[head] if heads == NARROW else self.terrain.wide[head]
        return self.weights[move] * base

    def _list_moves(self, node: int, moves: int, line: int) -> int:
        self.listed = moves
        count = 0
        if self.terrain.off_ground == 0 and not self.lattice.rows_differ:
            while moves:
                move = lowest_bit(moves)
                moves &= moves - 1
                self.heads[count] = node + self.lattice.offset[move]
                self.prices[count] = (
                    self.terrain.tied_prices[move] if self.ties else self.terrain.exact_prices[move]
                )
                count += 1
            return count
        from_tail, head_share = self.tail_share * self._cost(node), self.head_share
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            head = node + self.lattice.offset[move]
            price = self.lattice.lengths[line, move] * (from_tail + head_share * self._cost(head))
            self.heads[count] = head
            self.prices[count] = price
            count += 1
        return count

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
            if self.terrain.is_open(self.lattice.wrapped_neighbor(layer, row, col, move)):
                block |= 1 << move
        moves = self.lattice.legal_moves(block, row, col)
        self.listed = moves
        count = 0
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            head = self.lattice.wrapped_neighbor(layer, row, col, move)
            cost = self.tail_share * self._cost(node) + self.head_share * self._cost(head)
            self.heads[count] = head
            self.prices[count] = (
                self.terrain.tied_prices[move]
                if self.ties
                else self.lattice.lengths[line, move] * cost
            )
            count += 1
        return count

    def _list_links(self, node: int, count: int) -> int:
        link = self.links.first_from(node)
        while link < self.links.count and self.links.tails[link] == node:
            if self.terrain.is_open(self.links.heads[link]):
                self.heads[count] = self.links.heads[link]
                self.prices[count] = self.links.costs[link]
                count += 1
            link += 1
        return count

    def _cost(self, node: int) -> float:
        # Terrain.cost_at again, because a call to another module is not inlined.
        if self.terrain.off_ground == 0:
            return self.terrain.ground
        return self.terrain.narrow[node] if self.terrain.is_narrow else self.terrain.wide[node]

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
