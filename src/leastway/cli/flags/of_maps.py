"""Declares the flags that say how to read a map, which every subcommand takes."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from leastway.cli.flags import panel

_grid = panel("Rules of grids")
_slopes = panel("Slopes, with --values elevation")
_graph = panel("Rules of graphs")
_road = panel("Rules of roads")
_file = panel("Reading the file")


def _declarations(
    diagonal: Annotated[bool | None, _grid("Allow diagonal steps, or forbid them.")],
    corners: Annotated[str | None, _grid("Diagonals by walls: avoid, cut or squeeze.", "RULE")],
    step_cost: Annotated[str | None, _grid("Price a step by: enter or mean.", "RULE")],
    spacing: Annotated[str | None, _grid("A cell's size: one, or one for each axis.", "N,N")],
    diagonal_cost: Annotated[float | None, _grid("A diagonal's length in cells.", "N")],
    wrap: Annotated[str | None, _grid("Join opposite edges: all, none, or axes as in 1.", "AXES")],
    layout: Annotated[str | None, _grid("Hexes: odd-r, even-r, odd-q or even-q.", "NAME")],
    radius: Annotated[float | None, _grid("Keep a round agent clear of the walls.", "N")],
    margin: Annotated[float | None, _grid("A costlier band beyond the radius.", "N")],
    penalty: Annotated[float | None, _grid("The band's extra cost at its inner edge.", "N")],
    footprint: Annotated[str | None, _grid("Or the size of a unit, in cells.", "N,N")],
    slope_cost: Annotated[str | None, _slopes("tobler, or a table of slope, cost.", "NAME|FILE")],
    max_slope: Annotated[str | None, _slopes("Close steeper steps: 0.5, 50% or 27deg.", "SLOPE")],
    friction: Annotated[str | None, _slopes("A raster that multiplies the costs.", "FILE")],
    directed: Annotated[
        bool | None, _graph("Whether edges are one-way.", None, "--directed/--undirected")
    ],
    weight: Annotated[str | None, _graph("The column of weights. OSM: time or length.", "NAME")],
    unweighted: Annotated[bool | None, _graph("Count each edge as 1.", None, "--unweighted")],
    source: Annotated[str | None, _graph("The column where edges start.", "NAME")],
    target: Annotated[str | None, _graph("The column where edges end.", "NAME")],
    positions: Annotated[str | None, _graph("A table of node, x, y, or a .co file.", "FILE")],
    no_positions: Annotated[bool | None, _graph("Load no positions.", None, "--no-positions")],
    profile: Annotated[str | None, _road("OSM: drive, bike or walk.", "NAME")],
    speeds: Annotated[
        list[str] | None, _road("OSM: as in residential=20. Repeatable.", "CLASS=KMH", "--speed")
    ],
    oneway: Annotated[str | None, _road("Lines: the column that marks one-way ones.", "NAME")],
    no_oneway: Annotated[bool | None, _road("Lines: all lead both ways.", None, "--no-oneway")],
    tolerance: Annotated[float | None, _road("Lines: join ends that are this near.", "N")],
    format: Annotated[str | None, _file("The map's format, if not by its suffix.", "NAME")],
    values: Annotated[
        str | None, _file("Numbers are walls, walkable, costs or elevation.", "KIND")
    ],
    legend: Annotated[list[str] | None, _file("Costs of symbols: '~=3,T=wall'.", "KEY=COST")],
    transform: Annotated[str | None, _file("Place a grid in the world, as in rasterio.", "A,..,F")],
    crs: Annotated[str | None, _file("Its reference system, such as EPSG:32632.", "NAME")],
    geographic: Annotated[bool | None, _file("Whether coordinates are degrees.")],
    threshold: Annotated[float | None, _file("Images: walls are darker than this.", "0..1")],
    negate: Annotated[bool | None, _file("Images and ROS: walls are light.")],
    unknown: Annotated[str | None, _file("ROS: unknown is wall, free or a cost.", "KIND")],
    occupancy_cost: Annotated[float | None, _file("ROS: the price of occupancy.", "N")],
    mode: Annotated[str | None, _file("ROS: trinary, scale or raw.", "NAME")],
    free_thresh: Annotated[float | None, _file("ROS: free up to this.", "0..1")],
    occupied_thresh: Annotated[float | None, _file("ROS: occupied from this.", "0..1")],
    band: Annotated[int | None, _file("Rasters: the band, from 1.", "N")],
    bounds: Annotated[str | None, _file("Rasters: only left,bottom,right,top.", "L,B,R,T")],
    nodata: Annotated[str | None, _file("Rasters: the values for no data, or none.", "N,N")],
    layer: Annotated[list[str] | None, _file("Of lines, a NetCDF, a zip or Tiled walls.", "NAME")],
    wall_tiles: Annotated[list[str] | None, _file("Tiled: the tiles that are walls.", "ID,ID")],
    header: Annotated[bool | None, _file("Tables: whether there is a header.")],
    delimiter: Annotated[str | None, _file("Tables: a character, or tab.", "CHAR")],
    decimal: Annotated[str | None, _file("Tables: the decimal mark.", "CHAR")],
    empty: Annotated[str | None, _file("Tables: empty cells are wall, or skip.", "KIND")],
    encoding: Annotated[str | None, _file("Text: such as cp1252 or utf-16.", "NAME")],
) -> None:
    """Only its signature is used: Typer reads flags from parameters."""


MAP_FLAGS = [
    parameter.replace(kind=parameter.KEYWORD_ONLY, default=None)
    for parameter in inspect.signature(_declarations).parameters.values()
]


def with_map_flags(command: Callable[..., int]) -> Callable[..., int]:
    """Give a subcommand the shared flags. Those that were used arrive in its `map_flags`."""

    @functools.wraps(command)
    def run(**arguments: Any) -> int:
        shared = {flag.name: arguments.pop(flag.name) for flag in MAP_FLAGS}
        used = {name: value for name, value in shared.items() if value not in (None, [], ())}
        return command(**arguments, map_flags=used)

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "map_flags"]
    run.__signature__ = inspect.Signature([*own, *MAP_FLAGS])  # type: ignore[attr-defined]
    run.__annotations__ = {flag.name: flag.annotation for flag in [*own, *MAP_FLAGS]}
    return run
