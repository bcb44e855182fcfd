"""The maps that a drawing starts from: the command's file, an example, or pasted text."""

from __future__ import annotations

import re
import tempfile
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from leastway import _checks
from leastway._describe import CellMap, view_graph, view_grid, world_of
from leastway.errors import FormatError, InputError, TooLargeError
from leastway.formats import Marks, format_of, load, read_marks
from leastway.formats.source import Source
from leastway.grid import Grid
from leastway.play._ends import far_ends
from leastway.play._examples import EXAMPLES
from leastway.play._parcel import pack
from leastway.play._sheets import sheet_of
from leastway.play._warnings import caught_warnings

if TYPE_CHECKING:
    from collections.abc import Sequence

MOST_PASTED = 4_000_000  # characters
# Other formats may name files, which a request must not get opened.
_PASTED_FORMATS = "text", "matrix", "json-matrix", "movingai"
_UNCLEAR_NUMBERS = "there is more here than 0s, 1s and one 9; choose below what the numbers are"


class Loading(NamedTuple):
    """The calls that read a map from its file: `load`, and then `inflated` for each inflation."""

    file: str
    options: dict[str, Any]
    inflations: Sequence[dict[str, Any]]
    takes_rules: bool

    def run(self, rules: dict[str, Any]) -> Any:
        map: Any = load(self.file, **self.options | rules)
        for inflation in self.inflations:
            map = map.inflated(**inflation)
        return map


class Origin:
    """A map before any edits. `loading` is None if it cannot be read from a file again.

    Attributes:
        stem: The name of its downloads, without a suffix.
    """

    def __init__(
        self,
        name: str,
        map: Any,
        marks: Marks,
        loading: Loading | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        self.name, self.map, self.loading, self._marks = name, map, loading, marks
        self.is_grid, self._notes = isinstance(map, CellMap), notes
        if not self.is_grid and world_of(map) is None:
            raise InputError("the page needs to know where the nodes lie; give it positions=")
        self.sheet = sheet_of(map)
        self.stem = re.sub(r"\W+", "-", f"{name.partition('.')[0]} edited").strip("-").lower()
        self._by_rules: dict[str, Any] = {}

    @cached_property
    def picture(self) -> dict[str, Any]:
        """The map, and how the page is set when it opens it."""
        starts, goals = (self.sheet.numbers(cells).tolist() for cells in self._marks)
        notes = [
            f"the map marks {len(marked):,} {role}s, and the page uses the first"
            for role, marked in (("start", starts), ("goal", goals))
            if len(marked) > 1
        ]
        ends = far_ends(self.map, self.sheet, starts[:1], goals[:1])
        return self.sheet.picture() | {
            "name": _checks.printable(self.name),
            "stem": self.stem,
            "ends": [self.sheet.end_at(number) for number in ends],
            "rules": self.rules,
            "rulesAreFixed": not (self.is_bare or (self.loading and self.loading.takes_rules)),
            "unit": self._unit(),
            "notes": [*self._notes, *notes],
            "refused": self._refused(),
        }

    @cached_property
    def digest(self) -> str:
        """Tells a page that outlives its server whether the next one has the same map."""
        return sha256(pack(self.picture)).hexdigest()[:20]

    @cached_property
    def rules(self) -> dict[str, Any] | None:
        """The rules that the page has controls for. Only a grid of squares has them."""
        if not isinstance(self.map, Grid):
            return None
        rules = view_grid(self.map).rules
        return {"diagonal": rules.diagonal, "corners": rules.corners}

    @cached_property
    def is_bare(self) -> bool:
        """Whether it is a grid of nothing but costs and `keywords`."""
        if not self.is_grid:
            return False
        view = view_grid(self.map)
        has_more = len(view.links()[0]) or view.blocked_count() or view.slope_rules()
        return not has_more and self.map.transform is None

    def changes_for(self, rules: Any) -> dict[str, Any]:
        """The keywords that turn the map's own rules into the page's."""
        if rules == self.rules:
            return {}
        if self.rules is None or self.picture["rulesAreFixed"]:
            raise InputError("this map keeps the rules that it was saved with")
        if not isinstance(rules, dict):
            raise InputError(f"rules must be an object, not {_checks.brief(rules)}")
        if not _checks.flag(rules.get("diagonal"), "diagonal"):
            changes = {"diagonal": False, "corners": "avoid", "diagonal_cost": None}
        else:
            corners = _checks.choice(rules.get("corners"), "corners", ("avoid", "cut", "squeeze"))
            changes = {"diagonal": True, "corners": corners}
        own = view_grid(self.map).rules._asdict()
        return {name: value for name, value in changes.items() if value != own[name]}

    def keywords(self, changes: dict[str, Any]) -> dict[str, Any]:
        """The keywords of the grid's constructor, without those that have their default value."""
        rules = view_grid(self.map).rules._asdict() | changes
        for name in ("spacing", "wrap"):
            if len(set(rules[name])) == 1 and not isinstance(rules[name][0], tuple):
                rules[name] = rules[name][0]
        usual = {"diagonal": False, "corners": "avoid", "step_cost": "enter", "spacing": 1}
        usual |= {"diagonal_cost": None, "wrap": False, "layout": None}
        return {name: value for name, value in rules.items() if value != usual[name]}

    def under(self, changes: dict[str, Any]) -> Any:
        """The map with those changes to its rules."""
        if not changes:
            return self.map
        if (key := repr(changes)) not in self._by_rules:
            if self.is_bare:
                self._by_rules[key] = Grid(costs=self.map[:], **self.keywords(changes))
            else:
                assert self.loading is not None
                map = self.loading.run(changes)
                if not np.array_equal(map[:], self.map[:]):
                    raise InputError(
                        f"{self.name} now reads as other cells; start leastway play again, with "
                        "the rules that you want"
                    )
                self._by_rules[key] = map
        return self._by_rules[key]

    def _refused(self) -> list[str]:
        """The page's options that this map does not take."""
        if not isinstance(self.map, Grid):
            return ["jps", "any_angle"]
        trials: dict[str, Any] = {"jps": {"algorithm": "jps"}, "any_angle": {"any_angle": True}}
        refused = []
        for name, options in trials.items():
            try:
                self.map.path((0, 0), (0, 0), **options)
            except InputError:
                refused.append(name)
        return refused

    def _unit(self) -> str | None:
        """The unit of the costs, if it is known."""
        if self.is_grid:
            slopes = view_grid(self.map).slope_rules()
            return "seconds" if slopes and slopes[0] == "tobler" else None
        weight = view_graph(self.map).notes.get("weight")
        return {"time": "seconds", "length": "metres"}.get(str(weight))


def example(name: Any) -> Origin:
    map, start, goal = EXAMPLES[_checks.choice(name, "the example", list(EXAMPLES))]()
    return Origin(name, map, Marks([start], [goal]))


def pasted(text: Any, values: Any) -> Origin:
    """A grid in any of the forms that `load` reads from typed text."""
    if not isinstance(text, str):
        raise InputError(f"the pasted map must be text, not {_checks.brief(text)}")
    if len(text) > MOST_PASTED:
        raise TooLargeError(
            f"the box takes {MOST_PASTED:,} characters; open a larger map as a file"
        )
    if not text.strip():
        raise InputError("there is nothing in the box")
    options: dict[str, Any] = {}
    if values is not None:
        options["values"] = _checks.choice(values, "values", ("walls", "walkable", "costs"))
    with tempfile.TemporaryDirectory(prefix="leastway-") as folder:
        (file := Path(folder, "pasted.txt")).write_bytes(text.encode(errors="replace"))
        source = Source(file)
        source.name = "the pasted text"
        options["format"] = "matrix"  # the default, even for text that looks like a table of edges
        with suppress(FormatError):
            if (name := format_of(source, values=values).name) in _PASTED_FORMATS:
                options["format"] = name
        try:
            with caught_warnings() as notes:
                map, marks = load(source, **options), read_marks(source, **options)
        except FormatError as error:
            said = re.sub("0 could mean .*", _UNCLEAR_NUMBERS, str(error))
            raise FormatError(re.sub(r"(;|, or) [^;,]*(legend|empty)=.*", "", said)) from None
    return Origin("Pasted map", map, marks, notes=notes)
