"""Leastway's own `.lw` files, which `save` writes."""

from typing import Any

from leastway._saving.container import damaged, read_file
from leastway._saving.state import state_in_file
from leastway.errors import FormatError, LeastwayError
from leastway.formats.source import Source
from leastway.graph import Graph
from leastway.grid import Grid
from leastway.hexgrid import HexGrid

_KINDS: dict[str, Any] = {"graph": Graph, "grid": Grid, "hexgrid": HexGrid}


def read(source: Source) -> Grid | HexGrid | Graph:
    source.require_unpacked()
    facts, arrays = read_file(source.path)
    try:
        if facts["kind"] not in tuple(_KINDS):
            raise FormatError("its kind of map cannot be right")
        loaded = object.__new__(_KINDS[facts["kind"]])
        loaded.__setstate__(state_in_file(facts, arrays))
    except MemoryError:
        raise
    except LeastwayError as error:
        raise damaged(error) from None
    except (KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
        # The header's facts are any JSON at all.
        raise damaged(f"its header does not describe a map ({error})") from None
    return loaded
