"""Writes and reads any map's pickled state, index included, without pickle."""

import os
from typing import Any

from leastway._indexes.stored import require
from leastway._saving import graphs, grids
from leastway._saving.container import write_file

INDEX = "index."  # begins the names of the index's arrays


def write_state(state: dict[str, Any], file: str | os.PathLike[str]) -> None:
    facts, arrays = (graphs.pack if "edges" in state else grids.pack)(state)
    facts["index"], index_arrays = state["index"] or (None, {})
    write_file(file, facts, arrays | {INDEX + name: array for name, array in index_arrays.items()})


def unpack_state(facts: dict[str, Any], arrays: dict[str, Any]) -> dict[str, Any]:
    require(facts["kind"] in ("graph", "grid", "hexgrid"), "kind of map")
    state = (graphs.unpack if facts["kind"] == "graph" else grids.unpack)(facts, arrays)
    of_index = {name.removeprefix(INDEX): arrays[name] for name in arrays if name.startswith(INDEX)}
    state["index"] = None if facts["index"] is None else (facts["index"], of_index)
    return state
