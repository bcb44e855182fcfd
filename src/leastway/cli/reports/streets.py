"""A route as a person would tell it: street by street."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway._describe import shares_of, view_graph
from leastway._roads.place import Place

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import NDArray

    from leastway._describe import GraphView
    from leastway.graph import Graph
    from leastway.path import Path


class Stretch(NamedTuple):
    """`leg` counts the stops before it. `kind` is the class of a road that has no name."""

    leg: int
    name: str
    kind: str
    totals: dict[str, float]


def has_names(graph: Graph) -> bool:
    return any(_texts(graph, column) is not None for column in ("name", "highway"))


def stretches(
    graph: Graph, path: Path, stops: Sequence[Any], totals: Sequence[str]
) -> list[Stretch]:
    """A stretch ends where the name changes, and at each of `stops`. Its totals include `cost`."""
    view, edges = view_graph(graph), np.array(path.edges, np.intp)
    shares = shares_of(path)
    columns = {"cost": view.weights} | {name: graph.edge_data[name] for name in totals}
    values = {name: column[edges] * shares for name, column in columns.items()}
    names, refs, kinds = (
        [""] * len(edges) if (texts := _texts(graph, column)) is None else texts[edges].tolist()
        for column in ("name", "ref", "highway")
    )
    legs = np.searchsorted(_positions(view, path, stops), np.arange(len(edges)), "right").tolist()

    def street(step: int) -> tuple[int, str, str]:
        name = names[step] or refs[step]
        return legs[step], name, "" if name else kinds[step]

    runs = ((key, list(steps)) for key, steps in groupby(range(len(edges)), street))
    return [
        Stretch(*key, {name: float(by_step[steps].sum()) for name, by_step in values.items()})
        for key, steps in runs
    ]


def _texts(graph: Graph, wanted: str) -> NDArray[Any] | None:
    """Shapefiles often have their columns in capitals."""
    columns = (values for name, values in graph.edge_data.items() if name.lower() == wanted)
    return next((values for values in columns if values.dtype == object), None)


def as_in_path(view: GraphView, stop: Any) -> Any:
    """A place at an end of its edge is that node."""
    if isinstance(stop, Place) and stop.fraction in (0, 1):
        return view.names.label((view.heads if stop.fraction else view.tails)[stop.edge])
    return stop


def _positions(view: GraphView, path: Path, stops: Sequence[Any]) -> list[int]:
    """Where in the path each stop is reached."""
    positions = [0]
    for stop in stops:
        try:
            positions.append(path.nodes.index(as_in_path(view, stop), positions[-1]))
        except ValueError:  # a path that only comes closest
            break
    return positions[1:]
