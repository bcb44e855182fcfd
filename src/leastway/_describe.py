"""What the command, the plots and the exporters may know of a map beyond its public interface.

They import no other part of `_maps`, and touch no private attribute. None of it changes a map.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from leastway._failure import Failure, Wording
from leastway._fields import reached
from leastway._maps import regions, trips
from leastway._maps.agents import files as plan_files
from leastway._maps.agents.plan import Plan
from leastway._maps.agents.reasons import Reason
from leastway._maps.base import Map
from leastway._maps.grid.arrays import fits_float32
from leastway._maps.grid.base import CellMap
from leastway._maps.grid.colours import GROUND_COLOURS, WALL_COLOUR, QuantileScale, ground_colours
from leastway._maps.grid.view import GridView
from leastway._roads.place import Place

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from leastway._geometry.extent import Extent
    from leastway._geometry.shapes import Shapes
    from leastway._names import Names
    from leastway._names.labels import LabelNames
    from leastway._roads.routes import Route
    from leastway.field import Field
    from leastway.graph import Graph
    from leastway.path import Path

__all__ = [
    "GROUND_COLOURS",
    "WALL_COLOUR",
    "AnyMap",
    "CellMap",
    "Plan",
    "QuantileScale",
    "Wording",
    "fits_float32",
    "ground_colours",
    "plan_files",
    "reached",
]

AnyMap = Map[Any]


class GraphView(NamedTuple):
    """The edges are in the order given, between node numbers."""

    names: LabelNames
    tails: NDArray[np.intc]
    heads: NDArray[np.intc]
    weights: NDArray[np.float64]
    directed: bool
    shapes: Shapes | None
    forbidden: list[tuple[int, ...]]
    notes: Mapping[str, str | int]


class World(NamedTuple):
    """Where a map lies. `locate(nodes)` gives their coordinates, a row for each. `outline` has
    points that span the map: a grid's four corners, or a graph's positions by node number."""

    crs: str | None
    geographic: bool
    locate: Callable[[Any], NDArray[np.float64]]
    outline: NDArray[np.float64]


def view_grid(grid: CellMap) -> GridView:
    return GridView(grid._snapshot)


def view_graph(graph: Graph) -> GraphView:
    snapshot = graph._snapshot
    roads = snapshot.roads
    edges = roads.tails, roads.heads, snapshot.network.weights, roads.directed
    return GraphView(roads.names, *edges, roads.shapes, list(roads.forbidden), roads.notes)


def furnished(graph: Graph, **furnishings: Any) -> Graph:
    """For a reader: a graph that it has just built, with what `GraphSnapshot.furnished` takes."""
    return graph._of(graph._snapshot.furnished(**furnishings))


def names_of(map: AnyMap) -> Names:
    """For one use: they keep the places that they are shown."""
    return map._asked(0, None).names


def world_of(map: AnyMap) -> World | None:
    """None if the map has no world coordinates."""
    if isinstance(map, CellMap):
        if (frame := map._snapshot.frame) is None:
            return None
        return World(frame.crs, frame.geographic, frame.to_world, frame.corners(map.shape))
    names, positions = map._snapshot.names, map._snapshot.positions
    if positions is None:
        return None

    def locate(nodes: Any) -> NDArray[np.float64]:
        if not isinstance(nodes, list | tuple) or not any(type(n) is Place for n in nodes):
            return positions.points[names.nodes(nodes, "nodes")]
        return np.array(
            [
                n.point if type(n) is Place else positions.points[names.node(n, "node")]
                for n in nodes
            ]
        )

    return World(positions.crs, positions.geographic, locate, positions.points)


def extent_of(map: AnyMap) -> Extent:
    """Of a map that has world coordinates."""
    if isinstance(map, CellMap):
        from leastway._geometry import frames

        return frames.extent_of(map._need_frame("this"), map.shape)
    return map._snapshot.positions.extent


def region_sizes(map: AnyMap, progress: Callable[[int, int], object]) -> NDArray[np.intc]:
    """The number of nodes in each set that steps join, whichever way they lead; largest first."""
    snapshot = map._snapshot
    with (snapshot if isinstance(map, CellMap) else snapshot.unrestricted()).pinned() as now:
        return regions.region_sizes(now.topology, now.bare_steps, now.open_nodes(), progress)


def roots_of(field: Field, most: int) -> tuple[Any, bool]:
    """The first of its sources or goals, and whether they are goals."""
    return field._names.labels(field._roots[:most]), field._leads_to_roots


def shares_of(path: Path) -> NDArray[np.float64]:
    """How much of each of its edges a path takes, on the graph that it was just found on."""
    return cast("Route", path._route("edges"))._shares()


def reason_in(answer: Path | Plan, wording: Wording) -> str | None:
    """`answer.reason`, in other words."""
    cause = answer._reason if isinstance(answer, Plan) else answer._failure
    return cause.worded(wording) if isinstance(cause, Failure | Reason) else answer.reason


def missed_goals(path: Path) -> list[Any]:
    """The first of the goals that it did not reach, if it knows that."""
    failure = path._failure
    return [failure.goal] if isinstance(failure, Failure) and failure.goal_count else []


def agents_at_fault(plan: Plan) -> list[int]:
    """Those that its reason is about."""
    return list(plan._reason.agents) if isinstance(plan._reason, Reason) else []


def path_via_to_nearest(map: AnyMap, stops: Any, goals: Any, **options: Any) -> Path:
    """`path_via`, with a last leg to the nearest of `goals`."""
    return trips.path_via(map._asked(1, options.get("avoid")), stops, map._query(options), goals)
