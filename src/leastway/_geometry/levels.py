"""The costs at which isochrones are drawn."""

from itertools import islice
from typing import Any

from leastway import _arrays
from leastway._checks import brief
from leastway.errors import InputError, InputTypeError, TooLargeError

MOST_LEVELS = 1000


def read_levels(levels: Any, limit: float) -> list[float]:
    """`limit` is the field's `max_cost`."""
    if isinstance(levels, str | bytes) or not _arrays.is_collection(levels):
        raise InputTypeError(f"levels must be a sequence of costs; for one write [{brief(levels)}]")
    levels = levels if _arrays.is_array(levels) else list(islice(levels, MOST_LEVELS + 1))
    if len(levels) > MOST_LEVELS:
        raise TooLargeError(f"levels has too many costs; the limit is {MOST_LEVELS:,} in one call")
    numbers = _arrays.one_for_each(levels, len(levels), "levels", "polygons").tolist()
    for at, level in enumerate(numbers):
        if level != level:
            raise InputError(f"levels[{at}] is NaN")
        if level > limit:
            raise InputError(
                f"levels[{at}] is {level:g}, but the field stopped at max_cost={limit:.10g}"
            )
    return numbers
