"""A layer's rows: their shapes, columns and weights."""

from __future__ import annotations

import re
from collections.abc import Mapping, Set
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway import _arrays, _checks
from leastway._checks import are_costs, brief
from leastway._geometry.crs import read_crs
from leastway._geometry.shapely_extra import require_shapely
from leastway._names.values import column_of
from leastway.errors import InputError, InputTypeError

if TYPE_CHECKING:
    from numpy.typing import NDArray

_SUMS = re.compile(
    r".*length|len|leng|lengt|lngth|st?len|dist|distance|(travel|drive|walk)?time|duration|"
    r"cost|weight|impedance|toll|fare|price|km|kilomet(er|re)s|met(er|re)s|miles|feet|"
    r"seconds|secs?|minutes|mins|hours|ascent|descent|climb|gain|fuel|energy|emissions?"
)
# Beside one of these words, such a name means a rate, a limit, a position or a label, not a sum.
_NOT_SUMS = re.compile(
    r"per|rate|speed|h|hr|max.*|limit|avg|mean|factor|id|code|class|type|zone|flag|"
    r"start|begin|end|post|stamp|created?|updated?|edit(ed)?"
)


def adds_up(name: str) -> bool:
    """Whether a column of this name holds an amount for the whole line, such as its time."""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return any(map(_SUMS.fullmatch, words)) and not any(map(_NOT_SUMS.fullmatch, words))


class Table:
    """From a GeoDataFrame or anything with its `geometry`, `crs` and columns, or bare shapes."""

    def __init__(self, lines: Any) -> None:
        shapely = require_shapely("from_lines needs")
        shapes = (
            [lines] if isinstance(lines, shapely.Geometry) else getattr(lines, "geometry", lines)
        )
        if (
            isinstance(shapes, str | bytes | Mapping | Set)
            or not np.iterable(shapes)
            or (shapes is lines and hasattr(lines, "columns"))
        ):
            raise InputTypeError(
                "from_lines takes a GeoDataFrame or shapely lines, and lw.load a file's name, "
                f"not {brief(lines)}"
            )
        self.shapes = (
            np.array(shapes, object) if _arrays.is_array(shapes) else np.fromiter(shapes, object)
        )
        if self.shapes.ndim != 1:
            raise InputTypeError("from_lines takes shapely lines; shapely.linestrings makes them")
        for row in np.flatnonzero(~shapely.is_valid_input(self.shapes)).tolist():
            shape = self.shapes[row]
            if not (_arrays.is_missing(shape) or (isinstance(shape, float) and shape != shape)):
                raise InputTypeError(f"row {row} must be a shapely line, not {brief(shape)}")
            self.shapes[row] = None
        self.crs, self.geographic = read_crs(getattr(lines, "crs", None))
        self._table = lines
        self._weights: dict[str, NDArray[np.float64]] = {}
        keys = [
            key for key in getattr(lines, "columns", ()) if key != getattr(shapes, "name", None)
        ]
        self._keys = {str(key): key for key in keys}
        self.names = list(self._keys)
        if len(self.names) < len(keys):
            twice = next(key for key in keys if list(map(str, keys)).count(str(key)) > 1)
            raise InputError(f"two columns are called {brief(twice)}; rename one")

    def column(self, name: str, option: str) -> Any:
        if name not in self._keys:
            there = ", ".join(map(brief, self.names[:40])) or "none"
            raise InputError(f"{option}={brief(name)} names no column; the columns are {there}")
        return self._table[self._keys[name]]

    def weights(self, weight: Any, is_used: NDArray[np.bool_]) -> NDArray[np.float64] | None:
        """The cost of each row, or None if that is its length."""
        is_named = isinstance(weight, str)
        if weight is None or (is_named and weight == "length" and weight not in self.names):
            return None
        values = self.column(weight, "weight") if is_named else weight
        if is_named and (given := np.asarray(values)).dtype.kind in "OUT":
            values = np.fromiter(map(_spelled, np.where(is_used, given, "0").tolist()), object)
        elif isinstance(values, list | tuple):
            values = np.fromiter((np.nan if value is None else value for value in values), object)
        costs = _arrays.one_for_each(
            values, len(is_used), weight if is_named else "weight", "lines"
        )
        for row in np.flatnonzero(is_used & ~are_costs(costs))[:1].tolist():
            what = f"the {brief(weight) if is_named else 'weight'} of row {row}"
            if np.isnan(costs[row]):
                raise InputError(f"{what} is missing; give it one, or inf to close the line")
            _checks.cost(costs[row], what)
        if is_named:
            self._weights = {weight: costs} if given.dtype.kind not in "iuf" else {}
        return costs

    def edge_columns(self) -> dict[str, NDArray[Any]]:
        """The columns for `edge_data`, by row. A column of text that was read as weights comes
        as those numbers."""
        columns = {}
        for name in self.names:
            column = self._weights.get(name)
            if column is None and (column := _typed(np.asarray(self.column(name, "")))) is None:
                continue
            columns[self.name_in_graph(name)] = column
        return columns

    def name_in_graph(self, name: str) -> str:
        """The graph adds its own `length` and `line`, so a layer's columns of those names are
        renamed."""
        if name in ("length", "line"):
            while name in self._keys:
                name = f"layer_{name}"
        return name


def _spelled(value: Any) -> Any:
    """Layers often hold numbers as text."""
    if value is None or (isinstance(value, str) and not value.strip()):
        return np.nan
    with suppress(ValueError):
        return float(value) if isinstance(value, str) else value
    return value


def _typed(values: NDArray[Any]) -> NDArray[Any] | None:
    kind = values.dtype.kind
    if kind in "bif":
        return values.astype({"b": np.bool_, "i": np.int64, "f": np.float64}[kind])
    if kind == "m":
        return _checks.seconds(values, "a column")
    if kind == "M":
        return np.where(np.isnat(values), "", np.datetime_as_string(values, "auto")).astype(object)
    return column_of(values.tolist())
