"""The names and values by which tables and attributes say that an edge is one-way or closed."""

import re

ALONG, BOTH, AGAINST = "along", "both", "against"

YES = ("yes", "y", "true", "t", "1", "1.0")
NO = ("no", "n", "false", "f", "0", "0.0")
_TYPES = {
    **dict.fromkeys(("directed", "oneway", "unidirectional", "->"), ALONG),
    **dict.fromkeys(("undirected", "mutual", "twoway", "bidirectional", "<->"), BOTH),
}
_WAYS = _TYPES | {"forward": ALONG, "ft": ALONG, "both": BOTH}
_WAYS |= dict.fromkeys(("backward", "reverse", "tf", "<-"), AGAINST)
_IF_ONE_WAY = _WAYS | dict.fromkeys(YES, ALONG) | dict.fromkeys(NO, BOTH)
_IF_TWO_WAY = _WAYS | dict.fromkeys(YES, BOTH) | dict.fromkeys((*NO, ""), ALONG)
_AS_IN_OSM = _IF_ONE_WAY | {"-1": AGAINST, "-1.0": AGAINST, "": BOTH}

# By each plain name, what its values mean.
DIRECTIONS = {
    **dict.fromkeys(("oneway", "isoneway"), _AS_IN_OSM),
    **dict.fromkeys(("directed", "isdirected"), _IF_ONE_WAY | {"": ALONG}),
    **dict.fromkeys(("twoway", "istwoway", "bothways", "undirected"), _IF_TWO_WAY),
    **dict.fromkeys(("bidirectional", "isbidirectional", "bidirected", "bidir"), _IF_TWO_WAY),
    **dict.fromkeys(("type", "edgetype"), _TYPES | {"": ALONG}),
    **dict.fromkeys(("direction", "dir"), _WAYS | {"": ALONG}),
}
# Geofabrik's shapefiles of OpenStreetMap, in which F is not false.
AS_IN_SHAPEFILES = {"B": BOTH, "F": ALONG, "T": AGAINST}
# These names often mean something else, such as a class of road.
VAGUE = ("type", "edgetype", "direction", "dir")

# By each plain name, the values that close an edge.
CLOSING = {
    **dict.fromkeys(("closed", "isclosed", "blocked", "isblocked", "impassable"), YES),
    **dict.fromkeys(("passable", "ispassable"), NO),
}
MAYBE_CLOSING = {
    **dict.fromkeys(("open", "isopen", "active", "isactive", "enabled", "available"), NO),
    **dict.fromkeys(("accessible", "walkable", "traversable"), NO),
    **dict.fromkeys(("disabled", "inactive", "deleted", "restricted"), YES),
    **dict.fromkeys(("status", "state"), ("closed", "blocked", "disabled", "inactive")),
}

FLAGS = {*DIRECTIONS, *CLOSING, *MAYBE_CLOSING} - {"type", "edgetype", "status", "state"}


def word(cell: str) -> str:
    """A value as these tables spell it."""
    return re.sub(r"(?<=[a-z])[-_ ]", "", cell[:20].lower())
