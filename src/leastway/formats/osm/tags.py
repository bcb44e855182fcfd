"""What the tags of a way, a barrier or a restriction mean to one profile, by the OSM wiki."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

from leastway.formats.osm import units
from leastway.formats.osm.profiles import (
    CLOSED_ACCESS,
    LOCAL_ACCESS,
    OPEN_ACCESS,
    WALKING_SPEED,
    Profile,
)

Tags = Mapping[str, str]

_DIRECTIONS = ("forward", "backward")
_FORWARD, _BACKWARD, _BOTH = (True, False), (False, True), (True, True)
_ONEWAY = {
    **dict.fromkeys(("yes", "true", "1"), _FORWARD),
    **dict.fromkeys(("-1", "reverse"), _BACKWARD),
    **dict.fromkeys(("no", "false", "0", "alternating"), _BOTH),
}
_CYCLEWAYS = ("cycleway", "cycleway:left", "cycleway:right", "cycleway:both")
_ZONE_KEYS = ("maxspeed:type", "zone:maxspeed", "source:maxspeed")
_MINOR_WORKS = ("no", "minor", "widening")
_OUT_OF_USE = ("disused", "abandoned", "impassable")
# The prefixes of the keys that are read from a way, besides those that a profile names.
_WAY_KEYS = (
    *("highway", "railway", "route", "ferry", "duration", "area", "junction", "oneway"),
    *("conveying", "construction", "cycleway", "maxspeed", "foot", "bicycle"),
    *_ZONE_KEYS,
    *_OUT_OF_USE,
)


class Passage(NamedTuple):
    """How a way may be travelled.

    Attributes:
        forward, backward: The speeds in km/h, with 0 for a closed direction.
        duration: A ferry's time in seconds from end to end, or 0.
        remarks: The notes in which the way is to be counted.
    """

    highway: str
    forward: float = 0.0
    backward: float = 0.0
    duration: float = 0.0
    remarks: frozenset[str] = frozenset()


class Rules:
    """A profile, and the user's `speeds` for some classes of road."""

    def __init__(self, profile: Profile, speeds: Mapping[str, float]) -> None:
        self.profile, self.speeds = profile, speeds
        self.modes = tuple(key for key in profile.access_keys if key != "access")
        self.way_keys = (*_WAY_KEYS, *profile.access_keys, *profile.closed_by, *profile.speed_caps)

    def passage(self, tags: Tags) -> Passage:
        profile = self.profile
        highway = _class_of(tags)
        usual = profile.speeds.get(highway) or profile.speeds_by_permission.get(highway)
        if not (speed := self.speeds.get(highway, usual)):
            return Passage(highway)
        is_unbuilt = tags.get("construction", "no") not in _MINOR_WORKS
        if is_unbuilt or any(tags.get(key) == "yes" for key in _OUT_OF_USE):
            return Passage(highway, remarks=frozenset(["ways tagged as out of use left out"]))

        remarks: set[str] = set()
        is_usual = self._is_open_by_default(highway, tags)
        speeds = []
        for direction, flows in zip(_DIRECTIONS, self._flow(tags, remarks), strict=True):
            key, access = self._access(tags, remarks, direction)
            mode, _, side = key.partition(":")
            is_own = mode in profile.own_keys
            # bicycle:backward=yes is one of the ways to exempt cyclists from a one-way street.
            if access == "no" or not (is_usual or is_own) or not (flows or (is_own and side)):
                speeds.append(0.0)
                continue
            if access in LOCAL_ACCESS:
                remarks.add("ways for local traffic taken as open")
            cap = WALKING_SPEED if access == "dismount" and highway != "ferry" else math.inf
            speeds.append(min(self._speed(highway, speed, tags, direction, remarks), cap))

        forward, backward = speeds
        if self._has_conditions(tags, "oneway", *profile.access_keys):
            remarks.add("conditional access left out")
        if not (forward or backward):
            return Passage(highway, remarks=frozenset(remarks))
        if profile.is_vehicle and self._has_conditions(tags, "maxspeed"):
            remarks.add("conditional maxspeed left out")
        if tags.get("area") == "yes":
            remarks.add("areas followed along their outline")
        seconds = units.duration(tags["duration"]) if "duration" in tags else 0.0
        if highway != "ferry":
            seconds = 0.0
        elif seconds is None:
            remarks.add("unreadable durations left out")
        return Passage(highway, forward, backward, seconds or 0.0, frozenset(remarks))

    def blocks(self, tags: Tags, remarks: set[str]) -> bool:
        """Whether a barrier, or a node with access tags such as a door, stops the traveller."""
        profile = self.profile
        is_crossing = "crossing" in tags or tags.get("railway", "").endswith("crossing")
        if "barrier" not in tags and (is_crossing or tags.get("highway", "elevator") != "elevator"):
            return False  # its tags are about those who cross the road, not those who follow it
        if self._has_conditions(tags, "locked", *profile.access_keys):
            remarks.add("conditional access left out")
        key, access = self._access(tags, remarks)
        if access == "no" or (tags.get("locked") == "yes" and key not in profile.own_keys):
            return True
        if access or "barrier" not in tags:
            return False
        return (tags["barrier"] in profile.barriers) == profile.passes_barriers

    def restriction(self, tags: Tags, remarks: set[str]) -> str | None:
        """The value, such as "no_left_turn", of a relation that restricts this traveller."""
        excepted = {mode.strip() for mode in tags.get("except", "").split(";")}
        addressed = tags.get("type", "").partition(":")[2]  # the old form, type=restriction:hgv
        keys = [f"restriction:{mode}" for mode in self.modes]
        is_addressed = addressed in self.modes if addressed else self.profile.is_vehicle
        if is_addressed and excepted.isdisjoint(self.modes):
            keys.append("restriction")
            if not any(key.startswith("restriction") for key in tags):
                remarks.add("broken restrictions left out")
        if any(f"{key}:conditional" in tags for key in keys):
            remarks.add("conditional restrictions left out")
        for value in (tags[key] for key in keys if key in tags):
            if value == "none":
                break
            if value.endswith("_on_red"):
                remarks.add("conditional restrictions left out")
            elif value.startswith(("no_", "only_")):
                return value
            elif value not in ("give_way", "stop"):  # which let cyclists pass a red light
                remarks.add("broken restrictions left out")
        return None

    def _is_open_by_default(self, highway: str, tags: Tags) -> bool:
        profile = self.profile
        if highway not in profile.speeds and highway not in self.speeds:
            return False
        if highway == "ferry" and "motorcar" in self.modes:
            # A boat that lists only walkers or cyclists takes no cars, unless it is part of a road.
            is_road = tags.get("ferry") in profile.speeds or "vehicle" in tags
            return is_road or not {"foot", "bicycle", "ferry"} & tags.keys()
        return not any(tags.get(key) in values for key, values in profile.closed_by.items())

    def _access(self, tags: Tags, remarks: set[str], direction: str = "") -> tuple[str, str]:
        """The key that decides, and its value, which is "no" for any refusal; or two blanks."""
        for mode in self.profile.access_keys:
            for key in (f"{mode}:{direction}", mode):
                if key not in tags:
                    continue
                values = [value.strip() for value in tags[key].lower().split(";")]
                for value in (*OPEN_ACCESS, *LOCAL_ACCESS):
                    if value in values:
                        return key, value
                if any(value in CLOSED_ACCESS for value in values):
                    return key, "no"
                remarks.add("unreadable access tags left out")
        return "", ""

    def _flow(self, tags: Tags, remarks: set[str]) -> tuple[bool, bool]:
        """Whether one-way rules allow travel forward, and backward."""
        keys = [f"oneway:{mode}" for mode in self.modes] + ["oneway"] * self.profile.is_vehicle
        key, flow = "", None
        for key in (key for key in keys if key in tags):
            if (value := tags[key].strip().lower()) == "reversible":
                remarks.add("reversible ways left out")
                return False, False
            if flow := _ONEWAY.get(value):
                break
            remarks.add("unreadable oneway tags left out")
        if flow and key in ("oneway:bicycle", "oneway:foot"):
            return flow
        if not self.profile.is_vehicle:
            return {"forward": _FORWARD, "backward": _BACKWARD}.get(
                tags.get("conveying", ""), _BOTH
            )
        if flow is None:
            is_round = tags.get("junction") in ("roundabout", "circular")
            flow = _FORWARD if is_round or tags.get("highway") == "motorway" else _BOTH
        return _BOTH if "bicycle" in self.modes and _has_contraflow(tags, flow) else flow

    def _speed(
        self, highway: str, speed: float, tags: Tags, direction: str, remarks: set[str]
    ) -> float:
        profile = self.profile
        limit = self._limit(tags, direction, remarks) if profile.is_vehicle else math.inf
        if highway in self.speeds:
            return min(speed, limit)
        if profile.maxspeed_share and limit < math.inf and highway not in profile.slow_classes:
            speed = profile.maxspeed_share * limit
        caps = (caps.get(tags.get(key, ""), speed) for key, caps in profile.speed_caps.items())
        return min(speed, limit, *caps)

    def _limit(self, tags: Tags, direction: str, remarks: set[str]) -> float:
        for stem in (*(f"maxspeed:{mode}" for mode in self.modes), "maxspeed"):
            for key in (f"{stem}:{direction}", stem):
                if key in tags:
                    if limit := units.speed_limit(tags[key]):
                        return limit
                    remarks.add("unreadable maxspeed left out")
        # These may also say "sign" or "survey", which is no fault.
        zones = (units.speed_limit(tags[key]) for key in _ZONE_KEYS if key in tags)
        return next(filter(None, zones), math.inf)

    def _has_conditions(self, tags: Tags, *stems: str) -> bool:
        """Whether there is a key such as `stem:conditional` or `stem:mode:forward:conditional`."""
        own = {*self.modes, *_DIRECTIONS}
        keys = (key.split(":") for key in tags if key.endswith(":conditional"))
        return any(parts[0] in stems and own.issuperset(parts[1:-1]) for parts in keys)


def _class_of(tags: Tags) -> str:
    if tags.get("route") == "ferry":
        return "ferry"
    return tags.get("highway", "platform" if tags.get("railway") == "platform" else "")


def _has_contraflow(tags: Tags, flow: tuple[bool, bool]) -> bool:
    """Whether a cycle lane runs against a one-way street."""
    against = _BACKWARD if flow == _FORWARD else _FORWARD
    for key in _CYCLEWAYS:
        lane = tags.get(key, tags.get("cycleway:both", tags.get("cycleway", "")))
        if lane.startswith("opposite"):
            return True
        is_lane = lane not in ("no", "none", "separate")
        if is_lane and _ONEWAY.get(tags.get(f"{key}:oneway", "")) in (against, _BOTH):
            return True
    return False
