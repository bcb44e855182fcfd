"""The `progress=` argument of long calls."""

import sys
from collections.abc import Callable

from leastway.errors import InputTypeError

Progress = Callable[[int, int], object] | bool | None


def reporter(progress: Progress) -> Callable[[int, int], object] | None:
    """The function to call with (done, total). `True` stands for a percentage on stderr."""
    if progress is None or progress is False:
        return None
    if progress is True:
        return _print_share
    if not callable(progress):
        raise InputTypeError(
            f"progress must be True or a function of (done, total), not {progress!r}"
        )
    return progress


def _print_share(done: int, total: int) -> None:
    end = "\n" if done >= total else ""
    print(f"\r{done / total if total else 1:4.0%}", end=end, file=sys.stderr, flush=True)
