"""Timing, and the rows that every suite reports."""

import gc
import math
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass


@dataclass
class Row:
    """One figure. It should be `at_least` or `at_most` so much, where a target is set."""

    work: str
    figure: float
    unit: str = "x"
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    @property
    def is_met(self):
        return (self.at_least or 0) <= self.figure <= (self.at_most or math.inf)

    @property
    def result(self):
        return f"{rounded(self.figure)}{self._suffix}"

    @property
    def _suffix(self):
        return self.unit if self.unit in ("x", "%") else f" {self.unit}"

    def markdown(self):
        target = ""
        if self.at_least or self.at_most:
            bound = f"≥ {self.at_least:g}" if self.at_least else f"≤ {self.at_most:g}"
            target = f"{bound}{self._suffix}{'' if self.is_met else ', **missed**'}"
        return f"| {self.work} | {self.result} | {target} | {self.detail} |"


def title_of(suite):
    return suite.__doc__.splitlines()[0].rstrip(".")


def best_time(function, repeats=5, patience=2.0):
    """The least of some runs, in seconds. Slow functions stop repeating after `patience`."""
    times = []
    gc.collect()
    while len(times) < repeats and sum(times) < patience:
        began = time.perf_counter()
        function()
        times.append(time.perf_counter() - began)
    return min(times)


def time_each(ask, queries, repeats=5, patience=2.0):
    """The mean time of `ask(start, goal)`, in the best pass over the queries."""

    def run():
        for start, goal in queries:
            ask(start, goal)

    return best_time(run, repeats, patience) / len(queries)


def in_new_process(code):
    """What some Python prints when it runs alone."""
    command = [sys.executable, "-c", code]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def mean_ratio(theirs, ours):
    """The geometric mean of their time over ours, given both by map."""
    return statistics.geometric_mean(theirs[name] / ours[name] for name in ours)


def rounded(value):
    return f"{float(f'{value:.3g}'):,g}" if abs(value) < 1e5 else f"{value:,.0f}"


def duration(seconds):
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{rounded(seconds * scale)} {unit}"


def versus(work, theirs, ours, at_least=None):
    """A row for a peer's time over ours."""
    return Row(
        work,
        theirs / ours,
        at_least=at_least,
        detail=f"{duration(ours)} against {duration(theirs)}",
    )
