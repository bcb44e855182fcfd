"""Declares the flags that several subcommands share. Those for reading a map are in `of_maps`."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

PLACES = "Places from coordinates and tables"


def option(panel: str | None, *names: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(
        *names, help=help, metavar=metavar, rich_help_panel=panel, show_default=False
    )


def panel(title: str) -> Callable[..., Any]:
    """A short form of `option`, for the flags that --help lists under this title."""

    def option_in_panel(help: str, metavar: str | None = None, *names: str) -> Any:
        return option(title, *names, help=help, metavar=metavar)

    return option_in_panel


def output_option(help: str) -> Any:
    return option(None, "--output", "-o", help=help, metavar="FILE")


def given(**options: Any) -> dict[str, Any]:
    """The options that are not None, so that the library's defaults hold for the others."""
    return {name: value for name, value in options.items() if value is not None}


def as_flag(keyword: str) -> str:
    return "--speed" if keyword == "speeds" else "--" + keyword.replace("_", "-")


MapArgument = Annotated[
    str, typer.Argument(metavar="MAP", help="A map in any format that Leastway reads; - for stdin.")
]
World = Annotated[
    bool,
    option(None, "--world", help="Places are world coordinates: x,y or longitude,latitude."),
]
Avoid = Annotated[
    list[str] | None,
    option(None, help="Close this cell, node or road. Repeat for more.", metavar="PLACE"),
]
MaxDistance = Annotated[
    float | None, option(PLACES, help="Refuse a point farther from the roads.", metavar="METRES")
]
PointsEncoding = Annotated[
    str | None, option(PLACES, help="The tables' encoding, such as cp1252.", metavar="NAME")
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
