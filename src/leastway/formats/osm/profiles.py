"""Who may travel where, and how fast. Data only: `tags.py` applies it. Speeds are in km/h."""

from collections.abc import Mapping
from typing import NamedTuple


class Profile(NamedTuple):
    """The rules for one kind of traveller.

    Attributes:
        access_keys: The most specific first. The first that a way or barrier has decides.
        own_keys: Those of them that can open what is closed by default.
        speeds: The `highway` values that are open by default, and "ferry".
        speeds_by_permission: Those that are closed by default. All others are never used.
        closed_by: Tags that make any way closed by default.
        speed_caps: Tags that slow a way down.
        maxspeed_share: The share of a speed limit that is the average speed, or None if a limit
            only caps the speed of the class.
        slow_classes: Those on which a limit only caps the speed in any case.
        is_vehicle: Whether a plain `oneway`, `maxspeed` or `restriction` applies.
        barriers: The `barrier` values that are the exceptions to `passes_barriers`.
    """

    access_keys: tuple[str, ...]
    own_keys: tuple[str, ...]
    speeds: Mapping[str, float]
    speeds_by_permission: Mapping[str, float]
    closed_by: Mapping[str, tuple[str, ...]]
    speed_caps: Mapping[str, Mapping[str, float]]
    maxspeed_share: float | None
    is_vehicle: bool
    passes_barriers: bool
    barriers: tuple[str, ...]
    slow_classes: tuple[str, ...] = ()


WALKING_SPEED = 5.0

# fmt: off
_SOLID = ("yes", "wall", "fence", "hedge", "retaining_wall", "city_wall", "ditch", "debris")
_ALPINE = ("alpine_hiking", "demanding_alpine_hiking", "difficult_alpine_hiking")

DRIVE = Profile(
    access_keys=("motorcar", "motor_vehicle", "vehicle", "access"),
    own_keys=("motorcar", "motor_vehicle"),
    speeds={
        "motorway": 100, "motorway_link": 45,
        "trunk": 80, "trunk_link": 40,
        "primary": 60, "primary_link": 30,
        "secondary": 50, "secondary_link": 25,
        "tertiary": 40, "tertiary_link": 20,
        "unclassified": 25, "residential": 25, "road": 20, "service": 15, "living_street": 10,
        "ferry": 15,
    },
    speeds_by_permission={"track": 15, "busway": 25, "pedestrian": 5},
    closed_by={"service": ("emergency_access",), "smoothness": ("very_horrible", "impassable")},
    speed_caps={
        "surface": {
            "paving_stones": 50, "compacted": 50, "fine_gravel": 50, "sett": 40, "unpaved": 40,
            "gravel": 40, "cobblestone": 30, "dirt": 30, "ground": 30, "earth": 30, "grass": 20,
            "sand": 20, "mud": 10,
        },
        "smoothness": {"bad": 40, "very_bad": 20, "horrible": 10},
    },
    maxspeed_share=0.8,
    slow_classes=("service", "living_street", "track", "pedestrian", "ferry"),
    is_vehicle=True,
    passes_barriers=False,
    barriers=(
        "no", "entrance", "gate", "lift_gate", "swing_gate", "sliding_gate", "sliding_beam",
        "hampshire_gate", "bump_gate", "sally_port", "arch", "toll_booth", "border_control",
        "checkpoint", "cattle_grid", "height_restrictor", "kerb",
    ),
)

BIKE = Profile(
    access_keys=("bicycle", "vehicle", "access"),
    own_keys=("bicycle",),
    speeds={
        "cycleway": 18,
        "trunk": 16, "trunk_link": 16, "primary": 16, "primary_link": 16,
        "secondary": 16, "secondary_link": 16, "tertiary": 16, "tertiary_link": 16,
        "unclassified": 16, "residential": 16, "road": 16,
        "service": 14, "living_street": 12, "track": 12, "path": 12,
        "ferry": 15,
    },
    speeds_by_permission={
        "motorway": 16, "motorway_link": 16, "busway": 16,
        "footway": 10, "pedestrian": 10, "bridleway": 8,
        "platform": 5, "corridor": 5, "elevator": 2, "steps": 2,
    },
    closed_by={
        "motorroad": ("yes",),
        "smoothness": ("impassable",),
        "sac_scale": ("mountain_hiking", "demanding_mountain_hiking", *_ALPINE),
    },
    speed_caps={
        "surface": {
            "compacted": 14, "fine_gravel": 14, "sett": 12, "unpaved": 12, "gravel": 10,
            "dirt": 10, "ground": 10, "earth": 10, "cobblestone": 8, "grass": 6, "sand": 4,
            "mud": 4,
        },
    },
    maxspeed_share=None,
    is_vehicle=True,
    passes_barriers=True,
    barriers=(*_SOLID, "stile", "turnstile", "full-height_turnstile", "kissing_gate"),
)

WALK = Profile(
    access_keys=("foot", "access"),
    own_keys=("foot",),
    speeds={
        **dict.fromkeys((
            "trunk", "trunk_link", "primary", "primary_link", "secondary", "secondary_link",
            "tertiary", "tertiary_link", "unclassified", "residential", "road", "service",
            "living_street", "track", "path", "footway", "pedestrian", "platform", "corridor",
        ), WALKING_SPEED),
        "steps": 3, "elevator": 3,
        "ferry": 15,
    },
    speeds_by_permission=dict.fromkeys(
        ("motorway", "motorway_link", "busway", "cycleway", "bridleway"), WALKING_SPEED
    ),
    closed_by={"motorroad": ("yes",), "sac_scale": _ALPINE},
    speed_caps={
        "surface": {"sand": 3, "mud": 3},
        "sac_scale": {"mountain_hiking": 4, "demanding_mountain_hiking": 3},
    },
    maxspeed_share=None,
    is_vehicle=False,
    passes_barriers=True,
    barriers=_SOLID,
)

PROFILES = {"drive": DRIVE, "bike": BIKE, "walk": WALK}

# The values of access tags.
LOCAL_ACCESS = ("destination", "customers")
OPEN_ACCESS = ("yes", "designated", "official", "permissive", "public", "discouraged", "dismount")
CLOSED_ACCESS = (
    "no", "private", "permit", "license", "restricted", "residents", "employees", "delivery",
    "agricultural", "forestry", "military", "emergency", "psv", "bus", "taxi", "use_sidepath",
    "hgv", "goods", "hov", "disabled",
)

# What a limit such as "AT:urban" or "DE:rural" stands for: the usual value, and the countries that
# differ. None leaves the speed to the class of the road.
ZONE_LIMITS: Mapping[str, float | None] = {
    "walk": 7, "living_street": 10, "pedestrian_zone": 10, "bicycle_road": 30, "cyclestreet": 30,
    "urban": 50, "rural": 90, "trunk": 100, "motorroad": 100, "expressway": 100, "motorway": 130,
    "nsl_restricted": 48, "nsl_single": 97, "nsl_dual": 113,
    "none": None, "signals": None, "variable": None,
    "at:rural": 100, "de:rural": 100, "de:motorway": None,
    "ch:rural": 80, "dk:rural": 80, "fi:rural": 80, "fr:rural": 80, "nl:rural": 80, "no:rural": 80,
    "be-vlg:rural": 70, "se:rural": 70, "gb:rural": 97,
    "be-bru:urban": 30, "by:urban": 60, "gb:urban": 48, "ru:urban": 60,
    "be:motorway": 120, "ch:motorway": 120, "es:motorway": 120, "fi:motorway": 120,
    "pt:motorway": 120, "gb:motorway": 113, "no:motorway": 110, "ru:motorway": 110,
    "se:motorway": 110, "pl:motorway": 140,
}
# fmt: on
