"""The methods of each kind of map. A request goes to the first one that fits it, so these lists
are all there is to `algorithm="auto"`.

`indexed` stands for the method of the map's index, if it has one. The index brings it along, so
that a program which prepares nothing does not load those kernels.
`Deferred` does as much for the methods that a first path may not need.
"""

from collections.abc import Callable, Sequence

from leastway._core.methods.best_first import BestFirst
from leastway._core.routing.method import Deferred, Method

Makers = Sequence[Callable[..., Method]]  # each is called with a workspace and the next method

ANY_ANGLE = Deferred("any_angle", "AnyAngle", needs_option=True)
TURNS = Deferred("turns", "TurnSearch", needs_option=True)
JUMPS = Deferred("jump_point", "JumpPointSearch")
CANONICAL = Deferred("canonical", "CanonicalAStar")
SWEEP = Deferred("block_sweep", "SweepByBlocks")
BIDIRECTIONAL = Deferred("bidirectional", "Bidirectional")


def import_deferred() -> None:
    for method in for_grid():
        if isinstance(method, Deferred):
            method.load()


def for_grid(indexed: Makers = ()) -> Makers:
    return [
        ANY_ANGLE,
        TURNS,
        *indexed,
        JUMPS,
        CANONICAL,
        SWEEP.load() if indexed else SWEEP,  # an index's sweep looks for this one, to share memory
        BIDIRECTIONAL,
        BestFirst,
    ]


def for_graph(indexed: Makers = ()) -> Makers:
    return [*indexed, BIDIRECTIONAL, BestFirst]


def for_implicit_graph() -> Makers:
    return [BestFirst]
