"""Moving AI scenario files (.scen, .3dscen): queries with their published optimal lengths."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

import numpy as np

from leastway.errors import MissingFileError
from leastway.formats.pipes import open_source
from leastway.formats.source import File, Source, shown

if TYPE_CHECKING:
    from numpy.typing import NDArray

_WHOLE = r"\s+(\d{1,18})"
_LENGTH = r"\s+(\d{1,18}(?:\.\d*)?(?:[eE][-+]?\d{1,2})?)"
_FLAT_ROW = re.compile(r"\d+\s+(\S(?:.*?\S)?)" + _WHOLE * 6 + _LENGTH)
_VOXEL_ROW = re.compile(r"(\d{1,18})" + _WHOLE * 5 + _LENGTH + r"(?:\s+\S+)?")


@dataclass(frozen=True)
class Scenarios:
    """The rows of one file. Cells are (row, col), or (x, y, z) on a voxel map."""

    file: Path
    map_name: str
    shape: tuple[int, int] | None  # the map's, which only 2-D files give
    starts: NDArray[np.int64]
    goals: NDArray[np.int64]
    lengths: NDArray[np.float64]  # inf where the file gives 0 for two different cells
    tolerances: NDArray[np.float64]  # how far a right answer may be from each length
    lines: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.lines)

    def find_map(self) -> Path:
        """The map's file. The path written in a scenario file seldom fits the folder it is in."""
        folder = self.file.parent
        written = PureWindowsPath(self.map_name)  # splits at either kind of slash
        places = [folder / written.name]
        if self.file.stem.lower().endswith((".map", ".3dmap")):
            places.append(folder / self.file.stem)
        if not written.anchor:
            places.append(folder.joinpath(*written.parts))
        for place in places:
            for candidate in (place, Path(f"{place}.gz")):
                if os.path.isfile(candidate):
                    return candidate
        raise MissingFileError(f"{self.file}: its map, {shown(written.name)}, is not in {folder}")


def read_scenarios(file: File) -> Scenarios:
    source = open_source(file)
    with source.named_in_errors():
        rows = [(number, line.strip()) for number, line in source.lines()]
    if rows[0][1].lower().startswith("version"):
        del rows[0]
    if not rows:
        raise source.error("the file has no queries")

    shape = None
    if source.suffix == ".3dscen" or rows[0][1].lower().endswith(".3dmap"):
        map_name = rows.pop(0)[1]
        fields = _fields(source, rows, _VOXEL_ROW, "the start's x y z, the goal's, and a length")
        ends = np.array([row[:6] for row in fields], np.int64)
        starts, goals = ends[:, :3], ends[:, 3:]
    else:
        form = "a bucket, a map, its width and height, the start's x y, the goal's, and a length"
        fields = _fields(source, rows, _FLAT_ROW, form)
        map_name, width, height = fields[0][:3]
        for (number, _), row in zip(rows, fields, strict=True):
            if row[0] != map_name:
                problem = f"the row is for {shown(row[0])}, but the first is for {shown(map_name)}"
                raise source.error(problem, number)
            if row[1:3] != (width, height):
                problem = f"the map is {row[1]} x {row[2]} here, but {width} x {height} at first"
                raise source.error(problem, number)
        shape = int(height), int(width)
        ends = np.array([row[3:7] for row in fields], np.int64)
        starts, goals = ends[:, [1, 0]], ends[:, [3, 2]]

    written = [row[-1] for row in fields]
    lengths = np.array(written, np.float64)
    tolerances = _tolerances(written, lengths)
    lengths[(lengths == 0) & (starts != goals).any(axis=1)] = np.inf
    lines = np.array([number for number, _ in rows], np.int64)
    return Scenarios(source.plain_path, map_name, shape, starts, goals, lengths, tolerances, lines)


def _fields(
    source: Source, rows: list[tuple[int, str]], pattern: re.Pattern[str], form: str
) -> list[tuple[str, ...]]:
    if not rows:
        raise source.error("the file has no queries")
    fields = []
    for number, line in rows:
        if len(line) > 1000 or not (match := pattern.fullmatch(line)):
            raise source.error(f"expected {form}, not {shown(line)}", number)
        fields.append(match.groups())
    return fields


def _tolerances(written: list[str], lengths: NDArray[np.float64]) -> NDArray[np.float64]:
    """Files give lengths to a fixed number of decimals, or else to six significant digits."""
    mantissas = [text.lower().partition("e")[0] for text in written]
    decimals = max(len(text.partition(".")[2]) for text in mantissas)
    digits = max(len(text.replace(".", "").lstrip("0")) for text in mantissas)
    is_fixed = decimals > 0 and all(len(text.partition(".")[2]) == decimals for text in written)
    if is_fixed and decimals <= 2:
        return np.full(len(lengths), 0.6 * 10.0**-decimals)
    if digits > 6:
        # The makers summed a rounded root of 2, which shows before the last decimal does.
        return np.full(len(lengths), max(0.6 * 10.0**-decimals, 1e-6))
    rounding = 0.6 * 10.0**-decimals if decimals else 0.0
    return np.maximum(1e-5 * lengths, rounding)
