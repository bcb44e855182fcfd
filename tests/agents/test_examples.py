"""The warehouse example."""

import re
import runpy
from pathlib import Path

import numpy as np

EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "warehouse.py"))


def test_each_robot_takes_orders_from_the_shelves_to_the_packers():
    warehouse = EXAMPLE["Warehouse"](60)
    bays, packers = (set(map(tuple, cells)) for cells in (warehouse.bays, EXAMPLE["PACKERS"]))
    delivered = []
    for _ in range(600):
        before, was_loaded = warehouse.fleet.positions, warehouse.is_loaded.copy()
        warehouse.tick()
        now, is_loaded = warehouse.fleet.positions, warehouse.is_loaded
        assert abs(now - before).sum(axis=1).max() <= 1
        assert len(set(map(tuple, now))) == 60 and not warehouse.walls[tuple(now.T)].any()
        assert set(map(tuple, now[is_loaded & ~was_loaded])) <= bays
        assert set(map(tuple, now[was_loaded & ~is_loaded])) <= packers
        delivered.append(np.count_nonzero(was_loaded & ~is_loaded))
    assert sum(delivered) == warehouse.deliveries.sum() and warehouse.deliveries.min() >= 3
    assert sum(delivered[-200:]) > 120  # the fleet does not jam


def test_the_warehouse_prints_its_floor_and_its_deliveries(capsys):
    EXAMPLE["main"](20, 200)
    *floor, _, total = capsys.readouterr().out.splitlines()
    assert len(re.findall("[o@]", "".join(floor))) == 20
    assert int(re.match(r"(\d+) deliveries in 200 ticks", total)[1]) > 20
