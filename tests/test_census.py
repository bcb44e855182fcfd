from hypothesis import given
from hypothesis import strategies as st

from leastway._census import region_sizes, share_a_region
from strategies import GraphSpec, maps


def regions_of(spec):
    adjacency = spec.adjacency()
    nodes = [node for node in adjacency if isinstance(spec, GraphSpec) or spec.is_free(node)]
    regions = {node: frozenset([node]) for node in nodes}
    for tail in nodes:
        for head, cost in adjacency[tail].items():
            if cost < float("inf") and head not in regions[tail]:
                merged = regions[tail] | regions[head]
                regions.update(dict.fromkeys(merged, merged))
    return regions


@given(maps(), st.randoms())
def test_regions_are_those_that_merging_neighbours_gives(spec, random):
    regions, built = regions_of(spec), spec.build()
    sizes = sorted(map(len, set(regions.values())), reverse=True)
    assert region_sizes(built, lambda done, total: None).tolist() == sizes
    if regions:
        a, b = random.choices(list(regions), k=2)
        assert share_a_region(built, a, [b]) == (b in regions[a])
