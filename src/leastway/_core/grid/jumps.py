"""Successors on 2-D ground that is mostly even, where most paths are reorderings of one another.

Jump point search (Harabor and Grastien 2011, 2014; Baier's JPS4 for 4 neighbours) follows only
the canonical order, and opens only the cells at which a wall forces a turn. With `leaps` off it
opens every cell on the way, which is canonical A* (Sturtevant and Rabin 2016).

A move is pruned only for the sake of another way through the 3 x 3 cells round the mover, so the
rules hold wherever those cost the same and have no barrier among them. Jumps stop elsewhere, and go
on in single steps (compare Carlson and others, "Optimal Pathfinding on Weighted Grid Maps", 2023).
"""

import cython

from leastway._core.grid.moves import canonical_moves

if not cython.compiled:
    from leastway._core.base.codes import EAST, MOVE_BITS, NEVER, NORTH, SOUTH, STAY, WEST
    from leastway._core.base.lists import IntList
    from leastway._core.base.machine import INF, highest_bit, load_word, lowest_bit
    from leastway._core.grid.heuristic import GridHeuristic
    from leastway._core.grid.stops import Stops
    from leastway._core.grid.terrain import Terrain
    from leastway._core.search.best_first import Expander, Search

    SCAN_BITS, LONGEST_JUMP = 56, 2048

LEAST_ROUNDED = 1e-280  # a lower price has too few bits to be rounded
SPLITTER = 2.0**19 + 1  # leaves a double 34 of its bits (Veltkamp)
EXACT_MARGINS = 2.0**49  # a sum of so many margins still shows one more


class Jumps(Expander):
    """A "slant" is a move that scans sideways at each step: a diagonal, or with 4 neighbours a
    vertical move. The cell at which a scan leaves a slant is never opened, so a node's parent
    lies a slant and then a straight run away. Rows and columns here count the border.

    The prices are those on the `ground` of the node in hand. A node that a link led to has STAY
    for its move, as the start has.
    """

    def __init__(self, terrain: Terrain, stops: Stops) -> None:
        self.terrain = terrain
        self.stops = stops
        self.bits = self.stops.bits
        self.stride = terrain.lattice.stride
        self.column_stride = self.stops.column_stride
        self.free, self.east, self.west = self.stops.free_rows, self.stops.east, self.stops.west
        self.south, self.north = self.stops.south, self.stops.north
        self.uneven = self.stops.uneven_rows
        self.has_diagonals = terrain.lattice.corners != NEVER
        self.canonical = canonical_moves(terrain.lattice.corners)
        self.if_even = GridHeuristic(terrain, True, True)

        self._price_ground(terrain.even_cost)
        self.per_column, self.per_row = self.across_price, self.down_price
        self.diagonal_saving = 0.0
        if self.has_diagonals:
            self.diagonal_saving = self.across_price + self.down_price - self.slant_price

    def aim(self, start: int, goals: IntList, leaps: bool, asks_heuristic: bool) -> int:
        """Leaps need there to be one goal, which is free. Unless it `asks_heuristic`, so does
        the estimate, which is then worked out here from the row and column in hand. Without
        leaps the ground must be even."""
        self.goal = goals.items[0] if goals.size else start
        self.goal_row, self.goal_col = self.goal // self.stride, self.goal % self.stride
        self.leaps, self.asks_heuristic = leaps, asks_heuristic
        self.is_mixed, self.has_portals = not self.terrain.has_canonical_paths(), False
        if self.ground != self.terrain.even_cost:
            self._price_ground(self.terrain.even_cost)
        if self.is_mixed and not asks_heuristic:
            self._aim_past_shortcuts(start, goals)
        return 0

    def expand(self, search: Search, node: int) -> int:
        self.parent = node
        if not self.leaps:
            return self._step_from(search, node)
        # Passed down as a constant, `is_mixed` leaves even ground a loop without those tests.
        if self.is_mixed:
            return self._expand_mixed(search, node)
        return self._jump_from(search, node, False)

    def _expand_mixed(self, search: Search, node: int) -> int:
        if self.terrain.cost_at(node) != self.ground:
            self._price_ground(self.terrain.cost_at(node))
        if 2 * search.reopened > search.expanded + 64:
            self.most_saved = INF  # or reopening could take exponential time
        if self._is_uneven(node) or search.records[node].g >= self.exact_below:
            return self._step_out(search, node)
        return self._jump_from(search, node, True)

    def _step_from(self, search: Search, node: int) -> int:
        row, col = node // self.stride, node % self.stride
        g = search.records[node].g
        moves = self._moves(node, search.records[node].mark & MOVE_BITS)
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            d_row, d_col = self.terrain.lattice.d_row[move], self.terrain.lattice.d_col[move]
            head = node + self.terrain.lattice.offset[move]
            g_head = g + self.terrain.rounded_prices[move]
            self._offer(search, head, row + d_row, col + d_col, g_head, move, False)
        return 0

    def _jump_from(self, search: Search, node: int, is_mixed: bool) -> int:
        row, col = node // self.stride, node % self.stride
        g = search.records[node].g
        moves = self._moves(node, search.records[node].mark & MOVE_BITS)
        # A jump is cut short, and resumed if its end is ever expanded, at a length in proportion
        # to the trip: a short trip must not scan a whole empty map.
        self.reach = cython.cast(
            cython.int, min(search.frontier.key * self.steps_per_price, LONGEST_JUMP)
        )
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            d_row, d_col = self.terrain.lattice.d_row[move], self.terrain.lattice.d_col[move]
            if d_row == 0:
                self._jump_across(search, node, row, col, g, d_col, is_mixed)
            elif d_col == 0 and self.has_diagonals:
                self._jump_down(search, node, row, col, g, d_row, is_mixed)
            else:
                self._slant(search, node, row, col, g, d_row, d_col, is_mixed)
        return 0

    def _aim_past_shortcuts(self, start: int, goals: IntList) -> int:
        """Cheap cells leave two bounds: the estimate for even ground less all that they could
        save, and its share at the cheapest cost. The first is far sharper while they are few,
        but it is not consistent, so the search must reopen nodes."""
        self.most_saved, self.least_share = INF, 0.0
        if self.per_column >= LEAST_ROUNDED:
            self.most_saved = self.stops.most_saved()
            self.least_share = self.terrain.cheapest / self.terrain.even_cost
            if self.terrain.links.count:
                self.if_even.aim(start, goals)
                self.has_portals = self.if_even.portal_count > 0
        return 0

    def _price_ground(self, cost: float) -> None:
        """Pruning counts on a detour being dearer by some margin. From a cost of `exact_below`
        on, the sums are too coarse to show it."""
        self.ground = cost
        self.across_price, self.down_price, self.slant_price = self.terrain.round_steps(cost)
        if self.across_price < LEAST_ROUNDED:
            self.steps_per_price = self.exact_below = 0.0
            if not self.has_diagonals:
                self.slant_price = self.down_price
            return
        if self.has_diagonals:
            margin = min(
                self.slant_price - max(self.across_price, self.down_price),
                self.across_price + self.down_price - self.slant_price,
            )
        else:
            self.slant_price, margin = self.down_price, min(self.across_price, self.down_price)
        self.steps_per_price, self.exact_below = 1 / self.across_price, margin * EXACT_MARGINS

    def _step_out(self, search: Search, node: int) -> int:
        row, col = node // self.stride, node % self.stride
        g, came_by = search.records[node].g, search.records[node].mark & MOVE_BITS
        moves = self._moves_on_mixed_ground(node, came_by if g < self.exact_below else STAY)
        source = self.terrain.head_source(False)
        base = self.terrain.step_base(node, source)
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            d_row, d_col = self.terrain.lattice.d_row[move], self.terrain.lattice.d_col[move]
            head = node + self.terrain.lattice.offset[move]
            if self.terrain.cost_at(head) != self.ground or self.exact_below == 0:
                price = self._rounded(self.terrain.step_price(0, move, base, head, source))
            elif d_row == 0:
                price = self.across_price
            else:
                price = self.slant_price if d_col else self.down_price
            self._offer(search, head, row + d_row, col + d_col, g + price, move, True)
        return self._take_links(search, node, g) if self.terrain.links.count else 0

    def _moves_on_mixed_ground(self, node: int, came_by: int) -> int:
        """The cells of this cost are even ground by themselves, and moves among them are pruned
        as if all others were walls. Every move that needs one of the others is made."""
        legal, alike = self._moves(node, STAY), self._block(node)
        if self.terrain.barriers.is_near(node):
            return self.terrain.unblocked(node, legal, False)
        for move in range(9):
            if self.terrain.cost_at(node + self.terrain.lattice.offset[move]) != self.ground:
                alike &= ~(1 << move)
        within = self.canonical[512 * STAY + alike]
        if not within & (1 << (2 * STAY - came_by)):
            return legal
        return self.canonical[512 * came_by + alike] | (legal & ~within)

    def _take_links(self, search: Search, node: int, g: float) -> int:
        link = self.terrain.links.first_from(node)
        while link >= 0:
            head, price = self.terrain.links.heads[link], self.terrain.links.costs[link]
            if self._is_free(head):
                row, col = head // self.stride, head % self.stride
                self._offer(search, head, row, col, g + self._rounded(price), STAY, True)
            link = self.terrain.links.after[link]
        return 0

    def _rounded(self, price: float) -> float:
        """With few bits to a price, sums are exact and equal routes tie."""
        scaled = price * SPLITTER
        return scaled - (scaled - price)

    def _slant(
        self,
        search: Search,
        node: int,
        row: int,
        col: int,
        g: float,
        d_row: int,
        d_col: int,
        is_mixed: bool,
    ) -> int:
        """The first step must be legal."""
        move = STAY + 3 * d_row + d_col
        sideways = (
            (1 << (STAY + 3 * d_row)) | (1 << (STAY + d_col))
            if d_col
            else (1 << EAST) | (1 << WEST)
        )
        toward_goal = (self.goal_row - row) * d_row
        if d_col:
            toward_goal = min(toward_goal, (self.goal_col - col) * d_col)
        steps_left = min(max(toward_goal, 0) + (self.reach >> 3) + 2, LONGEST_JUMP)
        while True:
            node += d_row * self.stride + d_col
            row += d_row
            col += d_col
            g += self.slant_price
            steps_left -= 1
            search.passed_over += 1
            moves = self._moves(node, move)
            if (
                moves & ~(sideways | (1 << move))
                or node == self.goal
                or steps_left == 0
                or (is_mixed and self._is_uneven(node))
            ):
                return self._offer(search, node, row, col, g, move, is_mixed)
            if d_col:
                self._jump_across(search, node, row, col, g, d_col, is_mixed)
                self._jump_down(search, node, row, col, g, d_row, is_mixed)
            else:
                self._jump_across(search, node, row, col, g, 1, is_mixed)
                self._jump_across(search, node, row, col, g, -1, is_mixed)
            if not moves & (1 << move):
                return 0

    def _jump_across(
        self, search: Search, node: int, row: int, col: int, g: float, d_col: int, is_mixed: bool
    ) -> int:
        run = self._scan_up(self.east + node) if d_col > 0 else self._scan_down(self.west + node)
        if row == self.goal_row and 0 < (self.goal_col - col) * d_col <= run:
            run = (self.goal_col - col) * d_col
        end = node + run * d_col
        if not self._is_free(end):
            return 0
        g += run * self.across_price
        return self._offer(
            search, end, row, col + run * d_col, g, EAST if d_col > 0 else WEST, is_mixed
        )

    def _jump_down(
        self, search: Search, node: int, row: int, col: int, g: float, d_row: int, is_mixed: bool
    ) -> int:
        at = col * self.column_stride + row
        run = self._scan_up(self.south + at) if d_row > 0 else self._scan_down(self.north + at)
        if col == self.goal_col and 0 < (self.goal_row - row) * d_row <= run:
            run = (self.goal_row - row) * d_row
        end = node + run * d_row * self.stride
        if not self._is_free(end):
            return 0
        g += run * self.down_price
        return self._offer(
            search, end, row + run * d_row, col, g, SOUTH if d_row > 0 else NORTH, is_mixed
        )

    def _offer(
        self, search: Search, node: int, row: int, col: int, g: float, move: int, is_mixed: bool
    ) -> int:
        if search.records[node].mark >= search.stamp and g >= search.records[node].g:
            return 0
        if self.asks_heuristic:
            h = search.heuristic.estimate(node)
        else:
            rows, cols = abs(row - self.goal_row), abs(col - self.goal_col)
            h = (
                rows * self.per_row
                + cols * self.per_column
                - min(rows, cols) * self.diagonal_saving
            )
            if is_mixed:
                if self.has_portals:
                    h = self.if_even.estimate(node)
                h = max(h - self.most_saved, h * self.least_share)
        return search.open(node, g, h, self.parent, move)

    def _scan_up(self, bit: int) -> int:
        """How far above `bit` the next stop lies; or a length past `reach` that holds none."""
        run = 0
        while True:
            at = bit + run + 1
            word = self._word(at >> 3) >> (at & 7)
            if word:
                return run + 1 + lowest_bit(word)
            run += SCAN_BITS
            if run > self.reach:
                return run

    def _scan_down(self, bit: int) -> int:
        run = 0
        while True:
            at = bit - run - 1
            with cython.overflowcheck(False):  # the bits above `at` are meant to fall off
                word = self._word((at >> 3) - 7) << (7 - (at & 7))
            if word:
                return run + 64 - highest_bit(word)
            run += SCAN_BITS
            if run > self.reach:
                return run

    def _moves(self, node: int, came_by: int) -> int:
        return self.canonical[512 * came_by + self._block(node)]

    def _block(self, node: int) -> int:
        at, shift, row = (self.free + node - 1) >> 3, (node - 1) & 7, self.stride >> 3
        above, level, below = self._word(at - row), self._word(at), self._word(at + row)
        return (
            ((above >> shift) & 7) | (((level >> shift) & 7) << 3) | (((below >> shift) & 7) << 6)
        )

    def _is_uneven(self, node: int) -> bool:
        return (self.bits[(self.uneven + node) >> 3] >> (node & 7)) & 1

    def _is_free(self, node: int) -> bool:
        return (self.bits[(self.free + node) >> 3] >> (node & 7)) & 1

    def _word(self, at: int) -> int:
        return load_word(cython.address(self.bits[at]), cython.address(self.bits[at + 7]))
