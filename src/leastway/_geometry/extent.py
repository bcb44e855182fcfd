"""The part of the world that a map covers, and a user's points in that map's coordinates."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway._geometry.crs import WGS84, globe_of, lonlat_of, reprojected, require_covered
from leastway._geometry.points import Points, are_degrees, read_points
from leastway.errors import InputError, LeastwayError, MissingExtraError, warn

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Extent(NamedTuple):
    """A map's system, the box round it, and how far beyond that box a point still belongs."""

    crs: str | None
    geographic: bool
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    reach: float

    @property
    def is_on_a_globe(self) -> bool:
        return self.crs is not None or self.geographic

    def coordinates(self, given: Any, name: str) -> tuple[NDArray[np.float64], Points]:
        """A row of the map's own coordinates for each point, and the points as they were read.

        Points that name their system are converted. Bare numbers are the map's own.
        """
        points = read_points(given, name, self.is_on_a_globe)
        points = points.flat() if len(self.low) == 2 else points
        rows = np.atleast_2d(points.values)
        if len(rows) and rows.shape[1] != len(self.low):
            raise InputError(
                f"the map's coordinates are {len(self.low)} numbers each, but {name} has "
                f"{rows.shape[1]}"
            )
        return (rows if points.are_bare else self._converted(rows, points, name)), points

    def holds(self, rows: NDArray[np.float64]) -> NDArray[np.bool_]:
        rows = self.turned_onto(rows)
        is_within = (rows >= self.low - self.reach) & (rows <= self.high + self.reach)
        return np.asarray(is_within.all(axis=1))

    def holds_first(self, rows: NDArray[np.float64]) -> bool:
        """Whether the first row is within the box itself. It is far quicker than `holds`."""
        bounds = zip(self.low.tolist(), rows[0].tolist(), self.high.tolist(), strict=True)
        return all(low <= at <= high for low, at, high in bounds)

    def turned_onto(self, rows: NDArray[np.float64]) -> NDArray[np.float64]:
        """The rows, with a longitude that is off the map moved by a whole turn if that is nearer:
        -160 is 200 on a map from 165 to 215."""
        xs = rows[:, 0]
        if not self.geographic or not (is_off := (xs < self.low[0]) | (xs >= self.high[0])).any():
            return rows
        turn = 360 / globe_of(self.crs).degrees
        is_off &= np.abs(xs) <= turn
        first = (self.low[0] + self.high[0] - turn) / 2
        rows = rows.copy()
        rows[is_off, 0] -= turn * np.floor((xs[is_off] - first) / turn + 1e-12)
        return rows

    def as_degrees(self, rows: NDArray[np.float64]) -> NDArray[np.float64] | None:
        """Bare numbers converted from longitude and latitude, if so they lie on a projected map."""
        if self.crs is None or self.geographic or not len(rows) or not are_degrees(rows).all():
            return None
        with suppress(LeastwayError):  # no pyproj, or a CRS that is not on any globe
            moved = self._projected(rows, lonlat_of(self.crs), True)
            if self.holds(moved).any():
                return moved
        return None

    def _converted(
        self, rows: NDArray[np.float64], points: Points, name: str
    ) -> NDArray[np.float64]:
        if not self.is_on_a_globe:
            kind = "longitude and latitude" if points.geographic else "in a CRS"
            warn(
                f"{name} is {kind}, but the map has no CRS, so the numbers are taken as they "
                "stand; give a grid its crs=, and a graph a GeoSeries or geographic=True"
            )
            return rows
        try:
            source = points.crs or lonlat_of(self.crs or WGS84)
            moved = self._projected(rows, source, points.geographic)
        except MissingExtraError as error:
            if not (self.geographic and points.geographic):
                raise
            warn(f"{name} is taken to be in the map's own degrees: {error}")
            return rows
        if moved is not rows:
            require_covered(rows, moved)
        return moved

    def _projected(
        self, rows: NDArray[np.float64], source: str, has_longitudes: bool
    ) -> NDArray[np.float64]:
        """A projected map may run on past the 180th meridian, where PROJ would wrap round."""
        moved = reprojected(rows, source, self.crs or WGS84)
        if has_longitudes and self.crs and not self.geographic and len(rows):
            off = np.flatnonzero(~self.holds(moved))
            turned = rows[off]
            turned[:, 0] -= np.copysign(360 / globe_of(source).degrees, turned[:, 0])
            beyond = reprojected(turned, source, self.crs, wraps=False)
            is_on = self.holds(beyond)
            moved[off[is_on]] = beyond[is_on]
        return moved
