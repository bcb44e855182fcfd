"""`leastway info`: a map's size, rules and regions."""

import math
from typing import Any

import numpy as np

from leastway.cli import console, flags, geo, output, places
from leastway.cli.maps import MapFile

MOST_LISTED = 5


@flags.with_map_flags
def info(file: flags.MapArgument, *, json: flags.Json = False, map_flags: dict[str, Any]) -> int:
    """Describe a map: its size, its rules and its regions."""
    from leastway._census import region_sizes

    opened = MapFile(file, map_flags)
    map = opened.map
    facts: dict[str, Any] = {"format": opened.format, "kind": type(map).__name__}
    facts |= _grid_facts(opened) if opened.is_grid else _graph_facts(map)
    facts["prepared"] = map._pool.index is not None
    if geo.has_coordinates(map):
        crs, geographic = geo.reference(map)
        facts |= {"crs": crs, "geographic": geographic} | _bounds(map)
    with console.progress_bar("regions") as progress:
        sizes = region_sizes(map, progress)
    facts |= {"regions": len(sizes), "largest_regions": sizes[:MOST_LISTED].tolist()}

    if json:
        print(output.as_json(facts), end="")
        return 0
    for name, value in facts.items():
        if value not in (None, []):
            print(f"{name.replace('_', ' '):16} {_shown(name, value)}")
    return 0


def _grid_facts(opened: MapFile) -> dict[str, Any]:
    from leastway._grids.views import cost_range, neighbour_count, wall_count

    grid = opened.map
    rules, walls = grid._rules, wall_count(grid)
    free = math.prod(grid.shape) - walls
    marks = opened.marks()
    return {
        "shape": grid.shape,
        "free": free,
        "walls": walls,
        "costs": cost_range(grid) if free else None,
        "neighbours": neighbour_count(grid),
        "layout": rules.layout,
        "corners": rules.corners if rules.diagonal else None,
        "diagonal_cost": rules.diagonal_cost,
        "step_cost": rules.step_cost,
        "spacing": [float(np.mean(size)) for size in rules.spacing],
        "wrap": [axis for axis, wraps in enumerate(rules.wrap) if wraps],
        "starts": marks.starts[:MOST_LISTED],
        "goals": marks.goals[:MOST_LISTED],
    }


def _graph_facts(graph: Any) -> dict[str, Any]:
    network = graph._pool.atlas
    weights = network.weights[network.weights < np.inf]
    return {
        "nodes": network.size,
        "edges": len(network.weights),
        "directed": graph._directed,
        "weights": (float(weights.min()), float(weights.max())) if len(weights) else None,
        "first_nodes": network.names.array[:MOST_LISTED].tolist(),
    }


def _bounds(map: Any) -> dict[str, list[float]]:
    if hasattr(map, "shape"):
        rows, cols = map.shape
        points = map._frame.to_world(np.array([(0, 0), (0, cols), (rows, 0), (rows, cols)]) - 0.5)
    elif not len(points := map._positions):
        return {}
    ranges = np.stack([points.min(axis=0), points.max(axis=0)], axis=1).round(9).tolist()
    return {"x": ranges[0], "y": ranges[1]}


def _shown(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if name in ("starts", "goals", "first_nodes"):
        return "  ".join(map(places.shown, value))
    if name in ("x", "y"):
        return " to ".join(f"{end:.10g}" for end in value)
    if name in ("costs", "weights") and value[0] == value[1]:
        value = value[0]
    if isinstance(value, list | tuple):
        joint = {"shape": " x ", "spacing": " x ", "costs": " to ", "weights": " to "}
        return joint.get(name, "  ").join(_shown("", item) for item in value)
    if isinstance(value, float):
        return console.number(value)
    return f"{value:,}" if isinstance(value, int) else console.printable(value)
