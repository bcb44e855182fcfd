"""`leastway info`: a map's size, rules and regions."""

import math
from typing import Any

import numpy as np

from leastway._describe import region_sizes, view_graph, view_grid
from leastway.cli import console, flags, output, places
from leastway.cli.flags.of_maps import with_map_flags
from leastway.cli.maps import MapFile

MOST_LISTED = 5


@with_map_flags
def info(file: flags.MapArgument, *, json: flags.Json = False, map_flags: dict[str, Any]) -> int:
    """Describe a map: its size, its rules and its regions."""
    opened = MapFile(file, map_flags)
    map = opened.map
    facts: dict[str, Any] = {"format": opened.format, "kind": type(map).__name__}
    facts |= _grid_facts(opened) if opened.is_grid else _graph_facts(map)
    facts["prepared"] = map.is_prepared
    if world := opened.world:
        spanned = world.outline
        if opened.has_shapes and len(spanned):
            spanned = np.array([opened.extent.low, opened.extent.high])
        facts |= {"crs": world.crs, "geographic": world.geographic} | _bounds(spanned)
    with console.progress_bar("regions") as progress:
        sizes = region_sizes(map, progress)
    facts |= {"regions": len(sizes), "largest_regions": sizes[:MOST_LISTED].tolist()}

    notes = {} if opened.is_grid else dict(view_graph(map).notes)
    if json:
        facts |= {"notes": notes} if notes else {}
        print(output.as_json(facts), end="")
        return 0
    known = {name: value for name, value in facts.items() if value not in (None, [])}
    rows = (f"{name.replace('_', ' '):16} {_shown(name, value)}" for name, value in known.items())
    width = max([15, *(len(name) for name in notes)])
    noted = (f"{name:{width}}  {_shown('', value)}" for name, value in notes.items())
    print(output.lines([*rows, *noted]), end="")
    return 0


def _grid_facts(opened: MapFile) -> dict[str, Any]:
    grid = view_grid(opened.map)
    rules, walls = grid.rules, grid.wall_count()
    free = math.prod(grid.shape) - walls
    marks = opened.marks()
    return {
        "shape": grid.shape,
        "free": free,
        "walls": walls,
        "blocked_steps": grid.blocked_count() or None,
        "costs": grid.cost_range() if free else None,
        **_slope_facts(opened),
        "neighbours": grid.neighbour_count(),
        "layout": rules.layout,
        "corners": rules.corners if rules.diagonal else None,
        "diagonal_cost": rules.diagonal_cost,
        "step_cost": rules.step_cost,
        "spacing": [float(np.mean(size)) for size in rules.spacing],
        "wrap": [axis for axis, wraps in enumerate(rules.wrap) if wraps],
        "starts": marks.starts[:MOST_LISTED],
        "goals": marks.goals[:MOST_LISTED],
    }


def _slope_facts(opened: MapFile) -> dict[str, Any]:
    if opened.slope_rules is None:
        return {}
    kind, steepest = opened.slope_rules
    ends = [float(extreme.reduce(opened.elevation, axis=None)) for extreme in (np.fmin, np.fmax)]
    return {
        "elevation": None if math.isnan(ends[0]) else ends,
        "slope_cost": kind if opened.slope_table is None else f"table {opened.slope_table}",
        "max_slope": output.finite(steepest),
    }


def _graph_facts(graph: Any) -> dict[str, Any]:
    view = view_graph(graph)
    weights = view.weights[view.weights < np.inf]
    facts = {
        "nodes": len(view.names.array),
        "edges": len(view.weights),
        "directed": view.directed,
        "weights": (float(weights.min()), float(weights.max())) if len(weights) else None,
        "first_nodes": view.names.array[:MOST_LISTED].tolist(),
    }
    if view.shapes is not None:
        facts |= {"shapes": True, "bends": len(view.shapes.bends)}
    if graph.edge_data:
        facts["edge_data"] = list(graph.edge_data)
    if view.shapes is not None or view.forbidden:
        facts["forbidden_turns"] = len(view.forbidden)
    return facts


def _bounds(points: Any) -> dict[str, list[float]]:
    if not len(points):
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
    if name in ("costs", "weights", "elevation"):
        return " to ".join(map(console.number, dict.fromkeys(value)))
    if name == "max_slope":
        return f"{console.number(value)} ({math.degrees(math.atan(value)):.3g} degrees)"
    if isinstance(value, list | tuple):
        joint = " x " if name in ("shape", "spacing") else "  "
        return joint.join(_shown("", item) for item in value)
    if isinstance(value, float):
        return console.number(value)
    return f"{value:,}" if isinstance(value, int) else str(value)
