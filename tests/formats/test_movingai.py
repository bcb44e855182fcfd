"""Moving AI maps in two and three dimensions, and their scenario files."""

import math

import pytest

from leastway.errors import FormatError, MissingFileError
from leastway.formats.scenarios import read_scenarios

MAP = "type octile\nheight 2\nwidth 4\nmap\n.@GS\n..TW\n"


@pytest.mark.parametrize(
    "text",
    [
        MAP,
        MAP.replace("\n", "\r\n"),
        MAP.replace("\n", "\r"),
        MAP.replace("\n", " \n\n"),
        "\ufeff" + MAP.rstrip(),
        "Type Octile\nWidth\t4\nHeight 2\nMap\n.OGS\n..TW",
    ],
)
def test_a_map_reads_the_same_however_it_was_saved(load, drawn, text):
    assert drawn(load("a.map", text)) == ".#../..##"


def test_the_default_is_eight_neighbours_without_cutting_corners(load):
    open_ground = load("a.map", "type octile\nheight 2\nwidth 2\nmap\n..\n..\n")
    assert open_ground.path((0, 0), (1, 1)).cost == pytest.approx(math.sqrt(2))
    assert load("a.map", MAP).path((0, 0), (1, 1)).cost == 2
    assert load("a.map", MAP, corners="cut").path((0, 0), (1, 1)).cost < 2


def test_a_legend_reprices_letters(load):
    assert load("a.map", MAP, legend={"W": 3})[1, :].tolist() == [1, 1, math.inf, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MAP.replace("..TW", "..T"), "line 6: the row has 3 cells, but the width is 4"),
        (MAP.replace("..TW\n", ""), "line 5: the map has 1 rows, but the height is 2"),
        (MAP + "....\n", "line 7: the map has 3 rows"),
        (MAP.replace("T", "é"), "line 6: 'é' in column 2"),
        (MAP.replace("width 4", "width four"), "line 3: .*'width four'"),
        (MAP.replace("height 2", "height 0"), "no cells"),
    ],
)
def test_a_broken_map_names_its_line(load, text, message):
    with pytest.raises(FormatError, match=message):
        load("a.map", text)


def test_voxels_are_indexed_x_y_z_and_have_26_neighbours(load):
    grid = load("a.3dmap", "voxel 2 3 4\r\n1 2 3\r\n\r\n0 0 3\r\n")
    assert grid.shape == (2, 3, 4)
    assert (grid[1, 2, 3], grid[0, 0, 3], grid[1, 0, 3]) == (math.inf, math.inf, 1)
    assert grid.path((0, 0, 0), (1, 1, 1)).cost == pytest.approx(math.sqrt(3))


@pytest.mark.parametrize("row", ["2 0 0", "-1 0 0", "0 0", "0 0 0.5"])
def test_a_bad_voxel_names_its_line(load, row):
    with pytest.raises(FormatError, match="line 3"):
        load("a.3dmap", f"voxel 2 2 2\n0 0 0\n{row}\n")


def scenario(*lengths):
    rows = (f"0\tmaps/my maps/a.map\t4\t2\t0\t1\t3\t0\t{length}\n" for length in lengths)
    return "version 1\n\n" + "".join(rows)


def test_scenarios_come_as_row_and_column_with_their_lines(write):
    queries = read_scenarios(write("a.scen", scenario("3.41421", "0")))
    assert queries.starts.tolist() == [[1, 0]] * 2
    assert queries.goals.tolist() == [[0, 3]] * 2
    assert queries.lengths.tolist() == [3.41421, math.inf]
    assert queries.lines.tolist() == [3, 4]
    assert (len(queries), queries.shape, queries.map_name) == (2, (2, 4), "maps/my maps/a.map")


def test_voxel_scenarios_keep_the_files_order(write):
    queries = read_scenarios(write("a.3dscen", "version 1\nb.3dmap\n1 2 3 4 5 6 5.19615242 1.0\n"))
    assert (queries.starts.tolist(), queries.goals.tolist()) == ([[1, 2, 3]], [[4, 5, 6]])
    assert (queries.map_name, queries.lines.tolist()) == ("b.3dmap", [3])


@pytest.mark.parametrize(
    ("lengths", "tolerance"),
    [
        (("244.95", "446.00"), 0.006),
        (("1.41421", "7", "1200.35"), 0.0120035),
        (("1.00000000", "1200.35236814"), 1e-6),
        (("1.41421", "3.41421"), 3.41421e-5),
    ],
)
def test_the_tolerance_follows_the_digits(write, lengths, tolerance):
    queries = read_scenarios(write("a.scen", scenario(*lengths)))
    assert queries.tolerances[-1] == pytest.approx(tolerance)


@pytest.mark.parametrize("place", ["a.map", "a.map.gz", "b.map"])
def test_the_map_is_found_beside_its_scenarios(write, place):
    queries = read_scenarios(write("b.map.scen", scenario("3")))
    with pytest.raises(MissingFileError, match=r"'a\.map', is not in"):
        queries.find_map()
    expected = write(place, MAP)
    assert queries.find_map() == expected


def test_a_broken_scenario_names_its_line(write):
    with pytest.raises(FormatError, match="line 4: expected a bucket"):
        read_scenarios(write("a.scen", scenario("3", "far")))
    with pytest.raises(FormatError, match=r"line 4: the row is for 'b\.map'"):
        read_scenarios(write("a.scen", scenario("3") + "0 b.map 4 2 0 0 1 1 2\n"))
    with pytest.raises(FormatError, match="no queries"):
        read_scenarios(write("a.scen", "version 1\n"))
