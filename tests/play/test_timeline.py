"""A timeline against a search that is replayed step by step."""

from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from leastway.play import _board, _timeline
from leastway.play._sheets import sheet_of
from leastway.play._timeline import timeline_of
from play.asking import Tab
from road_oracle import some_ends, towns
from strategies import maps, nodes_of, path_options, seeds


def check(built, trace):
    """Returns the open entries after each step."""
    sheet = sheet_of(built)
    line = timeline_of(sheet, trace)
    entries = range(len(line["g"]))

    def facts(entry):
        node = min(line["nodes"][entry], sheet.size)  # all places count as one
        return node, line["g"][entry], line["h"][entry], line["backward"][entry]

    def of(visit):
        return min(sheet.numbers([visit.node])[0], sheet.size), visit.g, visit.h, visit.backward

    steps = range(len(trace.expanded) + 1)
    lists = [[e for e in entries if line["opened"][e] <= s < line["left"][e]] for s in steps]
    for step, (visit, opened) in enumerate(zip(trace.expanded, trace.opened, strict=True), 1):
        entry = line["order"][step - 1]
        assert facts(entry) == of(visit)
        assert entry in lists[step - 1] and entry not in lists[step]
        children = [e for e in entries if line["parents"][e] == entry]
        assert list(map(facts, children)) == list(map(of, opened))
    return [sorted(map(facts, listed)) for listed in lists], of


@given(
    st.data(),
    maps().filter(lambda spec: getattr(spec, "costs", None) is None or spec.costs.ndim == 2),
)
def test_each_step_has_the_open_list_that_the_search_had(data, spec):
    built, ends = spec.build(), [data.draw(nodes_of(spec)) for _ in "sg"]
    options = data.draw(path_options(spec)) | {"trace": True}
    trace = built.path(*ends, **options).trace
    lists, of = check(built, trace)
    if trace.expanded:
        assert lists[-1] == sorted(map(of, trace.open))
    if options.get("turn_cost") or options.get("algorithm") == "bidirectional":
        return
    still_open = {visit.node: visit for visit in trace.expanded[:1]}
    for visit, opened, listed in zip(trace.expanded, trace.opened, lists, strict=False):
        assert listed == sorted(map(of, still_open.values()))
        del still_open[visit.node]
        still_open |= {neighbour.node: neighbour for neighbour in opened}


@given(towns(), seeds, st.sampled_from(["astar", "bidirectional"]))
def test_places_and_junctions_with_forbidden_turns(town, random, algorithm):
    graph = town.graph()
    trace = graph.path(*some_ends(town, graph, random, 2), algorithm=algorithm, trace=True).trace
    lists, of = check(graph, trace)
    assert not trace.expanded or lists[-1] == sorted(map(of, trace.open))


def test_each_leg_of_a_trip_starts_with_an_empty_list():
    grid = lw.Grid(walls=[[0] * 4] * 3)
    trace = grid.path_via([(0, 0), (1, 2), (2, 0)], trace=True).trace
    lists, _ = check(grid, trace)
    second = [visit.parent for visit in trace.expanded].index(None, 1)
    assert lists[second] == [(6, 0, 3, False)]


def test_a_long_search_is_cut_short_but_its_path_is_not(monkeypatch):
    for module in (_board, _timeline):
        monkeypatch.setattr(module, "MOST_STEPS", 7)
    answer = Tab().ask("search")
    assert answer["isCut"] and len(answer["timeline"]["order"]) == 7
    assert (answer["cost"], answer["reason"]) == (20, None) and answer["expanded"] > 7
