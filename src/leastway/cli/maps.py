"""Opens the map that a subcommand was given."""

from __future__ import annotations

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._describe import CellMap, World, extent_of, view_graph, view_grid, world_of
from leastway.cli import flags
from leastway.errors import InputError

if TYPE_CHECKING:
    from leastway._geometry.extent import Extent
    from leastway.formats import Marks
    from leastway.formats.scenarios import Scenarios


class MapFile:
    """A map, and what the command needs to know of its file.

    Args:
        is_orthogonal: Whether a grid has no diagonal steps unless --diagonal is given, whatever
            is usual for its format.

    Attributes:
        map: The map to search, whose walls --radius or --footprint has grown.
        body: Those, in words; or empty.
        plain: The map as the file gives it.
        world: Where it lies, if it has world coordinates.
        has_shapes: Whether it is a graph whose edges have shapes, as roads do.
        slope_rules: On elevation, "tobler" or "function", and the steepest slope; else None.
        slope_table: The file of --slope-cost, if it named one.
        is_timed: Whether its costs are seconds of walking.
        files: Every file that it was read from.
        path: The map's own; None for a pipe.
        given_options, inflations: The keywords of `load`, and of each call of `inflated` after it,
            that make `map` of that file.
    """

    def __init__(self, file: str, map_flags: dict[str, Any], is_orthogonal: bool = False) -> None:
        from leastway.formats import format_of
        from leastway.formats.pipes import open_source

        self._options = flags.load_options(map_flags)
        # One source serves every reading, so a pipe is read once and each warning comes once.
        self._source = open_source(file, self._options.get("encoding"))
        self.name = self._source.name if self._source.is_pipe else file
        self.path = None if self._source.is_pipe else self._source.path
        chosen = format_of(self._source, **self._options)
        self.format = self._options["format"] = chosen.name
        # Tiled maps have no diagonals by default, and their hexes would refuse the option.
        if is_orthogonal and "diagonal" in chosen.options and self.format != "tiled":
            self._options.setdefault("diagonal", False)
        if self.format in ("lines", "osm") and "unweighted" in map_flags:
            raise InputError(f"--unweighted is not for roads, such as {self.name}; give --weight")
        if self.format == "lines" and "weight" in map_flags:
            self._options["weight"] = map_flags["weight"]  # digits too are a column's name
        if self.format == "lines" and "layer" in self._options:
            self._options["layer"], *others = self._options["layer"]
            if others:
                raise InputError(f"{self.name} holds lines, of which one --layer is read")
        self.given_options = self._options | self._wrapping(map_flags.get("wrap"))
        self.plain: Any = self._load()
        if "format" not in map_flags:
            del self.given_options["format"]
        self.map: Any = self.plain
        self.is_grid = isinstance(self.map, CellMap)
        self.has_shapes = not self.is_grid and view_graph(self.map).shapes is not None
        self.world = world_of(self.map)
        self.body = " and ".join(
            f"the {name} {map_flags[name]:{form}}"
            for name, form in (("radius", "g"), ("footprint", ""))
            if map_flags.get(name)
        )
        self.inflations: list[dict[str, Any]] = []
        if clearance := {name: map_flags[name] for name in flags.CLEARANCE if name in map_flags}:
            if not self.is_grid:
                flag = flags.as_flag(next(iter(clearance)))
                raise InputError(f"{flag} is for grids, but {self.name} is a graph")
            footprint = clearance.pop("footprint", None)
            if clearance:
                self.inflations.append({"radius": 0} | clearance)
            if footprint is not None:
                form = "a number of cells for each axis, as in 2,2"
                sides = flags.whole_numbers_in(
                    footprint.lower().replace("x", ","), "--footprint", form
                )
                self.inflations.append({"footprint": sides})
        for inflation in self.inflations:
            self.map = self.map.inflated(**inflation)

        self.slope_rules = view_grid(self.map).slope_rules() if self.is_grid else None
        # A margin's penalty is a wish to keep clear, and takes no time.
        is_tobler = self.slope_rules is not None and self.slope_rules[0] == "tobler"
        self.is_timed = is_tobler and "margin" not in map_flags
        has_table = callable(self._options.get("slope_cost"))
        self.slope_table = map_flags["slope_cost"] if has_table else None

        self.files = [file, self.slope_table, *map(self._options.get, ("positions", "friction"))]
        if self.format == "ros":
            from leastway.formats.grids.ros import image_of

            self.files.append(image_of(self._source))

    @cached_property
    def extent(self) -> Extent:
        self.require_world("this map has no world coordinates", "give cells, ROW,COL")
        return extent_of(self.map)

    @cached_property
    def elevation(self) -> Any:
        return view_grid(self.plain).elevation()

    @property
    def is_in_metres(self) -> bool:
        """Whether its heights and lengths are known to be. `load` converts them by the CRS."""
        if self.is_timed or self.world is None:
            return self.is_timed
        return self.world.geographic or (self.world.crs is not None and self.format != "saved")

    def slope_limits(self) -> str:
        """What closes steep steps, in words; or empty."""
        limits = [f"the slopes in {self.slope_table}"] if self.slope_table else []
        if self.slope_rules is not None and self.slope_rules[1] < math.inf:
            limits.append(f"--max-slope {self.slope_rules[1]:g}")
        return " and ".join(limits)

    def marks(self) -> Marks:
        from leastway.formats import read_marks

        return read_marks(self._source, **self._options)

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

    def require_fit(self, scenarios: Scenarios, file: str) -> None:
        shape = getattr(self.map, "shape", ())
        if len(shape) != scenarios.starts.shape[1] or scenarios.shape not in (None, shape):
            wanted = " x ".join(map(str, scenarios.shape or ())) or "3-D"
            found = " x ".join(map(str, shape)) or "a graph"
            raise InputError(f"{file} is for a {wanted} grid, but {self.name} is {found}")
        is_outside = (np.maximum(scenarios.starts, scenarios.goals) >= shape).any(axis=1)
        if is_outside.any():
            line = scenarios.lines[is_outside.argmax()]
            raise InputError(
                f"{file}, line {line}: an end is outside the map, whose shape is {shape}"
            )

    def world_for_geojson(self) -> World:
        problem = "GeoJSON needs world coordinates, and this map has none"
        return self.require_world(problem, "write CSV or JSON instead")

    def _load(self) -> Any:
        from leastway.formats import load

        return load(self._source, **self.given_options)

    def _wrapping(self, wrap: str | None) -> dict[str, Any]:
        from leastway.formats import load

        if wrap is None:
            return {}
        if wrap.lower() in ("all", "none"):
            return {"wrap": wrap.lower() == "all"}
        form = "all, none, or axes counted from 0, as in 1 or 0,1"
        axes = flags.whole_numbers_in(wrap, "--wrap", form)
        # Only the map can tell how many axes it has.
        ndim = len(getattr(load(self._source, **self._options, wrap=False), "shape", (0, 0)))
        if not all(0 <= axis < ndim for axis in axes):
            raise InputError(f"--wrap takes axes from 0 to {ndim - 1} on this map, not {wrap!r}")
        return {"wrap": [axis in axes for axis in range(ndim)]}
