"""A matrix in long form: a row for each pair.

Each name and each snap's distance is formatted once, and a source's numbers all together, since
the usual writers take several times as long over a million rows.
"""

from __future__ import annotations

import json
import math
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

from leastway._roads.place import Place
from leastway.cli import console, output

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    import numpy as np
    from numpy.typing import NDArray

    from leastway.cli.places import Places

OWN_COLUMNS = ("from", "to", "cost", "from_snap", "to_snap")


class Pairs(NamedTuple):
    sources: Places
    targets: Places
    matrices: dict[str, NDArray[np.float64]]

    def as_text(self) -> str:
        def shown(value: float) -> str:
            return console.number(value) if math.isfinite(value) else "-"

        rows = (row for block in self._blocks(str, shown, "-") for row in block)
        return output.lines(console.table([self._header(), *rows]))

    def as_csv(self) -> str:
        def cell(name: Any) -> str:
            return output.as_csv([output.kept_as_text(name)], [])[:-1]

        blocks = ("\n".join(map(",".join, block)) + "\n" for block in self._blocks(cell, repr, ""))
        return output.as_csv(list(map(output.kept_as_text, self._header())), []) + "".join(blocks)

    def as_json(self) -> str:
        def value(name: Any) -> str:
            return output.as_json(name)[:-1]

        keys = (json.dumps(name).replace("%", "%%") for name in self._header())
        record = "{" + ", ".join(f"{key}: %s" for key in keys) + "}"
        blocks = (", ".join(map(record.__mod__, b)) for b in self._blocks(value, repr, "null"))
        return f"[{', '.join(blocks)}]\n"

    def _header(self) -> list[str]:
        sides = {"from_snap": self.sources, "to_snap": self.targets}
        return ["from", "to", *self.matrices, *(name for name in sides if _snaps(sides[name]))]

    def _blocks(
        self, spell_name: Callable[[Any], str], spell: Callable[[float], str], gap: str
    ) -> Iterator[Iterator[tuple[str, ...]]]:
        """For each source, its rows."""
        targets = list(map(spell_name, self.targets.names))
        from_snaps, to_snaps = (list(map(spell, _snaps(s))) for s in (self.sources, self.targets))
        distinct = {id(matrix): matrix for matrix in self.matrices.values()}  # cost may be time
        for row, name in enumerate(self.sources.names):
            columns: list[Iterable[str]] = [repeat(spell_name(name)), targets]
            spelt = {
                key: [spell(v) if math.isfinite(v) else gap for v in matrix[row].tolist()]
                for key, matrix in distinct.items()
            }
            columns += [spelt[id(matrix)] for matrix in self.matrices.values()]
            if from_snaps:
                columns.append(repeat(from_snaps[row]))
            yield zip(*columns, *filter(None, [to_snaps]), strict=False)


def _snaps(places: Places) -> list[float]:
    """A table's points are all snapped, or none are."""
    return [round(node.distance, 3) for node in places.nodes if isinstance(node, Place)]
