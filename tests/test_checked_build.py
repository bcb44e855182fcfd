"""LEASTWAY_CHECKED=1 promises that a stray access fails a test. These hold it to that."""

import os
import sys

import numpy as np
import pytest

import leastway as lw
from leastway._core.base.lists import IntList
from leastway._core.base.records import scan_records
from leastway._core.base.watch import Watch
from leastway._core.movement.sight import Sight
from leastway._core.movement.tighten import Tightener

CHECKED = os.environ.get("LEASTWAY_CHECKED") == "1"


def test_the_kernels_check_bounds_just_when_the_switch_is_on():
    # The line feed that stops the scan lies just past the view, where reading does no harm.
    unended = memoryview(b"a 1 2 3\n")[:-1]
    try:
        scan_records(unended, ord("a"), np.zeros((3, 1), np.int64), 0)
        is_checked = False
    except IndexError:
        is_checked = True
    assert is_checked == CHECKED, "build and test with the same LEASTWAY_CHECKED"


@pytest.mark.skipif(not CHECKED, reason="needs LEASTWAY_CHECKED=1")
def test_the_checked_kernels_report_an_overflow_even_without_the_gil(monkeypatch):
    noticed = []
    monkeypatch.setattr(sys, "unraisablehook", lambda event: noticed.append(event.exc_type))
    tightener = Tightener(Sight(lw.Grid(walls=[[0]])._snapshot.terrain), Watch())
    tightener.tighten_nodes(np.array([-(2**31)], np.intc), IntList())
    assert OverflowError in noticed
