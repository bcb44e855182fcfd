"""What the command says to a person: errors, warnings, progress, numbers and tables."""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import typer

from leastway._checks import counted as counted
from leastway._checks import printable as printable

PROGRESS_DELAY = 0.2  # seconds; work that ends sooner shows no bar
_MARK_COLOURS = {"*": "yellow", "S": "green", "G": "red", "V": "cyan"}


def remark(message: str) -> None:
    typer.echo(printable(message), err=True)


def complain(problem: str) -> None:
    remark(f"error: {problem}")


def warn(problem: str) -> None:
    remark(f"warning: {problem}")


def number(value: float) -> str:
    """Six significant digits, or more where the whole part needs them."""
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"


def metres(value: float) -> str:
    if value >= 999.5:
        return f"{value / 1000:.2f} km"
    return f"{value:.0f} m" if value >= 9.95 else f"{value:.1f} m"


def duration(seconds: float) -> str:
    if not math.isfinite(seconds):
        return number(seconds)
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return "{} h {} min".format(*divmod(round(seconds / 60), 60))
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def table(rows: Sequence[Sequence[Any]]) -> list[str]:
    """Aligned columns, with a dash for an infinite cost."""
    cells = [[_cell(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.rjust, row, widths)) for row in cells]


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return "-" if value == math.inf else number(value)
    return printable(value)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A function of (done, total) that draws a bar on stderr, if that is a terminal."""
    due = time.monotonic() + PROGRESS_DELAY if sys.stderr.isatty() else math.inf
    bar: Any = None

    def report(done: int, total: int) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        due = time.monotonic() + PROGRESS_DELAY / 4
        if bar is None:
            from rich.console import Console
            from rich.markup import escape
            from rich.progress import Progress

            bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            bar.add_task(escape(printable(label)), total=total)
            stack.enter_context(bar)
        bar.update(bar.task_ids[0], completed=done, total=total)

    with ExitStack() as stack:
        yield report


def coloured(sketch: str) -> str:
    """A sketched map, with its marks in colour if stdout is a terminal."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.name == "nt":
        return sketch
    styles = {mark: typer.style(mark, colour, bold=True) for mark, colour in _MARK_COLOURS.items()}
    return sketch.translate(str.maketrans(styles | {".": typer.style(".", dim=True)}))
