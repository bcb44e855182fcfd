"""The column of starting costs in a table of points."""

import math
from collections.abc import Container

from leastway.formats.points import PointTable
from leastway.formats.source import File, Source
from leastway.formats.tables.table import read_table


def read_starting_costs(
    file: File, points: PointTable, column: str, encoding: str | None, labels: Container[object]
) -> list[float]:
    """One for each of the `points`, which were read from this file for a map with these labels."""
    source = Source(file, encoding)
    with source.named_in_errors():
        table = read_table(source, labels=labels)
        first = table.lines.index(points.lines[0])
        table = table.with_header(first - 1) if points.has_header else table.from_row(first)
        numbers = table.numbers([table.find_column("initial_column", column)])
        costs: list[float] = numbers[:, 0].tolist()
        for line, cost in zip(table.lines, costs, strict=True):
            if not math.isfinite(cost):
                raise source.error(f"a starting cost must be finite, not {cost}", line)
        return costs
