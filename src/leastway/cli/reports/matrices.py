"""A matrix with a row for each source. `pairs` has the long form."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from leastway.cli import console, output

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from leastway.cli.places import Places
    from leastway.cli.places.finder import Finder


def writers(
    rows: Places,
    columns: Places,
    values: NDArray[np.float64],
    total: str | None,
    finder: Finder,
    is_for_screen: bool,
) -> dict[str, Any]:
    """A function for each form. `total` names what was summed, if `values` are not costs."""

    def named(spell: Any, cells: list[list[Any]]) -> list[list[Any]]:
        body = ([spell(name), *row] for name, row in zip(rows.names, cells, strict=True))
        return [["from", *map(spell, columns.names)], *body]

    def as_text() -> str:
        table = console.table(named(str, values.tolist()))
        return output.lines(table + finder.snaps_as_text(is_for_screen))

    def as_json() -> str:
        facts: dict[str, Any] = {"sources": rows.names, "targets": columns.names}
        cells = output.finite(values.tolist())
        facts |= {"costs": cells} if total is None else {"total": total, "totals": cells}
        return output.as_json(facts | finder.snaps_as_json())

    def as_csv() -> str:
        header, *body = named(output.kept_as_text, output.finite(values.tolist()))
        return output.as_csv(header, body)

    return {"text": as_text, "json": as_json, "csv": as_csv}
