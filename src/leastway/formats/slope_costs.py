"""A table of slopes and their costs, as a function for `slope_cost`."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from leastway.formats.source import File, Source, listed
from leastway.formats.tables.table import MOST_NOTES, Table, is_number, read_table

if TYPE_CHECKING:
    from numpy.typing import NDArray

STEEPEST_LIKELY = 10.0  # 84 degrees; a greater rise over run was probably meant in another unit
_ROUNDING = 1e-9  # a slope of 1 must not fall off a table that ends at 45 degrees
_SLOPE = re.compile(r"slope|grad|angle|rise|deg|percent|pct|[%\u00b0]", re.IGNORECASE)
_COST = re.compile(r"cost", re.IGNORECASE)
_UNITS = {"degrees": r"deg|\u00b0", "percent": r"per\s?cent|pct|%"}
_OTHER_UNITS = r"(?<![a-z])(rad|gon)|mille|\u2030"


class SlopeCosts(NamedTuple):
    """Interpolates linearly between the table's rows. A slope beyond its ends closes the step."""

    slopes: NDArray[np.float64]
    costs: NDArray[np.float64]
    unit: str | None

    def __call__(self, slopes: NDArray[np.float64]) -> NDArray[np.float64]:
        if self.unit is not None:
            slopes = np.degrees(np.arctan(slopes)) if self.unit == "degrees" else 100 * slopes
        least, most = self.slopes[[0, -1]] * (1 + _ROUNDING)
        is_within = (least <= slopes) & (slopes <= most)
        return np.where(is_within, np.interp(slopes, self.slopes, self.costs), np.inf)


def read_slope_costs(file: File) -> SlopeCosts:
    """Slopes are rise over run, unless their column's name says degrees or percent."""
    source = Source(file)
    with source.named_in_errors():
        table, columns = _with_columns(read_table(source))
        unit = _unit(table, columns[0])
        slopes, costs = _numbers(table, columns, unit).T
        order = np.argsort(slopes, kind="stable")
        if len(twice := np.flatnonzero(np.diff(slopes[order]) == 0)):
            first, second = order[twice[0] : twice[0] + 2]
            problem = f"the slope {slopes[first]:g} is on line {table.lines[first]} too"
            raise source.error(f"{problem}; for a jump, give two near slopes", table.lines[second])
        if not slopes.min() < 0 < slopes.max():
            raise source.error(
                f"the slopes run from {slopes.min():g} to {slopes.max():g}, so no step could go "
                f"{'down' if slopes.min() >= 0 else 'up'}; list both ways, with downhill negative"
            )
        if unit is None and abs(slopes[row := np.abs(slopes).argmax()]) > STEEPEST_LIKELY:
            source.warn(
                f"the slope {slopes[row]:g} is taken as rise over run, which is nearly sheer; "
                "for another unit, call its column degrees or percent",
                table.lines[row],
            )
        return SlopeCosts(slopes[order], costs[order], unit)


def _with_columns(table: Table) -> tuple[Table, list[int]]:
    """The rows below any header, and the columns of the slopes and of the costs."""
    table.check_width()
    for index in range(min(len(table), MOST_NOTES)):
        if not any(map(is_number, names := table.row(index))) and (found := _named(names)):
            return table.with_header(index), found
    table = table.without_title()
    columns, first = table.used_columns(), table.row(0)
    if len(table.last_comment) == table.width and (found := _named(table.last_comment)):
        return replace(table, names=table.last_comment), found
    if len(columns) != 2 or not any(map(is_number, first)):
        raise table.source.error(
            "a table of slope costs has one column called slope, degrees or percent, and one "
            f"called cost; this one begins with {listed([cell for cell in first if cell])}",
            table.lines[0],
        )
    return table, columns


def _named(names: list[str]) -> list[int] | None:
    costs = [at for at, name in enumerate(names) if _COST.search(name)]
    slopes = [at for at, name in enumerate(names) if _SLOPE.search(name) and at not in costs]
    return slopes + costs if len(slopes) == len(costs) == 1 else None


def _unit(table: Table, column: int) -> str | None:
    name = table.names[column].lower() if table.names else ""
    units = [unit for unit, spelling in _UNITS.items() if re.search(spelling, name)]
    if len(units) > 1 or re.search(_OTHER_UNITS, name) or ("angle" in name and not units):
        raise table.source.error(
            f"the unit of {table.column_name(column)} is unclear or unknown; call it slope for "
            "rise over run, or degrees, or percent"
        )
    return units[0] if units else None


def _numbers(table: Table, columns: list[int], unit: str | None) -> NDArray[np.float64]:
    values = table.numbers(columns, advice="; write plain numbers, with any unit in the header")
    steepest = 90 if unit == "degrees" else np.finfo(np.float64).max
    for line, (slope, cost) in zip(table.lines, values.tolist(), strict=True):
        if not abs(slope) <= steepest:
            raise table.source.error(f"{slope:g} {unit or 'as rise over run'} is no slope", line)
        if not 0 <= cost < np.inf:
            raise table.source.error(
                f"a cost must be finite and 0 or more, not {cost:g}; slopes beyond the table's "
                "ends are closed",
                line,
            )
    return values
