"""Rewrites the library's errors and warnings, so that they name flags in place of keywords."""

import re

from leastway.cli.flags import as_flag
from leastway.cli.flags.of_maps import MAP_FLAGS

_SUBCOMMANDS_FLAGS = (
    *("algorithm", "heuristic_weight", "max_cost", "max_expansions", "timeout", "closest"),
    *("any_angle", "turn_cost", "initial_column", "initial", "workers", "points_encoding"),
    *("id_column", "place_columns", "max_overlap", "max_stretch", "total"),
    *("improve", "optimal", "seed", "start_columns", "goal_columns"),
)
_NAMES = "|".join([*(flag.name for flag in MAP_FLAGS), *_SUBCOMMANDS_FLAGS])
_VALUE = r"True|False|None|'[^']*'|\d+(?:\.\d+)?|\(False, True\)"
_SPECIAL = {
    "weight=None": "--unweighted",
    "positions=None": "--no-positions",
    "directed=False": "--undirected",
    "wrap=False": "--wrap none",
    "wrap=(False, True)": "--wrap 1",
}


def in_flags(message: str) -> str:
    """A message from the library, with its keywords written as the command's flags."""

    def setting(match: re.Match[str]) -> str:
        flag, value = as_flag(match[1]), match[2] or ""
        if value in ("True", "False"):
            return _SPECIAL.get(match[0], flag if value == "True" else f"--no-{flag[2:]}")
        bare = value.strip("'") if re.fullmatch(r"'[\w-]+'", value) else value
        return _SPECIAL.get(match[0], f"{flag} {bare}".rstrip())

    def listing(match: re.Match[str]) -> str:
        taken = match[2] if match[2] == "none" else ", ".join(map(as_flag, match[2].split(", ")))
        return f"{as_flag(match[1])}; it takes {taken}"

    message = message.replace(", or the query a heuristic=", "")
    message = re.sub(r"nodata=\[([^]]*)\]", lambda m: f"--nodata '{m[1] or 'none'}'", message)
    message = re.sub(r"(^|: )(bounds|nodata|friction) (?=are |is |\()", r"\1--\2 ", message)
    message = message.replace(" with any_angle ", " with --any-angle ")
    message = message.replace("build the grid without", "load the map without")
    message = message.replace("as rioxarray's reproject_match does", "as gdalwarp does")
    message = re.sub(r"option '(\w+)'; it takes ([\w, ]+)", listing, message)
    message = re.sub(rf"(?<= )({_NAMES})=({_VALUE})?(?![^\s,;:)])", setting, f" {message}")
    message = re.sub(r"(?<=: )speeds\['([^']*)'\]", r"--speed \1", message)
    message = message.replace(": speeds has ", ": --speed has ")
    verbs = "must|needs|is for|is paid|prices|counts|has no|says|multiplies|chooses"
    subject = rf"(^ |: )({_NAMES})(?= (?:{verbs}) )"
    return re.sub(subject, lambda match: match[1] + as_flag(match[2]), message).lstrip()
