"""Looks through GeoJSON for what GDAL would fetch, or would drop without a word."""

from __future__ import annotations

from itertools import chain
from typing import Any, NamedTuple

from leastway.formats.lines.limits import check_table
from leastway.formats.source import Source, shown


class _Object(NamedTuple):
    """All that is kept of a JSON object, so that the layer is not held twice."""

    types: list[str]
    is_damaged: bool
    features: list[Any]
    keys: tuple[str, ...]


def check_geojson(source: Source) -> None:
    columns: set[str] = set()

    def summary(members: list[tuple[str, Any]]) -> _Object:
        types, is_damaged, features = [], False, []
        for key, value in members:
            key = key.lower().partition("\0")[0]  # as GDAL compares them
            if key == "type" and isinstance(value, str):
                types.append(value)
            elif key == "coordinates" and isinstance(value, list):
                is_damaged = not _are_numbers(value)
            elif key == "features" and isinstance(value, list):
                features = value
            elif key == "geometry" and isinstance(value, _Object):
                is_damaged = value.is_damaged
            elif key == "properties" and isinstance(value, _Object):
                columns.update(value.keys)
            elif key == "crs" and isinstance(value, _Object) and _is_link(value):
                raise source.error(
                    "its crs is a link, which is not followed; give the CRS by name, or save the "
                    "layer in longitude and latitude"
                )
        return _Object(types, is_damaged, features, tuple(key for key, _ in members))

    # The numbers' values do not matter here, and `len` is quicker than `float`.
    whole = source.json(object_pairs_hook=summary, parse_float=len)
    if not isinstance(whole, _Object) or not whole.types:
        raise source.error('this is not GeoJSON, which is an object with a "type"')
    check_table(source, len(whole.features) or 1, len(columns))
    for row, feature in enumerate(whole.features):
        if not isinstance(feature, _Object) or feature.types != ["Feature"]:
            stated = f", not {shown(feature.types[0])}" if getattr(feature, "types", 0) else ""
            raise source.error(f"row {row} must have the type 'Feature'{stated}")
        if feature.is_damaged:
            raise source.error(f"the coordinates of row {row} are not all numbers")


def _is_link(crs: _Object) -> bool:
    return any(kind.lower().startswith(("link", "url")) for kind in crs.types)


def _are_numbers(values: list[Any]) -> bool:
    while (types := set(map(type, values))) == {list}:
        values = list(chain.from_iterable(values))
    return types <= {int, float}
