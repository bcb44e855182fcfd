"""Checks on the values of the formats' own options."""

from numbers import Real

import numpy as np

from leastway.errors import InputError, InputTypeError


def flag(name: str, value: object) -> bool:
    if isinstance(value, int | np.bool_ | np.integer) and value in (0, 1):
        return bool(value)
    raise InputTypeError(f"{name} must be True or False, not {value!r}")


def number(name: str, value: object, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputTypeError(f"{name} must be a number, not {value!r}")
    if not low <= float(value) <= high:
        raise InputError(f"{name} must be from {low:g} to {high:g}, not {value!r}")
    return float(value)


def choice(name: str, value: object, *allowed: str) -> str:
    if isinstance(value, str) and value.lower() in allowed:
        return value.lower()
    raise InputError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}")
