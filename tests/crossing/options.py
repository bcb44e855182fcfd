"""Random options for a question, in any combination that the manual allows."""

import math

import numpy as np

from crossing.subjects import one_of


def some_avoided(subject, random, starts=()):
    """In half of all cases nothing. A unit often passes its own cell too."""
    if random.random() < 0.5:
        return {}
    many = 1 + len(subject.model.nodes()) // 8
    avoid = subject.obstacles(random, one_of(random, [0, 1, 1, 2, 4, many]))
    avoid += starts[: one_of(random, [0, 1, 4])]
    if not subject.is_grid or random.random() < 0.7:
        return {"avoid": avoid}
    mask = np.zeros(subject.model.costs.shape, bool)
    mask.flat[subject.model.numbers(avoid)] = True
    return {"avoid": mask}


def avoided(model, options):
    avoid = options.get("avoid", ())
    if isinstance(avoid, np.ndarray):
        return frozenset(map(tuple, np.argwhere(avoid).tolist()))
    return frozenset(map(model.plain, avoid))


def some_limit(subject, random, start, goal):
    """At times a `max_cost`: that between these ends, or a little more or less."""
    if random.random() < 0.7:
        return {}
    least = subject.model.least(start, goal)
    return {"max_cost": (least if least < math.inf else 9.1) * one_of(random, [0.53, 0.99, 1, 1.7])}


def some_workers(random):
    return {"workers": one_of(random, [1, 1, 2, 3])}


def _no_estimate(node, goal):
    return 0


def path_options(subject, random, starts, goal, takes_jumps=True):
    model, options = subject.model, {}
    algorithms = ["astar", "dijkstra", "bidirectional"]
    if takes_jumps and subject.is_grid and model.has_straight_lines() and model.costs.ndim == 2:
        algorithms += ["jps"] * 2
    if random.random() < 0.3:
        options["algorithm"] = one_of(random, algorithms)
    extras = [("max_expansions", one_of(random, [3, 60, 2500, 10**6])), ("timeout", 600)]
    if len(starts) * len(model.nodes()) < 1500:
        extras.append(("trace", True))
    if options.get("algorithm") not in ("dijkstra", "bidirectional"):
        extras += [("heuristic", _no_estimate)] * (len(starts) * len(model.nodes()) < 5000)
        extras += [("heuristic_weight", one_of(random, [0.5, 1.5]))] * model.is_placed
    options |= {name: value for name, value in extras if random.random() < 0.07}
    if model.is_placed and random.random() < 0.25:
        options["closest"] = True
    if subject.is_grid and "layout" not in model.options and random.random() < 0.25:
        if model.has_straight_lines() and random.random() < 0.6:
            options["any_angle"] = True
        elif options.get("algorithm") not in ("bidirectional", "jps") and len(starts) < 10:
            options["turn_cost"] = one_of(random, [0.01, 0.7, 20])
    limit = some_limit(subject, random, starts[0], goal)
    return options | some_avoided(subject, random, starts) | limit
