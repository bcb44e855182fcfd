"""Distances on the ground, whatever a map's coordinates are in."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from leastway._checks import brief
from leastway._geometry.crs import (
    Globe,
    globe_of,
    lonlat_of,
    metres_per_unit,
    reprojected,
    require_covered,
)
from leastway.errors import InputError, LeastwayError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Floats = NDArray[np.float64]

MOST_DISTORTION = 0.01  # UTM and national grids have less, and people expect their plain lengths
LARGEST_SIZE = 1e30  # in metres, so that the square of a distance never overflows


class Ground:
    """Puts a map's points in 3-D space, in metres; with no CRS, in their own unit.

    Degrees lie on their `globe`. So does a projection that stretches the area of the `sample`
    points, as Web Mercator does. Any other stays flat. Longitudes repeat after a `turn`.
    """

    def __init__(self, crs: str | None, geographic: bool, sample: Floats) -> None:
        self.globe: Globe | None = globe_of(crs) if geographic else None
        self.turn = math.inf if self.globe is None else 360 / self.globe.degrees
        self.unit = 1.0
        self._conversion: tuple[str, str] | None = None
        if crs is not None and not geographic and len(sample):
            # It fails without pyproj, or in a CRS on no globe. What overflows is refused below.
            with suppress(LeastwayError), np.errstate(all="ignore"):
                self.unit = metres_per_unit(crs)
                if self._is_stretched(crs, sample[:, :2]):
                    self._conversion = crs, lonlat_of(crs)
                    self.globe = globe_of(self._conversion[1])
        sizes = [self.unit] if self.globe is None else [self.unit, self.globe.radius]
        if not all(1 / LARGEST_SIZE <= size <= LARGEST_SIZE for size in sizes):
            raise InputError(
                f"nothing can be measured in the CRS {brief(crs)}: its unit and its globe's radius "
                f"must be from {1 / LARGEST_SIZE:g} to {LARGEST_SIZE:g} metres"
            )

    def in_space(self, points: Floats) -> Floats:
        if self.globe is None:
            space = np.zeros((len(points), 3))
            space[:, : points.shape[1]] = points * self.unit
            return space
        if self._conversion is None:
            return _on_globe(points, self.globe)
        degrees = reprojected(points, *self._conversion)
        require_covered(points, degrees)
        return _on_globe(degrees, self.globe)

    def point_in_space(self, point: tuple[float, ...]) -> tuple[float, ...]:
        """`in_space` for one point, which NumPy would take twenty times as long over."""
        if self.globe is None:
            z = point[2] if len(point) > 2 else 0.0
            return point[0] * self.unit, point[1] * self.unit, z * self.unit
        if self._conversion is not None:
            return tuple(self.in_space(np.array([point]))[0].tolist())
        radius, flattening, degrees = self.globe
        longitude, latitude = math.radians(point[0] * degrees), math.radians(point[1] * degrees)
        sine, squashing = math.sin(latitude), (1 - flattening) ** 2
        normal = radius / math.sqrt(1 - (1 - squashing) * sine * sine)
        out = normal * math.cos(latitude)
        return out * math.cos(longitude), out * math.sin(longitude), normal * squashing * sine

    def distances(self, a: Floats, b: Floats) -> Floats:
        """Between two rows of points. On a globe, within 0.1% up to 10,000 km."""
        return self.spanned(self.in_space(a) - self.in_space(b))

    def spanned(self, steps: Floats) -> Floats:
        """The distance over the ground that each step through space covers."""
        chords = np.sqrt(np.einsum("ij,ij->i", steps, steps))
        if self.globe is None:
            return chords
        across = _mean_diameter(self.globe)
        return across * np.arcsin(np.minimum(chords / across, 1))

    def between(self, a: tuple[float, ...], b: tuple[float, ...]) -> float:
        """`spanned`, for two points in space."""
        if self.globe is None:
            return math.dist(a, b)
        across = _mean_diameter(self.globe)
        return across * math.asin(min(math.dist(a, b) / across, 1))

    def _is_stretched(self, crs: str, sample: Floats) -> bool:
        spots = sample[np.concatenate([sample.argmin(axis=0), sample.argmax(axis=0)])]
        ends = np.concatenate([spots, *(spots + step for step in np.eye(2) * 100 / self.unit)])
        degrees = reprojected(ends, crs, lonlat_of(crs))
        if not np.isfinite(degrees).all():
            return False
        here, *others = np.split(_on_globe(degrees, globe_of(lonlat_of(crs))), 3)
        return bool((abs(np.linalg.norm(others - here, axis=2) / 100 - 1) > MOST_DISTORTION).any())


def _mean_diameter(globe: Globe) -> float:
    return 2 * globe.radius * (1 - globe.flattening / 3)


def _on_globe(points: Floats, globe: Globe) -> Floats:
    longitudes, latitudes = np.radians(points[:, :2] * globe.degrees).T
    sines, squashing = np.sin(latitudes), (1 - globe.flattening) ** 2
    normals = globe.radius / np.sqrt(1 - (1 - squashing) * sines * sines)
    out = normals * np.cos(latitudes)
    columns = out * np.cos(longitudes), out * np.sin(longitudes), normals * squashing * sines
    return np.stack(columns, axis=1)
