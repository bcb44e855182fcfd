"""A cost field over a chunked raster: checks the question, and makes the lazy answer."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import inf
from typing import Any

import numpy as np

from leastway import _arrays, _checks
from leastway._maps.grid.rules import Rules, check_rules
from leastway._maps.query import dearest_allowed
from leastway._names.cells import CellNames
from leastway.errors import InputError, InputTypeError
from leastway.grid import Grid
from leastway.integrations.dask._chunk import Sources, filler
from leastway.integrations.dask._exchange import Exchange
from leastway.integrations.dask._graphs import Index, array_of, need_dask
from leastway.integrations.dask._layers import Raster, warn_if_placed

_MOVES = {"diagonal": False, "corners": "avoid", "step_cost": "enter", "diagonal_cost": None}
_GEOMETRY = ("spacing", "wrap", "transform", "crs")
_SLOPES = ("slope_cost", "max_slope")
_AS_COSTS = "put it in the costs, as in dask.array.where(is_wall, inf, costs)"
_REFUSED = {
    "any_angle": "chunks exchange the costs of steps, which do not give the continuous field",
    "workers": "Dask's scheduler decides how many there are",
    "progress": "the amount of work is not known beforehand; Dask's dashboard shows the tasks",
    **dict.fromkeys(("walls", "walkable", "avoid"), _AS_COSTS),
    **dict.fromkeys(("tiles", "legend"), "turn the codes into costs first, with map_blocks"),
}


def field_from(
    costs: Any,
    sources: Any,
    *,
    elevation: Any = None,
    initial: Any = None,
    max_cost: float = inf,
    **rules: Any,
) -> Any:
    """`Grid(costs=costs, **rules).field_from(sources).costs` as a Dask array, for a raster that is
    too large for memory.

    >>> import dask.array as da
    >>> from leastway.integrations.dask import field_from
    >>> field_from(da.ones((2, 4), chunks=2), [(0, 0)]).compute()
    array([[0., 1., 2., 3.],
           [1., 2., 3., 4.]])

    The call itself works out the costs on the chunks' edges, on Dask's current scheduler. The array
    is lazy: each of its chunks comes from those edges and from one more reading of its own costs.

    Args:
        costs: A Dask or NumPy array, or a DataArray of either. With `elevation` it may be None.
        elevation: The same, for `slope_cost` and `max_slope`.
        initial: A starting cost for each source.
        max_cost: Cells that cost more are inf, and chunks beyond them are never read.
        rules: Those of `Grid`: `diagonal`, `corners`, `step_cost`, `spacing`, `diagonal_cost`,
            `wrap`, `transform`, `crs`, `slope_cost` and `max_slope`.
    """
    need_dask()
    _check_names(rules)
    given = {"costs": costs, "elevation": elevation}
    if not (given := {name: array for name, array in given.items() if array is not None}):
        raise InputError("a field needs costs, or elevation=")
    raster = Raster(given)
    if rules.get("transform") is None and rules.get("spacing") is None:
        warn_if_placed(given)
    rules = _checked_rules(rules, raster)
    sources, limit = _checked_sources(sources, initial, max_cost, raster.shape)
    exchange = Exchange(raster, rules, limit)
    exchange.add_sources(sources)
    exchange.run()
    # Not the optimized tasks: the caller may compute this field together with the costs.
    tasks = raster.tasks(optimized=False)

    def task_for(index: Index) -> Any:
        if (chunk := exchange.chunks.get(index)) and chunk.checksum is not None:
            return filler(chunk), *tasks.keys_at(index)
        shape = [sizes[at] for sizes, at in zip(raster.chunks, index, strict=True)]
        return (partial(np.full, shape, inf),)

    return array_of("field", raster.chunks, task_for, tasks.graph)


def _check_names(rules: dict[str, Any]) -> None:
    taken = [*_MOVES, *_GEOMETRY, *_SLOPES]
    for name in rules:
        if name in _REFUSED:
            raise InputError(f"a field on Dask takes no {name}=: {_REFUSED[name]}")
        if name not in taken:
            raise InputTypeError(f"{name}= is not a rule; the rules are {', '.join(taken)}")


def _checked_rules(given: dict[str, Any], raster: Raster) -> dict[str, Any]:
    """The rules for a Grid, with a spacing and a wrap for each axis in place of any transform."""
    shape, (spacing, wrap, transform, crs) = raster.shape, map(given.get, _GEOMETRY)
    if transform is not None or crs is not None:
        from leastway._geometry.measures import measured
        from leastway._geometry.transforms import read_frame
        from leastway._rasters.units import spacing_under_heights

        frame = read_frame(transform, crs, shape)
        spacing, wrap = measured(frame, shape, spacing, wrap)
        if (heights := raster.layers[-1]).name == "elevation" and given.get("spacing") is None:
            spacing = spacing_under_heights(frame, shape, spacing, heights, given.get("slope_cost"))
    moves = {name: given.get(name, default) for name, default in _MOVES.items()}
    moves |= {"spacing": spacing, "wrap": wrap, "layout": None}
    checked = check_rules(shape, Rules(**moves))
    rules = {name: getattr(checked, name) for name in _MOVES}
    rules |= {name: given[name] for name in _SLOPES if name in given}
    # A grid of one cell gives the other errors and warnings, once and before any work.
    cells: dict[str, Any] = {layer.name: np.ones([1] * len(shape)) for layer in raster.layers}
    Grid(**cells, **rules)
    if not checked.diagonal:
        del rules["corners"]
    return {**rules, "spacing": checked.spacing, "wrap": checked.wrap}


def _checked_sources(
    sources: Any, initial: Any, max_cost: float, shape: tuple[int, ...]
) -> tuple[Sources, float]:
    """The sources that start within `max_cost`, and the limit that it sets."""
    if _arrays.is_collection(initial):
        _checks.in_order(sources, "sources", "initial")
    _checks.only_keys(sources, "sources")
    sources, initial = (list(it) if isinstance(it, Iterator) else it for it in (sources, initial))
    sources = list(sources) if isinstance(sources, dict) else sources
    places = [_AlongAxis(shape, axis).nodes(sources, "sources") for axis in range(len(shape))]
    count = len(places[0])
    # A grid of one cell checks `initial` and `max_cost`, with the usual errors.
    Grid(costs=[[1]]).field_from(np.zeros((count, 2), int), initial=initial, max_cost=max_cost)
    totals = _arrays.one_for_each(0 if initial is None else initial, count, "initial", "sources")
    limit = inf if max_cost is None else dearest_allowed(_checks.real(max_cost, "max_cost"))
    is_kept = (totals <= limit) & (totals < inf)
    return Sources(np.stack(places, axis=1, dtype=np.intp)[is_kept] - 1, totals[is_kept]), limit


class _AlongAxis(CellNames):
    """Reads cells as a grid does, but numbers them from 1 along one axis alone. Node numbers have
    32 bits, and the raster may have more cells than those can count."""

    def __init__(self, shape: tuple[int, ...], axis: int) -> None:
        super().__init__(shape, None)
        self.strides = tuple(int(other == axis) for other in range(len(shape)))
        self.quick_node = lambda _: -1
