"""Many agents: first plans, cheaper and cheapest ones, and crowds. One thread."""

import statistics
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pymapf
from w9_pathfinding import envs, mapf

import leastway as lw
from benchmarks.harness import Row, best_time, duration, in_new_process, versus
from benchmarks.maps import find, generated, mixed_terrain
from benchmarks.terrain import PEAK
from leastway.formats.scenarios import read_scenarios

# For the first rows of each map's random-1 scenario. These solvers are C++ programs with no
# package, so their figures were recorded beforehand, on a machine of the same kind.
LACAM0 = {  # agents, and the seconds and cost of its first plan
    "random-32-32-20": (100, 0.002, 3060),
    "random-32-32-10": (400, 0.012, 16993),
    "warehouse-10-20-10-2-1": (1000, 0.258, 233312),
    "den520d": (1000, 0.828, 222753),
    "Paris_1_256": (1000, 2.784, 234387),
    "maze-32-32-2": (333, 0.031, 74007),
    "room-32-32-4": (341, 0.017, 33717),
    "empty-8-8": (32, 0.001, 302),  # it was timed only as under 1 ms
}
BEST_IN_5_S = {  # the lower cost of lacam3 and MAPF-LNS2, for as many agents
    "random-32-32-20": 2420,
    "random-32-32-10": 13099,
    "warehouse-10-20-10-2-1": 158835,
    "den520d": 174844,
}
OPTIMA = [  # agents, and the cost that CBSH2-RTC proves
    ("random-32-32-20", 20, 413),
    ("random-32-32-20", 40, 837),
    ("random-32-32-10", 60, 1338),
    ("warehouse-10-20-10-2-1", 40, 3196),
    ("den520d", 30, 5173),
    ("maze-32-32-2", 20, 1110),
    ("room-32-32-4", 20, 569),
    ("empty-8-8", 20, 100),
]
SEEDS = range(5)


@dataclass
class Instance:
    name: str
    walls: np.ndarray
    starts: np.ndarray
    goals: np.ndarray

    def plan(self, **options):
        """On a new grid, so that nothing is kept from the last plan."""
        return lw.Grid(walls=self.walls).plan(self.starts, self.goals, workers=1, **options)


def run(data):
    if all(find(data, f"{name}-random-1.scen") for name in LACAM0):
        yield from first_plans(data)
        yield from improved_plans(data)
        yield from optimal_plans(data)
        small, large = (public(data, name) for name in ("random-32-32-20", "Paris_1_256"))
    else:
        small = scattered("generated noise", (32, 32), 100)
        large = scattered("generated rooms", (256, 256), 1000)
    yield from python_peers(small)
    yield memory(large)
    yield from crowds()


def public(data, name, count=None, scenario="random-1"):
    rows, count = read_scenarios(find(data, f"{name}-{scenario}.scen")), count or LACAM0[name][0]
    walls = np.isinf(lw.load(rows.find_map())[:])
    return Instance(name, walls, rows.starts[:count], rows.goals[:count])


def scattered(name, shape, count):
    tiles, random = generated(name, shape), np.random.default_rng(0)
    reached = lw.Grid(walls=tiles.walls).field_from([tiles.queries[0][0]]).costs < np.inf
    ends = (random.choice(np.argwhere(reached), count, replace=False) for _ in range(2))
    return Instance(name, tiles.walls, *ends)


def first_plan(instance):
    """The median time and cost over the seeds."""
    plans = [partial(instance.plan, seed=seed) for seed in SEEDS]
    costs = [plan().cost for plan in plans]
    assert max(costs) < np.inf, instance.name
    return statistics.median(best_time(plan, 20, 0.5) for plan in plans), statistics.median(costs)


def first_plans(data):
    others = []
    for name, (count, theirs, their_cost) in LACAM0.items():
        ours, cost = first_plan(public(data, name))
        row = versus(
            f"A first plan for {count:,} agents on {name}, against lacam0", theirs, ours, 1
        )
        row.detail += f"; cost {cost:,.0f} against {their_cost:,}"
        yield row
        others.append((first_plan(public(data, name, scenario="random-2"))[0] / ours, name))
    yield Row(
        "First plans for each map's second scenario, over its first",
        statistics.geometric_mean(ratio for ratio, _ in others),
        detail="at worst {:.3g}x, on {}".format(*max(others)),
    )


def improved_plans(data):
    plans = {name: public(data, name).plan(improve=5) for name in BEST_IN_5_S}
    shares = {name: 100 * plans[name].cost / best for name, best in BEST_IN_5_S.items()}
    work = "The cost after `improve=5`, as a share of the better of lacam3 and MAPF-LNS2"
    yield Row(work, statistics.geometric_mean(shares.values()), "%", at_most=100)
    for name, plan in plans.items():
        other = public(data, name, scenario="random-2").plan(improve=5)
        detail = (
            f"{plan.cost:,.0f} against {BEST_IN_5_S[name]:,}; {plan.cost / plan.lower_bound:.2f} "
            f"of the lower bound, and {other.cost / other.lower_bound:.2f} in the second scenario"
        )
        yield Row(f"… {name}", shares[name], "%", detail=detail)


def optimal_plans(data):
    for scenario, work, target in [
        ("random-1", "Optimal plans proved within 10 s, for 20 to 60 agents", 6),
        ("random-2", "… in the second scenarios", None),
    ]:
        times = []
        for name, count, optimum in OPTIMA:
            instance, began = public(data, name, count, scenario), time.perf_counter()
            plan = instance.plan(optimal=True, timeout=10)
            if plan.is_optimal:
                times.append(time.perf_counter() - began)
                assert scenario != "random-1" or plan.cost == optimum, name
        detail = f"the slowest in {duration(max(times))}"
        yield Row(work, len(times), f"of {len(OPTIMA)}", at_least=target, detail=detail)


def python_peers(instance):
    ours, cost = first_plan(instance)
    starts, goals = (list(map(tuple, ends.tolist())) for ends in (instance.starts, instance.goals))
    agents = [
        pymapf.Agent(str(at), *ends) for at, ends in enumerate(zip(starts, goals, strict=True))
    ]
    problem = pymapf.MAPFProblem(pymapf.GridMap(instance.walls.astype(int).tolist()), agents)
    solve = partial(pymapf.solve, problem, "lacam")
    work = f"{len(starts)} agents on {instance.name}, against pymapf's LaCAM"
    row = versus(work, best_time(solve), ours, 100)
    theirs = solve()
    row.detail += f"; cost {cost:,.0f} against {theirs.sum_of_costs:,}" if theirs else "; no plan"
    yield row

    grid = envs.Grid(np.where(instance.walls, -1.0, 1.0).tolist(), edge_collision=True)
    ends = [cell[::-1] for cell in starts], [cell[::-1] for cell in goals]
    for name, solver in [("HCA*", mapf.HCAStar(grid)), ("WHCA*", mapf.WHCAStar(grid))]:
        solve = partial(solver.mapf, *ends, max_length=500)
        row = versus(f"… against w9-pathfinding's {name}", best_time(solve), ours)
        paths = solve()
        row.detail += (
            f"; its cost is {sum(map(len, paths)) - len(paths):,}" if paths else "; no plan"
        )
        yield row


def memory(instance):
    with tempfile.TemporaryDirectory() as folder:
        np.savez(file := Path(folder, "instance.npz"), **vars(instance))
        peak = in_new_process(f"""{PEAK}
import numpy as np, leastway as lw
given = np.load({str(file)!r})
assert lw.Grid(walls=given["walls"]).plan(given["starts"], given["goals"]).paths
print(peak())""")
    work = f"Peak memory of a process that plans {len(instance.starts):,} agents on {instance.name}"
    return Row(work, int(peak) / 1e6, "MB", at_most=300)


def tick_and_next(grid, starts, goals):
    """The time of a crowd's tick, from the 21st to the 120th, and of one field to all its goals."""
    crowd, field = grid.crowd(starts, np.resize(goals, starts.shape)), grid.field_to(goals)
    for _ in range(20):
        crowd.step()
    ticks, nexts = [], []
    for _ in range(5):
        positions = crowd.positions
        ticks.append(best_time(lambda: [crowd.step() for _ in range(20)], 1) / 20)
        nexts.append(best_time(lambda at=positions: [field.next(at) for _ in range(20)], 1) / 20)
    return statistics.median(ticks), statistics.median(nexts)


def crowds():
    caves, rooms = (scattered(f"generated {name}", (512, 512), 5000) for name in ("caves", "rooms"))
    first = "A tick of 5,000 units with 10 goals in 512 x 512 caves, over `field.next`"
    for work, units, rules in [
        (first, caves, {"walls": caves.walls}),
        ("… with 8 neighbours", caves, {"walls": caves.walls, "diagonal": True}),
        ("… and on mixed terrain", caves, {"costs": mixed_terrain(caves.walls), "diagonal": True}),
        ("… in rooms", rooms, {"walls": rooms.walls}),
        ("… in rooms, with 8 neighbours", rooms, {"walls": rooms.walls, "diagonal": True}),
    ]:
        tick, step = tick_and_next(lw.Grid(**rules), units.starts, units.goals[:10])
        yield Row(work, tick / step, at_most=10, detail=f"{duration(tick)} and {duration(step)}")

    units = scattered("generated caves", (512, 512), 20_000)
    grid, goals = lw.Grid(walls=units.walls), units.goals[:10]
    few, many = (tick_and_next(grid, units.starts[:count], goals)[0] for count in (5000, 20_000))
    detail = f"{duration(many)} and {duration(few)}"
    yield Row("A tick of 20,000 units in those caves, over 5,000", many / few, detail=detail)

    crowd = grid.crowd(units.starts[:5000], np.resize(goals, (5000, 2)))
    door = tuple(units.starts[-1])

    def edit_and_tick():
        grid[door] = 1 if grid[door] == lw.WALL else lw.WALL
        crowd.step()

    yield Row("A tick of those 5,000 after an edit", 1000 * best_time(edit_and_tick), "ms")
