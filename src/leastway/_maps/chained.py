"""Sees an assignment such as `grid[0][0] = cost`, which writes into a copy and is lost."""

import dis
from functools import lru_cache
from types import CodeType, FrameType

_STORES = {dis.opmap.get(name) for name in ("STORE_SUBSCR", "STORE_SLICE")}


def is_assigned_into(caller: FrameType) -> bool:
    """Whether the subscript that `caller` is reading begins the target of an assignment."""
    return caller.f_lasti // 2 in _starts_of_targets(caller.f_code)


@lru_cache(maxsize=256)
def _starts_of_targets(code: CodeType) -> frozenset[int]:
    """The instructions whose source begins where a subscript that is stored to does, and ends
    sooner. `grid[0] += 1` reads and stores over the same span, so it is not among them."""
    ends: dict[tuple[int | None, int], tuple[int, int]] = {}
    for operation, span in zip(code.co_code[::2], code.co_positions(), strict=False):
        line, last_line, column, last_column = span
        if operation in _STORES and column is not None:
            ends[line, column] = last_line or 0, last_column or 0
    return frozenset(
        at
        for at, (line, last_line, column, last_column) in enumerate(code.co_positions())
        if (last_line or 0, last_column or 0) < ends.get((line, column or 0), (0, 0))
    )
