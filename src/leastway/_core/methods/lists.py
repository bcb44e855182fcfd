"""The methods of each kind of map. A request goes to the first one that fits it, so these lists
are all there is to `algorithm="auto"`.

`indexed` stands for the method of the map's index, if it has one. The index brings it along, so
that a program which prepares nothing does not load those kernels.
"""

from collections.abc import Callable, Sequence

from leastway._core.methods.any_angle import AnyAngle
from leastway._core.methods.best_first import BestFirst
from leastway._core.methods.bidirectional import Bidirectional
from leastway._core.methods.block_sweep import SweepByBlocks
from leastway._core.methods.canonical import CanonicalAStar
from leastway._core.methods.jump_point import JumpPointSearch
from leastway._core.methods.turns import TurnSearch
from leastway._core.routing.method import Method

Makers = Sequence[Callable[..., Method]]  # each is called with a workspace and the next method


def for_grid(indexed: Makers = ()) -> Makers:
    return [
        AnyAngle,
        TurnSearch,
        *indexed,
        JumpPointSearch,
        CanonicalAStar,
        SweepByBlocks,
        Bidirectional,
        BestFirst,
    ]


def for_graph(indexed: Makers = ()) -> Makers:
    return [*indexed, Bidirectional, BestFirst]


def for_implicit_graph() -> Makers:
    return [BestFirst]
