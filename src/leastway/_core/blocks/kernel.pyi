from collections.abc import Callable
from typing import Any

SQUARE: int
CUBE: int
PAY_TO: int
PAY_FROM: int
PAY_BOTH: int
NO_PARENT: int
UNDECIDED: int
ESTIMATE_WEIGHT: float

class SlopeArrays:
    heights: Any
    table: Any
    table_row: int
    too_steep: float
    length_of_weight: float

class Ground:
    totals: Any
    free: Any
    costs: Any
    even_cost: float
    barriers: Any
    barrier_tails: Any
    is_backward: bool
    is_continuous: bool
    slopes: SlopeArrays
    stride: int
    plane: int
    ndim: int
    corners: int
    source: int
    payer: int
    weights: list[float]

class Block:
    first: int
    extent: list[int]
    dirty: list[int]
    across: Any
    down: Any
    slanting: Any
    slants: Any
    barred: Any
    lowered: list[int]
    reached: int
    on_faces: list[int]
    faces: list[list[float]]
    was_cut_off: bool

class Bounds:
    max_cost: float
    goal: list[float]
    terms: list[float]
    given: Any

class Arrivals:
    count: int
    is_coded: bool
    moves: list[int]
    offsets: list[int]
    weights: list[float]
    legal: list[int]

class Kernel:
    settle: Callable[[Any, Any], None]
    face_keys: Callable[[Any, Any, int, Any], float]
    prefetch: Callable[[Any, Any], None]
    clear: Callable[[Any, Any], None]
    choose_parents: Callable[[Any, Any, int, int, Any], bool]

def kernel_count() -> int: ...
def numbered_kernel(number: int) -> Kernel: ...
def decoded(stored: int) -> float: ...
def encoded(total: float) -> int: ...
