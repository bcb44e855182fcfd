"""Opens the map that a subcommand was given."""

from __future__ import annotations

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._describe import CellMap, World, extent_of, view_graph, view_grid, world_of
from leastway.cli.flags import as_flag, given, parsing
from leastway.errors import InputError

if TYPE_CHECKING:
    from collections.abc import Callable

    from leastway._geometry.extent import Extent
    from leastway.formats import Marks


class MapFile:
    """A map, and what the command needs to know of its file.

    Args:
        is_orthogonal: Whether a grid has no diagonal steps unless --diagonal is given, whatever
            is usual for its format.

    Attributes:
        map: The map to search, whose walls --radius or --footprint has grown.
        body: That radius and footprint, in words; or empty.
        plain: The map as the file gives it.
        world: Where it lies, if it has world coordinates.
        has_shapes: Whether it is a graph whose edges have shapes, as roads do.
        slope_rules: On elevation, "tobler" or "function", and the steepest slope; else None.
        slope_table: The file of --slope-cost, if it named one.
        is_timed: Whether its costs are seconds of walking.
        files: Every file that it was read from.
        path: The map's own file; None for a pipe.
        options: The keywords of `load` that make `plain` of that file.
        inflations: The keywords of each call of `inflated` that makes `map` of `plain`.
    """

    def __init__(self, file: str, map_flags: dict[str, Any], is_orthogonal: bool = False) -> None:
        from leastway.formats import format_of, load
        from leastway.formats.pipes import open_source

        self.options = parsing.load_options(map_flags)
        # One source serves every reading, so a pipe is read once and each warning comes once.
        self._source = open_source(file, self.options.get("encoding"))
        self.name = self._source.name if self._source.is_pipe else file
        self.path = None if self._source.is_pipe else self._source.path
        chosen = format_of(self._source, **self.options)
        self.format = chosen.name
        # Tiled maps have no diagonals by default, and their hexes would refuse the option.
        if is_orthogonal and "diagonal" in chosen.options and self.format != "tiled":
            self.options.setdefault("diagonal", False)
        self.options |= self._road_options(map_flags)
        if "wrap" in map_flags:
            self.options["wrap"] = self._wrap_option(map_flags["wrap"])

        self.plain: Any = self._read(load)
        self.is_grid = isinstance(self.plain, CellMap)
        self.has_shapes = not self.is_grid and view_graph(self.plain).shapes is not None
        self.world = world_of(self.plain)

        if not self.is_grid and (used := [n for n in parsing.CLEARANCE if n in map_flags]):
            raise InputError(f"{as_flag(used[0])} is for grids, but {self.name} is a graph")
        self.map, self.inflations = self.plain, parsing.inflations(map_flags)
        for inflation in self.inflations:
            self.map = self.map.inflated(**inflation)
        self.body = " and ".join(
            f"the {name} {map_flags[name]:{form}}"
            for name, form in (("radius", "g"), ("footprint", ""))
            if map_flags.get(name)
        )

        self.slope_rules = view_grid(self.map).slope_rules() if self.is_grid else None
        is_tobler = self.slope_rules is not None and self.slope_rules[0] == "tobler"
        self.is_timed = is_tobler and "margin" not in map_flags  # a margin's penalty is not time
        self._typed_max_slope = map_flags.get("max_slope")
        has_table = callable(self.options.get("slope_cost"))
        self.slope_table = map_flags["slope_cost"] if has_table else None

        self.files = [file, self.slope_table, *map(self.options.get, ("positions", "friction"))]
        if self.format == "ros":
            from leastway.formats.grids.ros import image_of

            self.files.append(image_of(self._source))

    @cached_property
    def extent(self) -> Extent:
        self.require_coordinates()
        return extent_of(self.map)

    @cached_property
    def elevation(self) -> Any:
        return view_grid(self.plain).elevation()

    @property
    def is_in_metres(self) -> bool:
        """Whether its heights and lengths are known to be metres, as with a CRS they are."""
        if self.is_timed or self.world is None:
            return self.is_timed
        return self.world.geographic or (self.world.crs is not None and self.format != "saved")

    @cached_property
    def is_in_seconds(self) -> bool:
        """Whether its costs are known to be seconds, over elevation or on a profile's roads."""
        if self.is_grid:
            return self.is_timed
        view, times = view_graph(self.map), self.map.edge_data.get("time")
        return "profile" in view.notes and times is not None and np.array_equal(times, view.weights)

    def slope_limits(self) -> str:
        """What closes steep steps, in words; or empty."""
        limits = [f"the slopes in {self.slope_table}"] if self.slope_table else []
        if self.slope_rules is not None and self.slope_rules[1] < math.inf:
            steepest = self._typed_max_slope or f"{self.slope_rules[1]:g}"
            limits.append(f"--max-slope {steepest}")
        return " and ".join(limits)

    def marks(self) -> Marks:
        from leastway.formats import read_marks

        return self._read(read_marks)

    def require_squares(self, flag: str) -> None:
        if not self.is_grid or view_grid(self.map).hexes is not None:
            kind = "has hexes" if self.is_grid else "is a graph"
            raise InputError(f"{flag} is for grids of squares or cubes, but {self.name} {kind}")

    def require_plane(self, use: str) -> None:
        if not self.is_grid:
            kind = "is a graph"
        elif view_grid(self.map).hexes is not None:
            kind = "has hexes"
        elif len(self.map.shape) != 2:
            kind = "is 3-D"
        else:
            return
        raise InputError(f"{use} 2-D grids of squares, but {self.name} {kind}")

    def require_no_slopes(self, flag: str) -> None:
        if self.slope_rules is not None:
            raise InputError(
                f"{flag} is not for elevation, where a step's cost depends on its direction"
            )

    def require_world(self, problem: str, remedy_on_grids: str) -> World:
        if self.world is None:
            raise InputError(
                f"{problem}; {remedy_on_grids if self.is_grid else 'give it --positions'}"
            )
        return self.world

    def require_coordinates(self) -> None:
        self.require_world("this map has no world coordinates", "give cells, ROW,COL")

    def world_for_geojson(self) -> World:
        problem = "GeoJSON needs world coordinates, and this map has none"
        return self.require_world(problem, "write CSV or JSON instead")

    def _read(self, reader: Callable[..., Any], **more_options: Any) -> Any:
        """Call `load` or `read_marks` on the file, whose format need not be found again."""
        return reader(self._source, **self.options | {"format": self.format} | more_options)

    def _road_options(self, map_flags: dict[str, Any]) -> dict[str, Any]:
        """The options that line layers take in another form than other formats do."""
        if self.format in ("lines", "osm") and "unweighted" in map_flags:
            raise InputError(f"--unweighted is not for roads, such as {self.name}; give --weight")
        if self.format != "lines":
            return {}
        layer, *others = map_flags.get("layer", [None])
        if others:
            raise InputError(f"{self.name} holds lines, of which one --layer is read")
        return given(layer=layer, weight=map_flags.get("weight"))  # digits too name a column

    def _wrap_option(self, wrap: str) -> bool | list[bool]:
        from leastway.formats import load

        if wrap.lower() in ("all", "none"):
            return wrap.lower() == "all"
        form = "all, none, or axes counted from 0, as in 1 or 0,1"
        axes = parsing.whole_numbers_in(wrap, "--wrap", form)
        # Only the map can tell how many axes it has.
        ndim = len(getattr(self._read(load, wrap=False), "shape", (0, 0)))
        if not all(0 <= axis < ndim for axis in axes):
            raise InputError(f"--wrap takes axes from 0 to {ndim - 1} on this map, not {wrap!r}")
        return [axis in axes for axis in range(ndim)]
