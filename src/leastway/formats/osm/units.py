"""Speed limits and durations, as mappers write them."""

import math
import re

from leastway.formats.osm.profiles import ZONE_LIMITS

_KMH_PER = {None: 1.0, "km/h": 1.0, "kmh": 1.0, "kph": 1.0, "mph": 1.609344, "knots": 1.852}
_SPEED = re.compile(r"(\d{1,3}(?:\.\d+)?) ?(km/h|kmh|kph|mph|knots)?")
_NUMBERED_ZONE = re.compile(r"([a-z]{2})[a-z-]*:(?:zone:?)?(\d{1,3})")
_CLOCK = re.compile(r"(\d{1,4}):([0-5]?\d)(?::([0-5]?\d))?")
_MINUTES = re.compile(r"(\d{1,5}(?:\.\d+)?)(?: ?min)?")
_PERIOD = re.compile(r"P(?:(\d{1,3})D)?(?:T(?:(\d{1,4})H)?(?:(\d{1,5})M)?(?:(\d{1,7})S)?)?")


def speed_limit(text: str) -> float | None:
    """A `maxspeed` in km/h: inf if it sets no fixed limit, and None if it cannot be read.

    >>> speed_limit("AT:rural"), speed_limit("50;30"), speed_limit("10 knots")
    (100, 30.0, 18.52)
    """
    limits = [_one_limit(part.strip()) for part in text.lower().split(";")]
    return min(filter(None, limits)) if all(limits) else None


def _one_limit(text: str) -> float | None:
    if match := _SPEED.fullmatch(text):
        return float(match[1]) * _KMH_PER[match[2]]
    if match := _NUMBERED_ZONE.fullmatch(text):
        return float(match[2]) * _KMH_PER["mph" if match[1] in ("gb", "uk", "us") else None]
    for zone in (text, text.partition(":")[2]):
        if zone in ZONE_LIMITS:
            return ZONE_LIMITS[zone] or math.inf
    return None


def duration(text: str) -> float | None:
    """A `duration` in seconds, from minutes, hh:mm, hh:mm:ss or ISO 8601; or None.

    >>> duration("90"), duration("1:30"), duration("PT1H30M")
    (5400.0, 5400.0, 5400.0)
    """
    for form, units in (_MINUTES, (60,)), (_CLOCK, (3600, 60, 1)), (_PERIOD, (86400, 3600, 60, 1)):
        if match := form.fullmatch(text.strip()):
            parts = zip(match.groups("0"), units, strict=True)
            return sum(float(count) * unit for count, unit in parts) or None
    return None
