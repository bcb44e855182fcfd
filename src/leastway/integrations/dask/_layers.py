"""Takes the costs and the elevation, in whatever form, as chunks that can be read one by one."""

from __future__ import annotations

from itertools import accumulate, pairwise
from math import inf, isnan, nan
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway import _arrays, _checks
from leastway._maps.grid.arrays import real_array, without_nodata
from leastway._maps.grid.ground import check_costs
from leastway._rasters.dataarrays import is_xarray
from leastway.errors import InputError, InputTypeError, warn
from leastway.integrations.dask._graphs import Chunks, Graph, Index, keys_of, new_name

if TYPE_CHECKING:
    from numpy.typing import NDArray

USUAL_CHUNK = {2: 2048, 3: 160}  # cells a side, by the number of axes
_PACKING = ("scale_factor", "add_offset")


class Layer(NamedTuple):
    """How to read the chunks of one of Grid's arrays. `attrs` are those of its DataArray."""

    name: str
    attrs: dict[str, Any]

    @property
    def wall(self) -> float:
        return inf if self.name == "costs" else nan

    def floats(self, cells: NDArray[Any]) -> NDArray[Any]:
        cells = _arrays.real_numbers(cells, lambda _: self.name)
        cells = without_nodata(cells, SimpleNamespace(attrs=self.attrs), self.name)
        dtype = np.float32 if np.can_cast(cells.dtype, np.float32) else np.float64
        return _arrays.filled(cells.astype(dtype, copy=False), dtype(self.wall))

    def check(self, values: NDArray[Any], corner: NDArray[np.intp]) -> None:
        """`corner` is the first of these cells, in the whole raster."""

        def cell_of(at: int) -> tuple[int, ...]:
            return tuple((corner + np.unravel_index(at, values.shape)).tolist())

        if self.name == "costs":
            check_costs(np.fmin(values, inf) if isnan(values.min()) else values, cell_of)
        elif values.dtype == np.float64:
            is_bad = (abs(values) > _checks.LARGEST_COST) & np.isfinite(values)
            if is_bad.flat[at := int(is_bad.argmax())]:
                raise InputError(
                    f"the elevation at {cell_of(at)} is {values.flat[at]:g}; it must lie within "
                    f"{_checks.LARGEST_COST:g} of 0, or be NaN for a wall"
                )


class Tasks(NamedTuple):
    """A graph that reads the layers, and each layer's key in it for each chunk."""

    graph: Graph
    keys: list[dict[Index, Any]]

    def keys_at(self, index: Index) -> list[Any]:
        return [keys[index] for keys in self.keys]


class Raster:
    """Layers of one shape, in the chunks of the first that has any."""

    def __init__(self, given: dict[str, Any]) -> None:
        import dask.array

        self.layers = [Layer(name, _attributes(source, name)) for name, source in given.items()]
        self._arrays = [_array(source, name) for name, source in given.items()]
        self.shape: tuple[int, ...] = self._arrays[0].shape
        if self._arrays[-1].shape != self.shape:
            raise InputError(
                f"elevation has shape {self._arrays[-1].shape}, but the costs have {self.shape}"
            )
        if "elevation" in given and len(self.shape) != 2:
            raise InputError(f"elevation must be 2-D, but has shape {self.shape}")
        if "elevation" in given and self._arrays[-1].dtype == bool:
            raise InputTypeError("elevation must hold heights, not flags")
        _check_aligned(*given.values())
        usual = dask.array.core.normalize_chunks(USUAL_CHUNK[len(self.shape)], self.shape)
        chunks = next((array.chunks for array in self._arrays if _is_lazy(array)), usual)
        # Slicing by a mask may leave chunks with no cells.
        self.chunks: Chunks = tuple(tuple(int(size) for size in sizes if size) for sizes in chunks)
        self.starts = [[0, *accumulate(sizes)] for sizes in self.chunks]
        self._arrays = [
            array.rechunk(self.chunks, method="tasks") if _is_lazy(array) else self._split(array)
            for array in self._arrays
        ]

    def tasks(self, optimized: bool) -> Tasks:
        graph, keys = {}, []
        for array in self._arrays:
            if not isinstance(array, Tasks):
                array = _tasks_of(array, optimized)
            graph.update(array.graph)
            keys += array.keys
        return Tasks(graph, keys)

    def _split(self, array: NDArray[Any]) -> Tasks:
        """`from_array` would copy a memory map, and send a masked array whole with each task."""
        name, spans = new_name("cells"), [list(pairwise(starts)) for starts in self.starts]
        graph: Graph = {
            (name, *index): array[tuple(slice(*spans[axis][at]) for axis, at in enumerate(index))]
            for index in np.ndindex(*map(len, spans))
        }
        return Tasks(graph, [{key[1:]: key for key in graph}])


def warn_if_placed(given: dict[str, Any]) -> None:
    """Warn that a DataArray's coordinates are not used, if it has any."""
    for name, source in given.items():
        if is_xarray(source) and (
            {"crs", "transform", "grid_mapping"} & {*source.attrs, *source.encoding}
            or "spatial_ref" in source.coords
            or any(coordinate.ndim for coordinate in source.coords.values())
        ):
            warn(
                f"the coordinates of {name} are not used, so a cell is 1 wide; with rioxarray pass "
                f"transform={name}.rio.transform() and crs={name}.rio.crs, or else spacing="
            )
            return


def _tasks_of(array: Any, optimized: bool) -> Tasks:
    if hasattr(array, "optimize"):  # with query planning
        array = array.optimize()
    graph = array.__dask_graph__()
    if optimized:  # which drops the futures of a persisted array
        graph = {**graph, **array.__dask_optimize__(graph, array.__dask_keys__())}
    return Tasks(dict(graph), [keys_of(array)])


def _is_lazy(array: Any) -> bool:
    return hasattr(array, "__dask_graph__") and hasattr(array, "numblocks")


def _attributes(source: Any, name: str) -> dict[str, Any]:
    """The warning of values that are still packed is given here, and not by each task."""
    attrs = dict(getattr(source, "attrs", None) or {})
    without_nodata(np.zeros(1), SimpleNamespace(attrs=attrs), name)
    return {key: value for key, value in attrs.items() if key not in _PACKING}


def _array(source: Any, name: str) -> Any:
    """A Dask array, or a NumPy array that later edits do not reach unless it is a file's."""
    import dask.array

    if is_xarray(source) and hasattr(source, "data_vars"):
        raise InputTypeError(f"{name} is a Dataset; choose one of {list(source.data_vars)} from it")
    array = source.data if is_xarray(source) else source
    if not hasattr(array, "dtype") or not hasattr(array, "shape"):
        return real_array(array, name).copy()
    if any(map(isnan, array.shape)):
        raise InputError(f"{name} has chunks of unknown size; call compute_chunk_sizes() on it")
    if len(array.shape) not in (2, 3):
        raise InputError(f"{name} must be 2-D or 3-D, but has shape {array.shape}")
    if 0 in array.shape:
        raise InputError(f"{name} has no cells: its shape is {array.shape}")
    if isinstance(array, np.ndarray):
        is_file = isinstance(array, np.memmap) and array.dtype.kind in "biuf"
        return array if is_file else real_array(array, name).copy()
    if np.dtype(array.dtype).kind not in "biufm":
        raise InputTypeError(f"{name} must hold real numbers, not {array.dtype}")
    return array if _is_lazy(array) else dask.array.from_array(array, USUAL_CHUNK[len(array.shape)])


def _check_aligned(first: Any, second: Any = None) -> None:
    if not (is_xarray(first) and is_xarray(second)):
        return
    if first.dims != second.dims and set(first.dims) == set(second.dims):
        raise InputError(f"elevation has the axes {second.dims}, but the costs have {first.dims}")
    for mine, theirs in zip(first.dims, second.dims, strict=True):
        if mine in first.coords and theirs in second.coords:
            a, b = first[mine].values, second[theirs].values
            if a.dtype.kind in "iuf" and b.dtype.kind in "iuf" and len(a) > 1:
                is_same = np.allclose(a, b, 0, abs(np.diff(a.astype(float))).min() / 100)
            else:
                is_same = np.array_equal(a, b)
            if not is_same:
                raise InputError(
                    f"elevation and costs lie on different grids: {theirs} runs from {b[0]} to "
                    f"{b[-1]} in one, and {mine} from {a[0]} to {a[-1]} in the other"
                )
