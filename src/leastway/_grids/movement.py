"""Paths that a body can follow on a grid: straight legs at any angle, and few turns."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _checks
from leastway._core.sight import Sight
from leastway._core.tighten import Tightener
from leastway._core.turns import TurnRouter
from leastway._grids.hex_lines import HexLines
from leastway.errors import InputError
from leastway.path import Path, Status

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._grids.base import CellMap
    from leastway._maps.query import Query
    from leastway.grid import Grid

# On even ground no path of steps is this many times as long as the line that it follows.
_MOST_STRETCH = 2.0


def find(
    grid: Grid, start: Any, goals: Any, is_one: bool, query: Query, any_angle: Any, turn_cost: Any
) -> Path:
    """`goals` is one cell if `is_one`."""
    any_angle = _checks.flag(any_angle, "any_angle")
    turn_cost = _checks.non_negative(turn_cost, "turn_cost")
    if turn_cost > _checks.LARGEST_COST:
        raise InputError(f"turn_cost must be at most {_checks.LARGEST_COST:g}, not {turn_cost:g}")
    if any_angle and turn_cost:
        raise InputError(
            "turn_cost counts turns between steps, and an any-angle path has legs in their "
            "place; give any_angle or turn_cost, not both"
        )
    if turn_cost and query.algorithm not in ("auto", "astar", "dijkstra"):
        raise InputError(
            f"algorithm={query.algorithm!r} does not know which way a path is heading, so it "
            "takes no turn_cost; use 'astar'"
        )
    names = grid._names
    source = names.node(start, "start")
    targets = names.nodes([names.label(names.node(goals, "goal"))] if is_one else goals, "goals")
    with grid._borrowed() as router:
        grid._check_fit(query, router.atlas, len(targets))
        if turn_cost:
            path = _with_turns(grid, router, source, targets, query, turn_cost)
        elif any_angle and grid._rules.diagonal:
            path = _at_any_angle(grid, router, source, targets, query)
        elif any_angle:
            with _with_diagonals(grid, router.atlas) as other:
                path = _at_any_angle(grid, other, source, targets, query)
        else:
            path = _by_steps(grid, router, source, targets, query)
    path.trace = query.trace()
    return path


def line_of_sight(grid: CellMap, a: Any, b: Any) -> bool:
    _refuse_wrap(grid, "line_of_sight")
    ends = grid._names.node(a, "a"), grid._names.node(b, "b")
    if grid._rules.layout is not None:
        with grid._pinned() as pool:
            return HexLines(pool.atlas, grid._rules).price(*ends) < math.inf
    # The walk keeps the GIL, so no edit can change the map under it.
    terrain: Any = grid._pool.atlas
    return Sight(terrain, 2.0).sees(*ends)


def smooth(grid: CellMap, path: Any) -> Path:
    is_path = isinstance(path, Path)
    nodes = grid._names.nodes(path.nodes if is_path else path, "path")
    if not is_path and not len(nodes):
        raise InputError("the path to smooth has no cells")
    _refuse_wrap(grid, "smooth")
    layout = grid._rules.layout
    cells, cost = grid._names.labels(nodes), math.inf
    with grid._borrowed() as router:
        tightener = _tightener(grid, router, "smooth") if layout is None else None
        if len(nodes) and router.atlas.read(nodes[0]) == math.inf:
            raise InputError(f"path[0] {grid._names.label(int(nodes[0]))} is a wall")
        if len(nodes) and tightener is not None:
            if (cost := tightener.tighten_nodes(nodes, router.trail)) == math.inf:
                raise _blocked(grid, nodes, tightener.bad_leg)
            cells = grid._lattice.cells_of(router.trail)
        elif len(nodes):
            kept, prices = HexLines(router.atlas, grid._rules).pull(nodes.tolist())
            if math.inf in prices:
                raise _blocked(grid, nodes, prices.index(math.inf) + 1)
            cells, cost = grid._names.labels(np.array(kept)), math.fsum(prices)
    if not is_path:
        return Path(cells, cost, Status.FOUND, 0, "smooth", None, layout)
    cost = _no_dearer(cost, path.cost)
    smoothed = Path(cells, cost, path.status, path.expanded, path.algorithm, None, layout)
    smoothed.trace = path.trace
    return smoothed


def _blocked(grid: CellMap, nodes: NDArray[Any], at: int) -> InputError:
    a, b = map(grid._names.label, nodes[at - 1 : at + 1].tolist())
    return InputError(f"a wall blocks the way from path[{at - 1}] {a} to path[{at}] {b}")


def _by_steps(grid: Grid, router: Any, source: int, targets: NDArray[Any], query: Query) -> Path:
    label = grid._names.label
    query.hand_to(router, label, lambda: list(map(label, targets.tolist())))
    router.route_to_nearest(source, targets)
    return grid._answer(router)


def _with_turns(
    grid: Grid, lender: Any, source: int, targets: NDArray[Any], query: Query, turn_cost: float
) -> Path:
    router = lender.turn_router = lender.turn_router or TurnRouter(lender.atlas)
    label, cell_of = grid._names.label, router.states.cell_of
    try:
        query.hand_to(
            router, lambda state: label(cell_of(state)), lambda: list(map(label, targets.tolist()))
        )
        router.charge(turn_cost)
        router.route_to_nearest(source, targets)
        return grid._answer(router)
    finally:
        router.clear_plan()
        router.charge(0.0)


@contextmanager
def _with_diagonals(grid: Grid, terrain: Any) -> Iterator[Any]:
    """A router that also takes the diagonal steps that touch no wall. Straight steps alone tie so
    often that they would pass obstacles on the long side."""
    if terrain.twin is None:
        rules = grid._rules._replace(diagonal=True, corners="avoid")
        terrain.twin = grid._under_rules(terrain, rules, with_costs=True)
    pool = terrain.twin
    router = pool.borrow()
    try:
        yield router
    finally:
        pool.give_back(router)


def _at_any_angle(
    grid: Grid, router: Any, source: int, targets: NDArray[Any], query: Query
) -> Path:
    tightener = _tightener(grid, router, "any_angle")

    def search(max_cost: float) -> Path:
        query.max_cost = max_cost
        path = _by_steps(grid, router, source, targets, query)
        if len(path):
            path.cost = _no_dearer(tightener.tighten(router.trail), path.cost)
            path.nodes = grid._lattice.cells_of(router.trail)
        return path

    # Steps that cost more than the limit may still pull tight to within it.
    max_cost, deadline = query.max_cost, monotonic() + query.timeout
    path = search(max_cost * _MOST_STRETCH)
    if not len(path) or path.cost <= max_cost * (1 + 1e-12):
        return path
    if not query.closest:
        return Path(path.nodes[:0], math.inf, Status.LIMIT, path.expanded, path.algorithm)
    query.max_expansions = max(query.max_expansions - path.expanded, 0)
    query.timeout = max(deadline - monotonic(), 0.0)
    nearer = search(max_cost)
    nearer.expanded += path.expanded
    return nearer


def _tightener(grid: CellMap, router: Any, feature: str) -> Any:
    if router.tightener is None:
        _refuse_wrap(grid, feature)
        if grid._lattice.rows_differ:
            raise InputError(
                f"{feature} needs cells of one size, but this grid's rows differ; build it with "
                "one spacing for each axis"
            )
        sight = Sight(router.atlas, _norm_power(grid._rules.diagonal_cost, feature))
        router.tightener = Tightener(sight, router.watch)
    return router.tightener


def _norm_power(diagonal: float | None, feature: str) -> float:
    """The p of the p-norm in which a cell's diagonal has this length."""
    if diagonal is None:
        return 2.0
    if not 1 <= diagonal <= 2:
        raise InputError(
            f"{feature} needs a diagonal_cost from 1 to 2: at {diagonal:g} a straight line is "
            "not the shortest way"
        )
    return math.inf if diagonal == 1 else 1 / math.log2(diagonal)


def _refuse_wrap(grid: CellMap, feature: str) -> None:
    if grid._lattice.wraps:
        raise InputError(
            f"{feature} needs one straight line between two cells, and on a grid that wraps "
            "there are several; build the grid without wrap"
        )


def _no_dearer(cost: float, old_cost: float) -> float:
    """One leg and the steps along it are the same sum, but for the last bits."""
    return old_cost if old_cost < cost <= old_cost * (1 + 1e-9) else cost
