"""Dask's arrays as plain task graphs, and back. This form is the same with and without
`array.query-planning`."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any
from uuid import uuid4

import numpy as np

from leastway.errors import missing_extra

Graph = dict[Any, Any]
Index = tuple[int, ...]  # of a chunk
Chunks = tuple[tuple[int, ...], ...]  # their sizes along each axis


def need_dask() -> None:
    try:
        import_module("cloudpickle")
        import_module("dask.array")
    except ImportError as error:
        raise missing_extra("this needs Dask", "dask") from error


def new_name(job: str) -> str:
    return f"leastway-{job}-{uuid4().hex}"


def keys_of(array: Any) -> dict[Index, Any]:
    from dask.core import flatten

    return {key[1:]: key for key in flatten(array.__dask_keys__())}


def needed_for(keys: list[Any], graph: Graph) -> Graph:
    """The tasks that these keys need. Dask's `cull` fails on a future that has no task."""
    from dask.core import get_dependencies

    needed, waiting = {}, list(keys)
    while waiting:
        if (key := waiting.pop()) in graph and key not in needed:
            needed[key] = graph[key]
            waiting += get_dependencies(graph, key)
    return needed


def array_of(job: str, chunks: Chunks, task_for: Callable[[Index], Any], inputs: Graph) -> Any:
    """An array of floats with a task for each chunk. Those may use the keys of `inputs`."""
    import dask.array

    # The model lends its keys, and never runs. With query planning those follow from its arguments
    # whatever its `name`, so an argument must tell it from other arrays of the same chunks.
    model = dask.array.empty(tuple(map(sum, chunks)), chunks=chunks)
    meta = np.empty([0] * len(chunks))
    model = model.map_blocks(np.full_like, new_name(job), meta=meta, name=new_name(job))
    rebuild, details = model.__dask_postpersist__()
    tasks = {key: task_for(index) for index, key in keys_of(model).items()}
    return rebuild({**inputs, **tasks}, *details)
