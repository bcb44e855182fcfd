"""OpenStreetMap as PBF or XML, read into the graph that one profile can travel."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from leastway import _checks
from leastway._describe import furnished
from leastway._geometry.points import Points
from leastway.errors import InputError, InputTypeError
from leastway.formats.osm.extract import Extract
from leastway.formats.osm.network import CRS, Network
from leastway.formats.osm.profiles import PROFILES
from leastway.formats.osm.tags import Rules
from leastway.formats.osm.turns import Turns
from leastway.formats.source import Source, listed
from leastway.graph import Graph

_SLOWEST, _FASTEST = 0.01, 1000  # km/h


def read(
    source: Source,
    *,
    profile: str = "drive",
    weight: str = "time",
    speeds: Mapping[str, float] | None = None,
) -> Graph:
    profile = _checks.choice(profile, "profile", list(PROFILES))
    weight = _checks.choice(weight, "weight", ("time", "length"))
    rules = Rules(PROFILES[profile], _checked(speeds))
    extract = Extract(source, rules)
    _warn_of_idle_speeds(source, rules.speeds, extract)
    network = Network(extract)
    if not len(network.tails):
        raise source.error(_why_empty(extract, profile))
    turns = Turns(extract, network)

    counts = extract.counts + turns.counts
    counts += Counter({"ways cut by the extract's edge": len(network.cut_ways)})
    notes: dict[str, str | int] = {"profile": profile, "weight": weight}
    if rules.speeds:
        notes["speeds"] = ", ".join(f"{key}={speed:g}" for key, speed in rules.speeds.items())
    graph = Graph.from_arrays(
        network.tails,
        network.heads,
        network.edge_data[weight],
        nodes=network.node_ids,
        positions=Points(network.points, CRS, geographic=True),
    )
    return furnished(
        graph,
        shapes=network.shapes,
        edge_data=network.edge_data,
        forbidden=sorted(turns.forbidden),
        notes=notes | dict(sorted(counts.items())),
    )


def _checked(speeds: object) -> dict[str, float]:
    if speeds is None:
        return {}
    if not isinstance(speeds, Mapping):
        raise InputTypeError(
            "speeds must map highway values to km/h, as in {'residential': 20}, "
            f"not {_checks.brief(speeds)}"
        )
    checked = {}
    for key, value in speeds.items():
        if not isinstance(key, str) or not key:
            raise InputTypeError(f"the keys of speeds are highway values, not {_checks.brief(key)}")
        checked[key] = _checks.within(value, f"speeds[{key!r}], in km/h,", 0, _FASTEST)
        if 0 < checked[key] < _SLOWEST:
            raise InputError(f"speeds[{key!r}] is below {_SLOWEST} km/h; 0 closes a class")
    return checked


def _warn_of_idle_speeds(source: Source, speeds: Mapping[str, float], extract: Extract) -> None:
    """A class that only this extract lacks is no mistake: one table may serve many files."""
    known = {
        key for each in PROFILES.values() for key in (*each.speeds, *each.speeds_by_permission)
    }
    if unusual := speeds.keys() - known:
        present = {way.passage.highway for way in extract.ways.values()}
        if idle := sorted(unusual - present):
            source.warn(
                f"speeds has {listed(idle)}, which no way has as its highway value; "
                f"the file has {listed(sorted(present)) or 'none'}"
            )


def _why_empty(extract: Extract, profile: str) -> str:
    if not extract.ways:
        return "there are no roads: no way has a highway tag"
    if not extract.open_ways:
        present = sorted({way.passage.highway for way in extract.ways.values()})
        return f"no way is open to the profile {profile!r}; the file has {listed(present)}"
    return (
        "the file has roads, but not their nodes; "
        "if it is from Overpass, end the query with `(._;>;); out;`"
    )
