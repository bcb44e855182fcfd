"""Turns the text of flags into numbers, and into the keywords of `load` and `inflated`."""

import math
import os
import re
from collections.abc import Callable
from typing import Any

from leastway._checks import STEEPEST_LIKELY
from leastway.cli.flags import as_flag
from leastway.errors import InputError, warn

CLEARANCE = ("radius", "margin", "penalty", "footprint")
# Flags that switch a keyword off, each with that keyword and the value that does so.
_NEGATIONS = {
    "unweighted": ("weight", None),
    "no_positions": ("positions", None),
    "no_oneway": ("oneway", False),
}


def load_options(map_flags: dict[str, Any]) -> dict[str, Any]:
    """The flags as keywords of `load`, except --wrap and the clearance, which need the map."""
    options = {
        name: _PARSERS[name](value) if name in _PARSERS else value
        for name, value in map_flags.items()
        if name not in (*CLEARANCE, "wrap")
    }
    for negation, (name, value) in _NEGATIONS.items():
        if options.pop(negation, False):
            if name in options:
                raise InputError(f"give {as_flag(name)} or {as_flag(negation)}, not both")
            options[name] = value
    return options


def inflations(map_flags: dict[str, Any]) -> list[dict[str, Any]]:
    """The keywords of each call of `inflated` that the flags ask for, in order."""
    clearance = {name: map_flags[name] for name in CLEARANCE if name in map_flags}
    footprint = clearance.pop("footprint", None)
    calls = [{"radius": 0} | clearance] if clearance else []
    if footprint is not None:
        form = "a number of cells for each axis, as in 2,2"
        sides = whole_numbers_in(footprint.lower().replace("x", ","), "--footprint", form)
        calls.append({"footprint": sides})
    return calls


def numbers_in(text: str) -> list[float] | None:
    """The finite numbers in `3,4`, `(3, 4)` or `3 4`; None if it holds anything else."""
    words = re.split(r"\s*[,;]\s*|\s+", text.strip().strip("()[]").strip().replace("\u2212", "-"))
    try:
        values = list(map(float, words))
    except ValueError:
        return None
    return values if all(map(math.isfinite, values)) else None


def whole_numbers_in(text: str, flag: str, form: str) -> list[int]:
    values = numbers_in(text)
    if values is None or not all(value.is_integer() for value in values):
        raise InputError(f"{flag} takes {form}, not {text!r}")
    return list(map(int, values))


def _spacing(text: str) -> float | list[float]:
    if (sizes := numbers_in(text)) is None:
        raise InputError(f"--spacing takes a number, or one for each axis as in 2,3; not {text!r}")
    return sizes[0] if len(sizes) == 1 else sizes


def _transform(text: str) -> list[float]:
    if (numbers := numbers_in(text)) is None or len(numbers) not in (6, 9):
        raise InputError(
            f"--transform takes six numbers, as in 30,0,500000,0,-30,6600000; not {text!r}"
        )
    return numbers


def _bounds(text: str) -> tuple[float, ...]:
    if (numbers := numbers_in(text)) is None or len(numbers) != 4:
        raise InputError(
            f"--bounds takes left,bottom,right,top in the map's coordinates, as in "
            f"1.4,42.4,1.8,42.7; not {text!r}"
        )
    return tuple(numbers)


def _nodata(text: str) -> list[float]:
    words = [] if text.strip().lower() == "none" else text.replace("\u2212", "-").split(",")
    values = [_number_or_word(word) for word in words]
    # -9,999 is refused, because its comma would be read as separating two values.
    if any(isinstance(value, str) for value in values) or re.search(r"[1-9],\d{3}\b", text):
        raise InputError(
            f"--nodata takes a number, several as in '0, 255' or 0,-9999, or none; not {text!r}"
        )
    return list(map(float, values))


def _max_slope(text: str) -> float:
    number, unit = re.fullmatch(r"(.*?)\s*(%|\u00b0|deg(?:rees?)?|)\s*", text, re.I | re.S).groups()  # type: ignore[union-attr]
    slope = _number_or_word(number)
    is_angle = unit not in ("", "%")
    if isinstance(slope, str) or not 0 <= slope <= (90 if is_angle else math.inf):
        raise InputError(
            "--max-slope takes rise over run, as in 0.5, or 50%, or an angle up to 90deg; "
            f"not {text!r}"
        )
    if is_angle:  # rounded, or 45deg would fall just short of 1
        return math.inf if slope == 90 else round(math.tan(math.radians(slope)), 14)
    if not unit and STEEPEST_LIKELY <= slope < math.inf:
        warn(
            f"--max-slope {number} is taken as rise over run, which is nearly sheer; for another "
            f"unit write {number}% or {number}deg"
        )
    return slope / 100 if unit else float(slope)


def _slope_cost(text: str) -> Any:
    """A name or a file. The text is never run as a formula."""
    if text.strip().lower() == "tobler":
        return "tobler"
    if not os.path.exists(os.path.expanduser(text)):
        raise InputError(
            f"--slope-cost takes tobler, or a table of slope and cost; there is no file {text!r}"
        )
    from leastway.formats.slope_costs import read_slope_costs

    return read_slope_costs(text)


def _legend(texts: list[str]) -> dict[Any, float]:
    legend = {}
    for text in texts:
        # The key may itself be a comma, an equals sign or a space.
        pairs = re.findall(r"(.[^=,]*)=([^=,]+)(?:,|$)", text)
        if ",".join(map("=".join, pairs)) != text:
            raise InputError(f"--legend takes KEY=COST pairs, such as '~=3,T=wall', not {text!r}")
        for key, cost in pairs:
            code = _number_or_word(key.strip() or " ")
            try:
                legend[code] = float("inf" if cost.strip().lower() == "wall" else cost)
            except ValueError:
                raise InputError(
                    f"--legend gives {key!r} the cost {cost!r}: not a number or wall"
                ) from None
    return legend


def _speeds(texts: list[str]) -> dict[str, float]:
    speeds = {}
    for text in texts:
        for pair in re.split(r"[,;](?=[^,;]*=)", text):
            kind, _, speed = (part.strip() for part in pair.partition("="))
            if not kind or len(numbers := numbers_in(speed) or []) != 1:
                raise InputError(f"--speed takes CLASS=KMH, such as residential=20, not {text!r}")
            if kind in speeds:
                raise InputError(f"--speed gives {kind} two speeds")
            speeds[kind] = numbers[0]
    return speeds


def _column(text: str) -> str | int:
    return int(text) if re.fullmatch(r"[0-9]{1,4}", text) else text


def _number_or_word(text: str) -> Any:
    try:
        value = float(text)
    except ValueError:
        return text
    return int(value) if value.is_integer() else value


_PARSERS: dict[str, Callable[[Any], Any]] = {
    "spacing": _spacing,
    "transform": _transform,
    "bounds": _bounds,
    "nodata": _nodata,
    "max_slope": _max_slope,
    "slope_cost": _slope_cost,
    "legend": _legend,
    "speeds": _speeds,
    "source": _column,
    "target": _column,
    "weight": _column,
    "unknown": _number_or_word,
    "delimiter": lambda text: "\t" if text.lower() in ("tab", r"\t") else text,
    "wall_tiles": lambda texts: whole_numbers_in(",".join(texts), "--wall-tiles", "tile ids"),
}
