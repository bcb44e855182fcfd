"""Tells a comment from a row whose first label begins as one does, such as `# 1 Dock`."""

import re
from collections import Counter
from collections.abc import Container, Mapping, Sequence

from leastway.formats.source import Source, counted
from leastway.formats.tables.numbers import is_number
from leastway.formats.tables.rows import COMMENT, Rows


def rows_among(
    rows: Rows,
    comments: Mapping[int, list[str]],
    sample: Sequence[list[str]],
    cells: Sequence[str],
    labels: Container[object],
    warns: bool,
) -> dict[int, list[str]]:
    """The comments that are rows, by line.

    `sample` has the first of the other rows, `cells` all their cells, and `labels` any more labels.
    """
    if not comments:
        return {}
    widths = Counter(map(filled_width, sample or comments.values()))
    width = widths.most_common(1)[0][0]
    # The first row may be a header, and the last cells of a row may be notes that most lack.
    below = sample[1:] or sample
    numeric = [c for c in range(1, width) if _holds_numbers(below, c)]
    least = numeric[-1] + 1 if numeric else min(width, 2)
    full = {
        line: row
        for line, row in comments.items()
        if least <= filled_width(row) <= max(widths)
        and all(is_number(row[column]) for column in numeric)
    }
    if not full:
        return {}

    in_rows = set(cells)
    known = in_rows.union(*(row[1:] for row in full.values()))
    has_marked_labels = any(cell[:2] in ("# ", "% ") for cell in known)
    is_numbered = _holds_numbers(below, 0)
    taken, unsure, left = {}, [], []
    for line, row in full.items():
        bare = row[0].lstrip("#% ")
        if row[0] in known or row[0] in labels:
            taken[line] = row
        elif not bare or row[0][1] != " " or len(row) < 2:
            continue
        elif not (numeric or is_number(row[-1]) or COMMENT.match(row[1]) or row[1] in in_rows):
            continue  # prose with a comma in it
        elif is_numbered if is_number(bare) else bare in known:
            left.append(line)  # a row that someone has made into a comment
        elif has_marked_labels:
            taken[line] = row
        elif re.match(r"# \d", row[0]):
            taken[line] = row  # the mark stands for "number"
            unsure.append(line)
        else:
            left.append(line)
    if warns:
        warn_of_comments(rows.source, left, "left out as a comment")
        warn_of_comments(rows.source, unsure, "read as a row")
    return taken


def warn_of_comments(source: Source, lines: Sequence[int], outcome: str) -> None:
    if lines:
        source.warn(
            f"this could be a comment or a row, and is {outcome} "
            f"({counted(len(lines), 'such line')}); put a row's first cell in quotation marks, "
            "or begin a comment with '## '",
            lines[0],
        )


def filled_width(row: Sequence[str]) -> int:
    """The number of cells, but for empty ones at the end."""
    return next((column + 1 for column in reversed(range(len(row))) if row[column]), 0)


def _holds_numbers(rows: Sequence[list[str]], column: int) -> bool:
    return 2 * sum(len(row) > column and is_number(row[column]) for row in rows) > len(rows)
