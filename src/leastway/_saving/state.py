"""A snapshot as plain facts and arrays, index included, and back. Files and pickles hold these."""

import os
from typing import Any

from leastway import _pickles
from leastway._indexes.stored import require
from leastway._maps.graph.snapshot import GraphSnapshot
from leastway._maps.grid.snapshot import GridSnapshot
from leastway._maps.snapshot import Snapshot
from leastway._saving import graphs, grids, pickles_0_1
from leastway._saving.container import write_file
from leastway._saving.labels import with_labels_as_text
from leastway.errors import warn

_OTHER_FORMATS = {
    *(".tif", ".tiff", ".asc", ".hgt", ".nc", ".png", ".npy", ".tmx"),
    *(".geojson", ".gpkg", ".shp", ".osm", ".pbf", ".graphml"),
}
INDEX = "index."  # begins the names of the index's arrays


def state_of(snapshot: Snapshot) -> dict[str, Any]:
    """Later edits of the map do not change the arrays that this returns."""
    with snapshot.pinned("a copy of this map"):
        if isinstance(snapshot, GraphSnapshot):
            facts, arrays = graphs.pack(snapshot)
        else:
            assert isinstance(snapshot, GridSnapshot)
            facts, arrays = grids.pack(snapshot)
        index = snapshot.index
        stored = None if index is None else (index.kind, index.arrays(snapshot.topology))
    return _state(facts, arrays, stored)


def snapshot_of(state: dict[str, Any]) -> Snapshot:
    """It checks the state, which may come from a file and so hold anything."""
    if _pickles.is_from_0_1(state):
        state = _state(*pickles_0_1.facts_and_arrays(state), state["index"])
    facts, arrays = state["facts"], state["arrays"]
    require(facts["kind"] in ("graph", "grid", "hexgrid"), "kind of map")
    unpack = graphs.unpack if facts["kind"] == "graph" else grids.unpack
    snapshot: Snapshot = unpack(facts, arrays)
    if facts["index"] is None:
        return snapshot
    from leastway._indexes.choice import restore_index

    of_index = {name.removeprefix(INDEX): arrays[name] for name in arrays if name.startswith(INDEX)}
    return snapshot.with_index(restore_index(snapshot.topology, facts["index"], of_index))


def write_snapshot(snapshot: Snapshot, file: str | os.PathLike[str]) -> None:
    """In the oldest version that holds it, so that earlier releases open what they can."""
    _warn_of_suffix(file)
    state = state_of(snapshot)
    facts, arrays = state["facts"], state["arrays"]
    write_file(file, facts, with_labels_as_text(arrays), _oldest_version(facts, arrays))


def _warn_of_suffix(file: Any) -> None:
    """`save` looks like a way to export, since a field's is one."""
    name = os.fsdecode(file) if isinstance(file, str | bytes | os.PathLike) else ""
    if (suffix := os.path.splitext(name)[1].lower()) in _OTHER_FORMATS:
        warn(
            f"{name}: save writes a map in Leastway's own format, never as a {suffix} file; "
            "use the suffix .lw"
        )


def _oldest_version(facts: dict[str, Any], arrays: dict[str, Any]) -> int:
    names = {*facts, *arrays}
    if "elevation" in names or "labels" in (facts.get("frame") or ()):
        return 6
    if names & {"bends", "forbidden", "edge_data", "notes", INDEX + "dissection"}:
        return 5
    if "blocked_tails" in names:
        return 4
    if facts["kind"] == "hexgrid" and facts["frame"] is not None:
        return 3
    if facts["index"] == "face landmarks" or names & {INDEX + "raised_cells", INDEX + "link_costs"}:
        return 2
    return 1


def state_in_file(facts: dict[str, Any], arrays: dict[str, Any]) -> dict[str, Any]:
    return {"version": _pickles.VERSION, "facts": facts, "arrays": arrays}


def _state(facts: dict[str, Any], arrays: dict[str, Any], index: Any) -> dict[str, Any]:
    kind, of_index = index or (None, {})
    arrays = arrays | {INDEX + name: array for name, array in of_index.items()}
    return state_in_file(facts | {"index": kind}, arrays)
