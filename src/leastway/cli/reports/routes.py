"""What `leastway path` found, as text, JSON, CSV and GeoJSON."""

from __future__ import annotations

import shutil
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._describe import view_graph, view_grid
from leastway._roads.place import Place
from leastway.cli import console, output, places
from leastway.cli.reports import hikes, streets, totals

if TYPE_CHECKING:
    from leastway.cli.maps import MapFile
    from leastway.cli.places.finder import Finder
    from leastway.cli.trip import Trip
    from leastway.path import Path

MOST_SKETCHED_ROWS = 64
MOST_LISTED_NODES = 40
NO_NAME = "no name"


class RouteReport:
    """`goal_names` has a name for each of the trip's goals, if those came from a table."""

    def __init__(
        self, opened: MapFile, trip: Trip, finder: Finder, world: bool, goal_names: list[Any]
    ) -> None:
        self._opened, self._trip, self._finder, self._world = opened, trip, finder, world
        self._totals = totals.known(opened) if opened.has_shapes else []
        self._has_streets = opened.has_shapes and streets.has_names(opened.map)
        self._goal = {"goal": self._nearest(goal_names)} if goal_names else {}

    def summary(self) -> list[str]:
        trip = self._trip
        lines = [] if trip.path else [f"no path: {trip.reason}"]
        lines += [self._outcome(number) for number, path in enumerate(trip.paths) if len(path)]
        return lines + self._finder.snaps_as_text(True)

    def figures(self, path: Path) -> str:
        shown = totals.shown if self._opened.slope_rules is None else hikes.shown
        sums = (f"{n} {shown(self._opened, n, value)}" for n, value in self._sums(path).items())
        return ", ".join([f"cost {console.number(path.cost)}", *sums])

    def as_text(self, is_for_screen: bool) -> str:
        trip, parts = self._trip, []
        for number, path in enumerate(trip.paths):
            if self._opened.is_grid:
                parts.append(self._on_grid(is_for_screen))
            elif self._has_streets:
                parts.append(output.lines(self._street_by_street(path)))
            else:
                parts.append(self._listed(list(path), is_for_screen))
            if not path:
                parts.append(output.lines([f"no path: {trip.reason}"]))
            if len(path):
                parts.append(output.lines([self._outcome(number)]))
        return "".join(parts) + output.lines(self._finder.snaps_as_text(is_for_screen))

    def as_json(self) -> str:
        routes = [self._facts(path) | self._details(path) for path in self._trip.paths]
        answer = routes[0] | self._finder.snaps_as_json()
        if self._trip.has_alternatives:
            answer["alternatives"] = routes if self._trip.path else []
        return output.as_json(answer)

    def as_csv(self) -> str:
        rows: list[Any] = []
        for number, path in enumerate(self._trip.paths, 1):
            columns = output.node_columns(self._opened.map, path.nodes)
            if self._opened.slope_rules is not None:
                columns["elevation"] = self._opened.elevation[path.index].tolist()
            if self._trip.has_alternatives:
                columns["route"] = [number] * len(path)
            rows += zip(*columns.values(), strict=True)
        return output.as_csv(list(columns), rows)

    def as_geojson(self) -> str:
        from leastway.formats.export.geojson import of_lines

        world, lines = self._opened.world_for_geojson(), []
        for number, path in enumerate(self._trip.paths, 1):
            if len(path):
                points = path.geometry if self._opened.has_shapes else world.locate(path.nodes)
                rank = {"route": number} if self._trip.has_alternatives else {}
                lines.append((points, rank | self._facts(path)))
        return output.as_json(of_lines(world, lines))

    def _sums(self, path: Path) -> dict[str, Any]:
        if self._opened.slope_rules is not None:
            return hikes.figures(self._opened, path, self._trip.is_timed)
        return {name: path.total(name) if len(path) else None for name in self._totals}

    def _nearest(self, names: list[Any]) -> Any:
        path, goals = self._trip.path, self._trip.goals
        if not path:
            return None
        if self._opened.has_shapes:
            view = view_graph(self._opened.map)
            goals = [streets.as_in_path(view, goal) for goal in goals]
        return names[goals.index(path[-1])]

    def _shown(self, node: Any) -> str:
        return places.as_typed(self._opened, node, self._world)

    def _outcome(self, number: int) -> str:
        trip, path = self._trip, self._trip.paths[number]
        line = self.figures(path)
        if not self._opened.has_shapes:
            noun = "waypoint" if trip.has_legs else "cell" if self._opened.is_grid else "node"
            line += f", {console.counted(len(path), noun)}"
        if trip.has_alternatives and path:
            return f"route {number + 1}: {line}"
        # A point that was snapped onto a junction is a node in the path, but shows as it came.
        first = trip.start if isinstance(trip.start, Place) else path[0]
        last = trip.goals[0] if path and len(trip.goals) == 1 else path[-1]
        last = last if isinstance(last, Place) else path[-1]
        end = console.printable(self._goal["goal"]) if path and self._goal else self._shown(last)
        line += f" from {self._shown(first)} to {end}"
        if path:
            return f"{line} ({path.algorithm}, {path.expanded:,} expanded)"
        return f"closest: {line}"

    def _stretches(self, path: Path) -> list[streets.Stretch]:
        if not len(path):
            return []
        return streets.stretches(self._opened.map, path, self._trip.waypoints.nodes, self._totals)

    def _street_by_street(self, path: Path) -> list[str]:
        stretches = self._stretches(path)
        if "length" in self._totals:
            sizes = [totals.shown(self._opened, "length", s.totals["length"]) for s in stretches]
        else:
            sizes = [f"cost {console.number(s.totals['cost'])}" for s in stretches]
        lines, passed, width = [], 0, max(map(len, sizes), default=0)
        for size, (leg, name, kind, _) in zip(sizes, stretches, strict=True):
            lines += [f"via {stop}" for stop in self._trip.waypoints.names[passed:leg]]
            lines.append(f"{size:>{width + 2}}  {name or f'({kind or NO_NAME})'}")
            passed = leg
        return lines

    def _on_grid(self, is_for_screen: bool) -> str:
        """A small map with the path on it, or else where the path turns or takes a portal."""
        trip, path, view = self._trip, self._trip.path, view_grid(self._opened.plain)
        is_portal = view.portals(path.nodes, path.cost)
        course = dict.fromkeys(path, "*")
        for at in np.flatnonzero(~is_portal) if trip.has_legs else ():
            course |= dict.fromkeys(view.cells_between(*path.nodes[at : at + 2]), "*")
        marked = {"V": trip.waypoints.nodes, "G": trip.goals, "x": trip.avoided, "S": [trip.start]}
        marks = {cell: mark for mark, cells in marked.items() for cell in cells}
        width = shutil.get_terminal_size((100, 24)).columns if is_for_screen else 100
        # A sketch has no room between its cells, and without its thin walls it would mislead.
        height = 0 if view.blocked_count() else MOST_SKETCHED_ROWS
        if drawn := view.sketch(course | marks, height, width):
            key = ""
            if self._opened.slope_rules is not None:
                drawn, key = hikes.shaded(self._opened, drawn)
            sketch = output.lines(drawn[::-1] if view.rows_run_upward() else drawn)
            sketch = console.coloured(sketch) if is_for_screen else sketch
            return sketch + output.lines([key] if key else [])
        listed = np.vstack([path.waypoints, path.nodes[:-1][is_portal], path.nodes[1:][is_portal]])
        nodes = list(filter(set(map(tuple, listed.tolist())).__contains__, path))
        return self._listed(nodes, is_for_screen)

    def _listed(self, nodes: list[Any], is_for_screen: bool) -> str:
        names = list(map(self._shown, nodes))
        if is_for_screen and len(names) > MOST_LISTED_NODES:
            names[4:-4] = [f"({len(names) - 8:,} more; see --csv)"]
        return output.lines([" -> ".join(names)] if names else [])

    def _facts(self, path: Path) -> dict[str, Any]:
        return {
            "status": path.status,
            "cost": output.finite(path.cost),
            **{name: total and output.finite(total) for name, total in self._sums(path).items()},
            **self._goal,
            "reason": self._trip.reason,
            "algorithm": path.algorithm,
            "expanded": path.expanded,
        }

    def _details(self, path: Path) -> dict[str, Any]:
        details: dict[str, Any] = {"nodes": [None if isinstance(n, Place) else n for n in path]}
        if not self._opened.is_grid:
            details["edges"] = path.edges
        if world := self._opened.world:
            details["world"] = world.locate(path.nodes).round(9).tolist()
        if self._opened.slope_rules is not None:
            details["elevation"] = self._opened.elevation[path.index].tolist()
        if self._opened.has_shapes:
            details["geometry"] = path.geometry.round(9).tolist()
        if self._has_streets:
            details["streets"] = [
                {"name": name or None, "leg": leg}
                | {total: output.finite(value) for total, value in sums.items()}
                for leg, name, _, sums in self._stretches(path)
            ]
        return details
