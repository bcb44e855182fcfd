"""The limit on a layer's table. A small file can stand for a large one, if most cells are empty."""

from leastway.errors import TooLargeError
from leastway.formats.source import Source, counted

MAX_COLUMNS = 10_000
# Rows times columns may be TABLE_CELLS, or TABLE_CELLS_A_BYTE for each byte of the file if more.
TABLE_CELLS, TABLE_CELLS_A_BYTE = 20_000_000, 50


def check_table(source: Source, rows: int, columns: int) -> None:
    limit = max(TABLE_CELLS, TABLE_CELLS_A_BYTE * source.size)
    if columns > MAX_COLUMNS or rows * columns > limit:
        raise TooLargeError(
            f"the layer has {counted(rows, 'row')} and {columns:,} columns, and the limit for a "
            f"file of its size is {MAX_COLUMNS:,} columns and {limit:,} cells; save fewer columns"
        )
