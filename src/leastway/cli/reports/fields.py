"""A cost field in each form that `leastway field` writes."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Any

import numpy as np

from leastway._describe import names_of, reached, view_grid
from leastway.cli import console, output

if TYPE_CHECKING:
    from leastway.cli.maps import MapFile
    from leastway.field import Field

MOST_PRINTED = 40, 20  # rows and columns


class FieldReport:
    """`names` has a name for each source or goal if any came from a table, and is else empty."""

    def __init__(self, opened: MapFile, field: Field, names: list[Any]) -> None:
        self._opened, self._map, self._field, self._names = opened, opened.map, field, names

    def as_table(self, is_for_screen: bool) -> list[str]:
        """No lines, if they are for the screen and would not fit it."""
        shape = reached.shape_of(self._field)
        too_large = any(size > most for size, most in zip(shape, MOST_PRINTED, strict=False))
        if is_for_screen and (too_large or len(shape) == 3):
            return []
        costs = self._field.costs
        if costs.ndim == 1:
            return console.table(list(zip(self._map.nodes, costs.tolist(), strict=True)))
        rows = costs.reshape(-1, costs.shape[-1]).tolist()
        return console.table(rows[::-1] if view_grid(self._map).rows_run_upward() else rows)

    def facts(self) -> dict[str, Any]:
        """The content of the JSON."""
        field, names = self._field, self._names
        labels = {} if self._opened.is_grid else {"nodes": self._map.nodes}
        costs = np.where(field.costs < np.inf, field.costs, None).tolist()  # type: ignore[call-overload]
        owners = {"owner": field.owner.tolist()} | ({"places": names} if names else {})
        return labels | {"costs": costs} | owners

    def as_csv(self) -> str:
        nodes, costs, owners = self._reached()
        columns = output.node_columns(self._map, nodes) | {"cost": costs, "owner": owners}
        if spelt := [output.kept_as_text(name) for name in self._names]:
            columns["place"] = [spelt[owner] for owner in owners]
        return output.as_csv(list(columns), zip(*columns.values(), strict=True))

    def as_geojson(self, isochrones: dict[float, Any]) -> str:
        """The isochrones if there are any, or else a point for each node that was reached."""
        from leastway.formats.export.geojson import of_areas, of_nodes

        world, names = self._opened.world_for_geojson(), self._names
        if isochrones:
            features = [(area, {"cost": level}) for level, area in isochrones.items()]
            return output.as_json(of_areas(world, features))
        nodes, costs, owners = self._reached()
        if self._opened.is_grid:
            labels = [{"row": row, "col": col} for row, col in nodes.tolist()]
        else:
            labels = [{"node": node} for node in nodes]
        properties = (
            label | {"cost": cost, "owner": owner} | ({"place": names[owner]} if names else {})
            for label, cost, owner in zip(labels, costs, owners, strict=True)
        )
        return output.as_json(of_nodes(world, nodes, properties))

    def as_npy(self) -> bytes:
        stream = io.BytesIO()
        np.save(stream, self._field.costs)
        return stream.getvalue()

    def _reached(self) -> tuple[Any, list[float], list[int]]:
        """The nodes that have a cost, those costs, and their owners."""
        nodes, costs, owners = reached.listed(self._field)
        if not self._opened.is_grid:
            nodes = names_of(self._map).labels(nodes[:, 0])
        return nodes, costs.tolist(), owners.tolist()
