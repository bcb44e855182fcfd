"""Reads a graph's edges from dicts, lists, SciPy and NetworkX into three columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Set
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway import _arrays, _checks
from leastway._checks import brief
from leastway._geometry.crs import stated_crs
from leastway._geometry.points import Points
from leastway.errors import InputError, InputTypeError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Edges(NamedTuple):
    """`weights` may be None for all 1, and `nodes` None for just those that the edges name."""

    tails: Any
    heads: Any
    weights: Any
    nodes: Any = None


def from_python(source: Any) -> Edges:
    if hasattr(source, "adj") or hasattr(source, "tocoo") or hasattr(source, "columns"):
        raise InputTypeError(
            f"a {type(source).__name__} goes to Graph.from_networkx, from_scipy or from_arrays"
        )
    if isinstance(source, Mapping):
        return _from_adjacency(source)
    if isinstance(source, str | bytes) or not isinstance(source, Iterable):
        raise InputTypeError(f"a Graph takes an adjacency dict or edges, not {brief(source)}")
    if isinstance(source, np.ndarray) and len(fields := _arrays.column_names(source)) in (2, 3):
        return Edges(*[*(source[name] for name in fields), None][:3])
    edges, unweighted = Edges([], [], []), []
    for at, edge in enumerate(source.tolist() if isinstance(source, np.ndarray) else source):
        if not isinstance(edge, tuple | list | np.ndarray) or len(edge) not in (2, 3):
            raise InputTypeError(
                f"edge {at} must be (tail, head) or (tail, head, weight), not {brief(edge)}"
            )
        edges.tails.append(edge[0])
        edges.heads.append(edge[1])
        edges.weights.append(edge[2] if len(edge) == 3 else 1.0)
        if len(edge) == 2:
            unweighted.append(at)
    _warn_of_missing_weights(edges, unweighted, "weight")
    return edges


def _warn_of_missing_weights(edges: Edges, unweighted: list[int], name: str) -> None:
    if 0 < len(unweighted) < len(edges.tails):
        tail, head = edges.tails[unweighted[0]], edges.heads[unweighted[0]]
        warn(
            f"{len(unweighted):,} of {len(edges.tails):,} edges "
            f"{'has' if len(unweighted) == 1 else 'have'} no {name}, and each of those costs 1; "
            f"the first is from {brief(tail)} to {brief(head)}. Give every edge a weight"
        )


def _from_adjacency(adjacency: Mapping[Any, Any]) -> Edges:
    tails: list[Any] = []
    heads: list[Any] = []
    weights: list[Any] = []
    for tail, neighbors in adjacency.items():
        if not isinstance(neighbors, Mapping):
            raise InputTypeError(
                f"the neighbours of {brief(tail)} must be a dict of {{neighbour: weight}}, "
                f"not {brief(neighbors)}"
            )
        tails += [tail] * len(neighbors)
        heads += neighbors
        weights += neighbors.values()
    return Edges(tails, heads, weights, list(dict.fromkeys([*adjacency, *heads])))


def from_scipy(matrix: Any) -> Edges:
    if not hasattr(matrix, "tocoo"):
        raise InputTypeError(
            f"from_scipy takes a SciPy sparse matrix, not a {type(matrix).__name__}: in a dense "
            "one, zero could be a free edge or none"
        )
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"the matrix must be square, but has shape {matrix.shape}")
    entries = matrix.tocoo()
    weights = entries.data
    if getattr(matrix, "blocksize", (1, 1)) != (1, 1):
        # Zeros pad the blocks. They are closed and not removed, so other edges keep their numbers.
        weights = np.ma.masked_equal(weights, 0)
    return Edges(entries.row, entries.col, weights, np.arange(matrix.shape[0]))


def from_networkx(graph: Any, weight: Any) -> tuple[Edges, list[Any]]:
    """The edges, and the dict of attributes that each one has."""
    if not hasattr(graph, "adj"):
        raise InputTypeError(f"from_networkx takes a NetworkX graph, not a {type(graph).__name__}")
    tails, heads, records = [], [], []
    for tail, head, record in graph.edges(data=True):  # `list` would walk them twice, to count
        tails.append(tail)
        heads.append(head)
        records.append(record)
    if weight is None:
        return Edges(tails, heads, None, list(graph)), records
    if callable(weight):
        weights = [np.inf if v is None else v for v in map(weight, tails, heads, records)]
        return Edges(tails, heads, weights, list(graph)), records
    unweighted = [at for at, record in enumerate(records) if weight not in record]
    if records and len(unweighted) == len(records):
        present = sorted({repr(name) for record in records for name in record})
        if present or weight != "weight":
            raise InputError(
                f"no edge has the attribute {weight!r}; the edges have "
                f"{', '.join(present) or 'no attributes'}. With weight=None each edge costs 1"
            )
    edges = Edges(tails, heads, [record.get(weight, 1.0) for record in records], list(graph))
    _warn_of_missing_weights(edges, unweighted, f"attribute {weight!r}")
    return edges, records


def own_positions(graph: Any) -> Points | None:
    """The `x` and `y` of an OSMnx graph's nodes, in its CRS."""
    try:
        points = np.array([(data["x"], data["y"]) for _, data in graph.nodes(data=True)], float)
    except (KeyError, TypeError, ValueError):
        return None
    if points.ndim != 2 or not np.isfinite(points).all():
        return None
    return Points(points, *stated_crs(graph.graph.get("crs"), "the graph's crs"))


def checked_weights(
    weights: Any,
    tails: NDArray[Any],
    heads: NDArray[Any],
    label: Callable[[Any], Any] = lambda end: end,
) -> NDArray[np.float64]:
    """A new array. An error gives the `label` of each end."""

    def place(at: int) -> str:
        ends = brief(label(tails[at])), brief(label(heads[at]))
        return f"the weight of edge {at}, from {ends[0]} to {ends[1]},"

    if weights is None:
        return np.ones(len(tails))
    if not _arrays.is_array(weights):
        if isinstance(weights, str | bytes | Mapping | Set) or not np.iterable(weights):
            raise InputTypeError(f"weights must be a sequence of numbers, not {brief(weights)}")
        weights = list(weights)
        is_plain = set(map(type, weights)) <= {float, np.float64}
        weights = np.fromiter(weights, float if is_plain else object, len(weights))
    values = _arrays.with_mask(weights)
    if values.shape != tails.shape:
        raise InputError(f"there are {len(tails)} edges, but the weights have shape {values.shape}")
    values = _arrays.filled(_arrays.real_numbers(values, place).astype(np.float64), np.inf)
    if not (good := _checks.are_costs(values)).all():
        at = int(good.argmin())
        _checks.cost(values[at], place(at))
    return values


def check_ends(tails: NDArray[Any], heads: NDArray[Any]) -> None:
    """Refuse columns of different lengths, and the NaN that stands for an empty cell in one."""
    if len(tails) != len(heads):
        raise InputError(f"there are {len(tails)} tails but {len(heads)} heads")
    for name, ends in (("tail", tails), ("head", heads)):
        if ends.dtype == object:
            for at, end in enumerate(ends.tolist()):
                if (
                    end is None
                    or (isinstance(end, float) and end != end)
                    or _arrays.is_missing(end)
                ):
                    raise InputError(f"the {name} of edge {at} is missing: it is {end!r}")
