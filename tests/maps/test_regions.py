from hypothesis import given

from leastway._describe import region_sizes
from oracle import regions_of
from strategies import maps


@given(maps())
def test_regions_are_those_that_merging_neighbours_gives(spec):
    regions, built = regions_of(spec.adjacency()), spec.build()
    sizes = sorted(map(len, set(regions.values())), reverse=True)
    assert region_sizes(built, lambda done, total: None).tolist() == sizes
