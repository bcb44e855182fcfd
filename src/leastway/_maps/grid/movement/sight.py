"""Straight legs on a grid: whether one is clear, and a path pulled tight into them."""

from __future__ import annotations

import math
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from leastway._core.base.lists import IntList
from leastway._core.grid.terrain import Terrain
from leastway._core.methods.any_angle import AnyAngle
from leastway._core.movement.sight import Sight
from leastway._core.movement.tighten import no_dearer
from leastway._maps.avoidance import Avoidance
from leastway._maps.grid.movement.hex_lines import HexLines
from leastway._maps.grid.rules import check_legs, refuse_wrap
from leastway.errors import InputError, warn
from leastway.path import Path, Status

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._core.routing.router import Router
    from leastway._maps.grid.snapshot import GridSnapshot


def line_of_sight(grid: GridSnapshot, a: Any, b: Any, avoid: Any) -> bool:
    grid.refuse_slopes("line_of_sight")
    ends = grid.names.node(a, "a"), grid.names.node(b, "b")
    if grid.frame is None or not grid.frame.geographic or grid.rules.wrap != (False, True):
        refuse_wrap(grid.lattice, "line_of_sight")
    elif 2 * abs(grid.names.label(ends[0])[1] - grid.names.label(ends[1])[1]) > grid.names.shape[1]:
        warn("line_of_sight looks across the raster, though the way over its seam is shorter")
    lender = grid.lender(avoid)
    if isinstance(lender, Avoidance):
        lender = lender.without(ends[1])
    elif grid.rules.layout is None:
        return Sight(grid.terrain).sees(*ends)  # it keeps the GIL, so no edit can come between
    with grid.borrowed(lender) as router:
        router.admit(ends[0])
        terrain = cast(Terrain, router.workspace.topology)
        if grid.rules.layout is None:
            return Sight(terrain).sees(*ends)
        return HexLines(grid, terrain, True).price(*ends) < math.inf


def smooth(grid: GridSnapshot, path: Any, avoid: Any) -> Path:
    is_path = isinstance(path, Path)
    nodes = grid.names.nodes(path.nodes if is_path else path, "path")
    if not is_path and not len(nodes):
        raise InputError("the path to smooth has no cells")
    grid.refuse_slopes("smooth")
    check_legs(grid.lattice, grid.rules, "smooth")
    layout = grid.rules.layout
    smoothed = Path(grid.names.labels(nodes[:0]), math.inf, Status.FOUND, 0, "smooth", None, layout)
    if len(nodes):
        # Each leg of a trip is pulled apart from the others, so that no stop is cut off.
        last = (len(nodes) - 1,)
        ends = path._stops if is_path and path._stops[-1:] == last else last
        with grid.borrowed(grid.lender(avoid)) as router:
            router.admit(nodes.item(0))
            if grid.terrain.is_wall(nodes[0]):
                raise InputError(f"path[0] {grid.names.label(int(nodes[0]))} is a wall")
            parts = pairwise([0, *ends])
            cells, costs = zip(
                *[_pulled(grid, router, nodes, *part) for part in parts], strict=True
            )
        smoothed.nodes = np.concatenate([cells[0], *[leg[1:] for leg in cells[1:]]])
        smoothed.cost = sum(costs)
        smoothed._stops = tuple(accumulate(len(leg) - 1 for leg in cells))
    if is_path:
        smoothed.cost = no_dearer(smoothed.cost, path.cost)
        for name in ("status", "expanded", "algorithm", "trace", "_failure"):
            setattr(smoothed, name, getattr(path, name))
    return smoothed


def _pulled(
    grid: GridSnapshot, router: Router, nodes: NDArray[np.intc], first: int, last: int
) -> tuple[NDArray[np.int64], float]:
    """The waypoints from position `first` to `last`, and their cost."""
    if grid.rules.layout is not None:
        kept, prices = HexLines(grid, cast(Terrain, router.workspace.topology)).pull(
            nodes[first : last + 1].tolist()
        )
        if math.inf in prices:
            raise _blocked(grid, router, nodes, first + prices.index(math.inf) + 1)
        return grid.names.labels(np.array(kept)), math.fsum(prices)
    tightener, trail = router.method(AnyAngle).need_tightener(), IntList()
    if (cost := tightener.tighten_nodes(nodes[first : last + 1], trail)) == math.inf:
        raise _blocked(grid, router, nodes, first + tightener.bad_leg)
    return grid.lattice.cells_of(trail), cost


def _blocked(grid: GridSnapshot, router: Router, nodes: NDArray[np.intc], at: int) -> InputError:
    a, b = map(grid.names.label, nodes[at - 1 : at + 1].tolist())
    wall = "a wall" if router.workspace.overlay is None else "a wall or an avoided cell"
    return InputError(f"{wall} blocks the way from path[{at - 1}] {a} to path[{at}] {b}")
