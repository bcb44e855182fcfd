"""Checks of the plain arguments that every kind of map takes, and how messages show values."""

import math
import os
from collections.abc import Mapping, Sequence
from datetime import timedelta
from numbers import Number
from operator import index
from typing import Any

import numpy as np

from leastway.errors import InputError, InputTypeError, TooLargeError, warn

# Far above any real cost, and low enough that no path's sum overflows.
LARGEST_COST = 1e150
# From these on the library warns, and the command does so in its own words.
STEEPEST_LIKELY = 5.0  # as a max_slope; 79 degrees
FAR_METRES = 300.0  # for a snap


def brief(value: Any) -> str:
    """A value as an error message shows it."""
    text = repr(_item(value))
    return " ".join(text.split()) if len(text) <= 80 else " ".join(text[:76].split()) + " ..."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def printable(value: object) -> str:
    """A label or name on one line, with escapes for all that a terminal would obey or a picture
    could not hold. Wide spaces, and the joiners that some scripts are spelt with, stay."""
    if (text := str(value)).isprintable():
        return text
    import unicodedata

    return "".join(
        c
        if c.isprintable() or c in "\u200c\u200d" or unicodedata.category(c) == "Zs"
        else ascii(c)[1:-1]
        for c in text
    )


def real(value: Any, what: str) -> float:
    """A duration counts in seconds."""
    if type(value) is float:
        return value
    number = _item(value)
    if isinstance(number, timedelta):
        return number / timedelta(seconds=1)
    if isinstance(number, np.timedelta64):
        return float(seconds(number, what))
    if isinstance(number, complex) or not isinstance(number, Number):
        raise InputTypeError(f"{what} must be a number, not {brief(value)}")
    try:
        return float(number)  # type: ignore[arg-type]
    except OverflowError:
        raise InputError(f"{what} is too large for a float") from None


def seconds(durations: Any, what: str) -> Any:
    """One of NumPy's durations, or an array of them, whatever their unit."""
    if np.datetime_data(durations.dtype)[0] in ("Y", "M", "generic"):
        raise InputTypeError(f"{what} is a {durations.dtype}, which is no fixed number of seconds")
    return durations / np.timedelta64(1, "s")


def non_negative(value: Any, what: str) -> float:
    """A number from 0 to inf."""
    number = real(value, what)
    if not number >= 0:
        raise InputError(f"{what} must be 0 or more, not {brief(value)}")
    return number + 0.0  # -0.0 becomes 0.0


def cost(value: Any, what: str) -> float:
    """A cost of 0 or more, or inf for a wall."""
    number = non_negative(value, what)
    if LARGEST_COST < number < math.inf:
        raise InputError(
            f"{what} is {number:g}, above the limit of {LARGEST_COST:g}; a wall is lw.WALL"
        )
    return number


def are_costs(values: Any) -> Any:
    """For each number of an array, whether `cost` would take it."""
    return (values >= 0) & ((values <= LARGEST_COST) | (values == math.inf))


def length(value: Any, what: str) -> float:
    number = real(value, what)
    if not 1e-100 <= number <= 1e100:
        raise InputError(f"{what} must be a positive length (1e-100 to 1e100), not {brief(value)}")
    return number


def within(value: Any, what: str, low: float, high: float) -> float:
    """A number from `low` to `high`. A flag is refused: it was meant for another option."""
    if isinstance(value, bool | np.bool_):
        raise InputTypeError(f"{what} must be a number, not {value}")
    if not low <= (number := real(value, what)) <= high:
        raise InputError(f"{what} must be from {low:g} to {high:g}, not {brief(value)}")
    return number


def whole(value: Any, what: str, least: int) -> int:
    try:
        number = index(int(value) if isinstance(value, float) and value.is_integer() else value)
    except TypeError:
        raise InputTypeError(f"{what} must be a whole number, not {brief(value)}") from None
    if number < least:
        raise InputError(f"{what} must be {least} or more, not {number}")
    return number


def flag(value: Any, what: str) -> bool:
    if getattr(value, "ndim", 0) or value not in (True, False):
        raise InputTypeError(f"{what} must be True or False, not {brief(value)}")
    return bool(value)


def choice(value: Any, what: str, choices: Sequence[str], any_case: bool = False) -> str:
    if isinstance(value, str) and (chosen := value.lower() if any_case else value) in choices:
        return chosen
    listed = ", ".join(map(repr, choices))
    raise InputError(f"{what} must be one of {listed}, not {brief(value)}")


def function(value: Any, what: str) -> None:
    if not callable(value):
        raise InputTypeError(f"{what} must be a function, not {brief(value)}")


def only_keys(nodes: Any, what: str) -> None:
    """Warn of a mapping from node to number, where only nodes are wanted."""
    if isinstance(nodes, Mapping) and isinstance(next(iter(nodes.values()), None), Number):
        warn(
            f"{what} is a mapping, and only its keys are used: its numbers change nothing. "
            f"Write list({what}) if that is meant, and give a field's starting costs as initial="
        )


def in_order(values: Any, what: str, partner: str) -> None:
    """Refuse a set where each item goes with one of the `partner`."""
    if isinstance(values, set | frozenset) and len(values) > 1:
        raise InputTypeError(f"{what} is paired with {partner} in order, so it cannot be a set")


def room_for(size: int, what: str) -> None:
    """Refuse `size` bytes that cannot fit. Linux would grant them, and kill the process later."""
    if size > 2**26 and size > (memory := _memory()):
        raise TooLargeError(
            f"{what} needs {size / 1e9:.1f} GB, and this machine's memory is {memory / 1e9:.1f} GB"
        )


def out_of_memory(error: MemoryError, what: str) -> TooLargeError:
    if isinstance(error, TooLargeError):
        return error
    return TooLargeError(f"there is not enough memory for {what}: {error}".removesuffix(": "))


def _item(value: Any) -> Any:
    """A scalar of NumPy's as Python's. Not so a time, of which some units would give an int."""
    if getattr(value, "ndim", None) != 0:
        return value
    return np.asarray(value)[()] if np.asarray(value).dtype.kind in "mM" else value.item()


def _memory() -> float:
    if not hasattr(os, "sysconf"):
        return math.inf  # Windows refuses what it cannot hold
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
