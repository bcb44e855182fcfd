"""Shapefile, GeoPackage, GeoJSON and FlatGeobuf, through pyogrio."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._geometry.crs import WGS84, stated_crs
from leastway._geometry.points import are_degrees
from leastway._geometry.shapely_extra import require_shapely
from leastway.errors import InputTypeError
from leastway.formats.lines.datasets import GEOJSON, SHAPEFILE, Dataset, opened
from leastway.formats.lines.gdal import guarded_pyogrio
from leastway.formats.source import Source, listed, shown
from leastway.graph import Graph

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass
class _Layer:
    """As much of a GeoDataFrame as `from_lines` asks for."""

    geometry: NDArray[Any]
    crs: str | None
    columns: dict[str, NDArray[Any]]

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]


def read(
    source: Source,
    *,
    layer: str | None = None,
    weight: Any = None,
    oneway: Any = None,
    tolerance: float = 0.0,
) -> Graph:
    if not isinstance(layer, str | None):
        raise InputTypeError(f"layer must be a layer's name, not {shown(layer)}")
    shapely = require_shapely(f"{source.name}: line layers need")
    with opened(source) as dataset:
        with guarded_pyogrio(
            f"{source.name}: line layers need",
            lambda error: source.error(dataset.explained(error)),
            lambda problem: source.warn(dataset.in_own_names(problem)),
        ) as pyogrio:
            name = _chosen(source, dataset.layers(pyogrio), layer)
            facts, _, shapes, columns = dataset.read(pyogrio, name)
        if dataset.kind == SHAPEFILE and not dataset.has(name, ".dbf"):
            source.warn(f"{shown(name + '.dbf')} is missing, so the lines have no columns")
        with np.errstate(invalid="ignore"):  # from_lines names a NaN
            geometry = shapely.from_wkb(shapes, on_invalid="ignore")
        if shapely.is_missing(geometry).all():
            raise source.error(f"there are no lines; the layer {shown(name)} has no shapes")
        crs = _crs(source, dataset, name, facts["crs"], shapely.total_bounds(geometry))
    named = dict(zip(facts["fields"].tolist(), columns, strict=True))
    return Graph.from_lines(_Layer(geometry, crs, named), weight, oneway, tolerance)


def _chosen(source: Source, layers: list[list[Any]], layer: str | None) -> str:
    kinds = {name: kind for name, kind in layers if kind}
    if layer is not None:
        if layer not in kinds:
            there = listed(list(kinds)) or "none"
            raise source.error(f"no layer of shapes is called {shown(layer)}; there are {there}")
        return layer
    # A layer of mixed shapes may hold lines too.
    names = [n for n, kind in kinds.items() if not any(map(kind.count, ("Point", "Polygon")))]
    if len(names) > 1:
        raise source.error(
            f"several layers may hold lines: {listed(names)}; choose one with layer="
        )
    if not names:
        there = ", ".join(f"{shown(name)} is of the type {kind}" for name, kind in kinds.items())
        raise source.error(f"there are no lines; {there or 'no layer has shapes'}")
    return names[0]


def _crs(
    source: Source, dataset: Dataset, layer: str, stated: str | None, bounds: NDArray[np.float64]
) -> str | None:
    corners = np.nan_to_num(bounds).reshape(2, 2)
    may_be_degrees = bool(are_degrees(corners).all())
    if stated and "undefined" in stated[:40].lower():  # GeoPackage's words for none
        stated = None
    crs = stated_crs(stated, f"{source.name}: its CRS")[0]
    if dataset.kind == GEOJSON and crs in (WGS84, "EPSG:4979") and not may_be_degrees:
        source.warn(
            f"the coordinates, from {tuple(corners[0].tolist())} to {tuple(corners[1].tolist())}, "
            "cannot be GeoJSON's longitude and latitude, and are taken as plain x and y"
        )
        return None
    if stated is None and np.isfinite(bounds).all():
        is_shapefile = dataset.kind == SHAPEFILE
        if may_be_degrees or (is_shapefile and dataset.has(layer, ".prj")):
            lack = "no .prj file that can be read" if is_shapefile else "no CRS"
            source.warn(
                f"the layer has {lack}, so lengths are in the unit of its coordinates, which is "
                "wrong if they are degrees; save it with its CRS"
            )
    return crs
