"""The flags that say how to read a map, which every subcommand shares."""

import functools
import inspect
import math
import os
import re
from collections.abc import Callable
from typing import Annotated, Any

import typer

from leastway.errors import InputError, warn

GRIDS, GRAPHS, FILES = "Rules of grids", "Rules of graphs", "Reading the file"
ROADS, PLACES = "Rules of roads", "Places from coordinates and tables"
SLOPES = "Slopes, with --values elevation"
STEEPEST_LIKELY = 5.0  # 79 degrees
CLEARANCE = ("radius", "margin", "penalty", "footprint")
_DENIALS = {
    "unweighted": ("weight", None),
    "no_positions": ("positions", None),
    "no_oneway": ("oneway", False),
}


def option(panel: str | None, *names: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(
        *names, help=help, metavar=metavar, rich_help_panel=panel, show_default=False
    )


def _grid(help: str, metavar: str | None = None, *names: str) -> Any:
    return option(GRIDS, *names, help=help, metavar=metavar)


def _slopes(help: str, metavar: str) -> Any:
    return option(SLOPES, help=help, metavar=metavar)


def _graph(help: str, metavar: str | None = None, *names: str) -> Any:
    return option(GRAPHS, *names, help=help, metavar=metavar)


def _road(help: str, metavar: str | None = None, *names: str) -> Any:
    return option(ROADS, *names, help=help, metavar=metavar)


def _file(help: str, metavar: str | None = None, *names: str) -> Any:
    return option(FILES, *names, help=help, metavar=metavar)


MapArgument = Annotated[
    str, typer.Argument(metavar="MAP", help="A map in any format that Leastway reads; - for stdin.")
]
World = Annotated[
    bool,
    option(None, "--world", help="Places are world coordinates: x,y or longitude,latitude."),
]
Avoid = Annotated[
    list[str] | None,
    option(None, help="A wall for this question alone. Repeat for more.", metavar="PLACE"),
]
MaxDistance = Annotated[
    float | None, option(PLACES, help="Refuse a point farther from the roads.", metavar="METRES")
]
PointsEncoding = Annotated[
    str | None, option(PLACES, help="That of the points, such as cp1252.", metavar="NAME")
]
IdColumn = Annotated[
    str | None, option(PLACES, help="The column that names each point.", metavar="NAME")
]
PlaceColumns = Annotated[
    str | None, option(PLACES, help="The columns of each point or node.", metavar="NAME,NAME")
]
Json = Annotated[bool, option(None, "--json", help="Print JSON.")]
Csv = Annotated[bool, option(None, "--csv", help="Print CSV.")]
GeoJson = Annotated[bool, option(None, "--geojson", help="Print GeoJSON.")]
Plot = Annotated[
    str | None, option(None, help="Draw a picture: .png, .svg, .pdf or .jpg.", metavar="FILE")
]
Workers = Annotated[int | None, option(None, help="Threads; by default one a core.", metavar="N")]
Algorithm = Annotated[
    str | None, option(None, help="auto, astar, dijkstra, bidirectional or jps.", metavar="NAME")
]


def _declarations(
    diagonal: Annotated[bool | None, _grid("Allow diagonal steps, or forbid them.")],
    corners: Annotated[str | None, _grid("Diagonals by walls: avoid, cut or squeeze.", "RULE")],
    step_cost: Annotated[str | None, _grid("Price a step by: enter or mean.", "RULE")],
    spacing: Annotated[str | None, _grid("A cell's size: one, or one for each axis.", "N,N")],
    diagonal_cost: Annotated[float | None, _grid("A diagonal's length in cells.", "N")],
    wrap: Annotated[str | None, _grid("Join opposite edges: all, none, or axes as in 1.", "AXES")],
    layout: Annotated[str | None, _grid("Hexes: odd-r, even-r, odd-q or even-q.", "NAME")],
    radius: Annotated[float | None, _grid("Keep a round agent clear of the walls.", "N")],
    margin: Annotated[float | None, _grid("A dearer band beyond the radius.", "N")],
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


_MAP_FLAGS = [
    parameter.replace(kind=parameter.KEYWORD_ONLY, default=None)
    for parameter in inspect.signature(_declarations).parameters.values()
]


def with_map_flags(command: Callable[..., int]) -> Callable[..., int]:
    """Give a subcommand the shared flags. Those that were used arrive in its `map_flags`."""

    @functools.wraps(command)
    def run(**arguments: Any) -> int:
        shared = {flag.name: arguments.pop(flag.name) for flag in _MAP_FLAGS}
        used = {name: value for name, value in shared.items() if value not in (None, [], ())}
        return command(**arguments, map_flags=used)

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "map_flags"]
    run.__signature__ = inspect.Signature([*own, *_MAP_FLAGS])  # type: ignore[attr-defined]
    run.__annotations__ = {flag.name: flag.annotation for flag in [*own, *_MAP_FLAGS]}
    return run


def load_options(map_flags: dict[str, Any]) -> dict[str, Any]:
    """The flags as keywords of `load`, but for those that need the map first."""
    options = {
        name: _PARSERS[name](value) if name in _PARSERS else value
        for name, value in map_flags.items()
        if name not in (*CLEARANCE, "wrap")
    }
    for denial, (name, value) in _DENIALS.items():
        if options.pop(denial, False):
            if name in options:
                raise InputError(f"give {as_flag(name)} or {as_flag(denial)}, not both")
            options[name] = value
    return options


def numbers_in(text: str) -> list[float] | None:
    """The finite numbers in `3,4`, `(3, 4)` or `3 4`; None if it holds anything else."""
    words = re.split(r"\s*[,;]\s*|\s+", text.strip().strip("()[]").strip().replace("\u2212", "-"))
    try:
        values = list(map(float, words))
    except ValueError:
        return None
    return values if all(map(math.isfinite, values)) else None


def whole_numbers_in(text: str, flag: str, form: str) -> list[int]:
    values = numbers_in(text)
    if values is None or not all(value.is_integer() for value in values):
        raise InputError(f"{flag} takes {form}, not {text!r}")
    return list(map(int, values))


def _spacing(text: str) -> float | list[float]:
    if (sizes := numbers_in(text)) is None:
        raise InputError(f"--spacing takes a number, or one for each axis as in 2,3; not {text!r}")
    return sizes[0] if len(sizes) == 1 else sizes


def _transform(text: str) -> list[float]:
    if (numbers := numbers_in(text)) is None or len(numbers) not in (6, 9):
        raise InputError(
            f"--transform takes six numbers, as in 30,0,500000,0,-30,6600000; not {text!r}"
        )
    return numbers


def _bounds(text: str) -> tuple[float, ...]:
    if (numbers := numbers_in(text)) is None or len(numbers) != 4:
        raise InputError(
            f"--bounds takes left,bottom,right,top in the map's coordinates, as in "
            f"1.4,42.4,1.8,42.7; not {text!r}"
        )
    return tuple(numbers)


def _nodata(text: str) -> list[float]:
    words = [] if text.strip().lower() == "none" else text.replace("\u2212", "-").split(",")
    values = [_number_or_word(word) for word in words]
    # In -9,999 the comma would part two values.
    if any(isinstance(value, str) for value in values) or re.search(r"[1-9],\d{3}\b", text):
        raise InputError(
            f"--nodata takes a number, several as in '0, 255' or 0,-9999, or none; not {text!r}"
        )
    return list(map(float, values))


def _max_slope(text: str) -> float:
    number, unit = re.fullmatch(r"(.*?)\s*(%|\u00b0|deg(?:rees?)?|)\s*", text, re.I | re.S).groups()  # type: ignore[union-attr]
    slope = _number_or_word(number)
    is_angle = unit not in ("", "%")
    if isinstance(slope, str) or not 0 <= slope <= (90 if is_angle else math.inf):
        raise InputError(
            "--max-slope takes rise over run, as in 0.5, or 50%, or an angle up to 90deg; "
            f"not {text!r}"
        )
    if is_angle:  # rounded, or 45deg would fall just short of 1
        return math.inf if slope == 90 else round(math.tan(math.radians(slope)), 14)
    if not unit and STEEPEST_LIKELY <= slope < math.inf:
        warn(
            f"--max-slope {number} is taken as rise over run, which is nearly sheer; for another "
            f"unit write {number}% or {number}deg"
        )
    return slope / 100 if unit else float(slope)


def _slope_cost(text: str) -> Any:
    """A name or a file. The text is never run as a formula."""
    if text.strip().lower() == "tobler":
        return "tobler"
    if not os.path.exists(os.path.expanduser(text)):
        raise InputError(
            f"--slope-cost takes tobler, or a table of slope and cost; there is no file {text!r}"
        )
    from leastway.formats.slope_costs import read_slope_costs

    return read_slope_costs(text)


def _legend(texts: list[str]) -> dict[Any, float]:
    legend = {}
    for text in texts:
        # The key may itself be a comma, an equals sign or a space.
        pairs = re.findall(r"(.[^=,]*)=([^=,]+)(?:,|$)", text)
        if ",".join(map("=".join, pairs)) != text:
            raise InputError(f"--legend takes KEY=COST pairs, such as '~=3,T=wall', not {text!r}")
        for key, cost in pairs:
            code = _number_or_word(key.strip() or " ")
            try:
                legend[code] = float("inf" if cost.strip().lower() == "wall" else cost)
            except ValueError:
                raise InputError(
                    f"--legend gives {key!r} the cost {cost!r}: not a number or wall"
                ) from None
    return legend


def _speeds(texts: list[str]) -> dict[str, float]:
    speeds = {}
    for text in texts:
        for pair in re.split(r"[,;](?=[^,;]*=)", text):
            kind, _, speed = (part.strip() for part in pair.partition("="))
            if not kind or len(numbers := numbers_in(speed) or []) != 1:
                raise InputError(f"--speed takes CLASS=KMH, such as residential=20, not {text!r}")
            if kind in speeds:
                raise InputError(f"--speed gives {kind} two speeds")
            speeds[kind] = numbers[0]
    return speeds


def _column(text: str) -> str | int:
    return int(text) if re.fullmatch(r"[0-9]{1,4}", text) else text


def _number_or_word(text: str) -> Any:
    try:
        value = float(text)
    except ValueError:
        return text
    return int(value) if value.is_integer() else value


_PARSERS: dict[str, Callable[[Any], Any]] = {
    "spacing": _spacing,
    "transform": _transform,
    "bounds": _bounds,
    "nodata": _nodata,
    "max_slope": _max_slope,
    "slope_cost": _slope_cost,
    "legend": _legend,
    "speeds": _speeds,
    "source": _column,
    "target": _column,
    "weight": _column,
    "unknown": _number_or_word,
    "delimiter": lambda text: "\t" if text.lower() in ("tab", r"\t") else text,
    "wall_tiles": lambda texts: whole_numbers_in(",".join(texts), "--wall-tiles", "tile ids"),
}

_OWN_FLAGS = (
    *("algorithm", "heuristic_weight", "max_cost", "max_expansions", "timeout", "closest"),
    *(
        "any_angle",
        "turn_cost",
        "initial_column",
        "initial",
        "workers",
        "points_encoding",
        "id_column",
        "place_columns",
        "max_overlap",
        "max_stretch",
        "total",
    ),
    *("improve", "optimal", "seed", "start_columns", "goal_columns"),
)
_NAMES = "|".join([*(flag.name for flag in _MAP_FLAGS), *_OWN_FLAGS])
_VALUE = r"True|False|None|'[^']*'|\d+(?:\.\d+)?|\(False, True\)"
_SPECIAL = {
    "weight=None": "--unweighted",
    "positions=None": "--no-positions",
    "directed=False": "--undirected",
    "wrap=False": "--wrap none",
    "wrap=(False, True)": "--wrap 1",
}


def as_flag(keyword: str) -> str:
    return "--speed" if keyword == "speeds" else "--" + keyword.replace("_", "-")


def in_flags(message: str) -> str:
    """A message from the library, with its keywords written as the command's flags."""

    def setting(match: re.Match[str]) -> str:
        flag, value = as_flag(match[1]), match[2] or ""
        if value in ("True", "False"):
            return _SPECIAL.get(match[0], flag if value == "True" else f"--no-{flag[2:]}")
        bare = value.strip("'") if re.fullmatch(r"'[\w-]+'", value) else value
        return _SPECIAL.get(match[0], f"{flag} {bare}".rstrip())

    def listing(match: re.Match[str]) -> str:
        taken = match[2] if match[2] == "none" else ", ".join(map(as_flag, match[2].split(", ")))
        return f"{as_flag(match[1])}; it takes {taken}"

    message = message.replace(", or the query a heuristic=", "")
    message = re.sub(r"nodata=\[([^]]*)\]", lambda m: f"--nodata '{m[1] or 'none'}'", message)
    message = re.sub(r"(^|: )(bounds|nodata|friction) (?=are |is |\()", r"\1--\2 ", message)
    message = message.replace(" with any_angle ", " with --any-angle ")
    message = message.replace("build the grid without", "load the map without")
    message = message.replace("as rioxarray's reproject_match does", "as gdalwarp does")
    message = re.sub(r"option '(\w+)'; it takes ([\w, ]+)", listing, message)
    message = re.sub(rf"(?<= )({_NAMES})=({_VALUE})?(?![^\s,;:)])", setting, f" {message}")
    message = re.sub(r"(?<=: )speeds\['([^']*)'\]", r"--speed \1", message)
    message = message.replace(": speeds has ", ": --speed has ")
    verbs = "must|needs|is for|is paid|prices|counts|has no|says|multiplies|chooses"
    subject = rf"(^ |: )({_NAMES})(?= (?:{verbs}) )"
    return re.sub(subject, lambda match: match[1] + as_flag(match[2]), message).lstrip()
