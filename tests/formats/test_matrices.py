"""Numbers in CSV, JSON and .npy, and what they are taken to mean."""

import io
import json
import math
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastway as lw
from leastway.cli import main
from leastway.errors import FormatError, InputError
from leastway.formats import read_marks

pytestmark = pytest.mark.filterwarnings("error::leastway.LeastwayWarning")

COSTS = [[1.5, 2, 3, math.inf], [4, 5, 2000, 7]]


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


@pytest.fixture(params=["csv", "json", "npy"])
def load_matrix(request, load):
    def load_matrix(rows, **options):
        content = {
            "csv": "\n".join(",".join(map(str, row)) for row in rows),
            "json": json.dumps(rows),
            "npy": npy(rows),
        }[request.param]
        return load(f"a.{request.param}", content, **options)

    return load_matrix


def test_zeros_and_ones_are_free_ground_and_walls(load_matrix, drawn):
    assert drawn(load_matrix([[0, 1, 0], [0, 0, 9]])) == ".#./..."


def test_numbers_without_a_zero_are_costs(load_matrix):
    assert load_matrix(COSTS)[:, :].tolist() == COSTS
    assert load_matrix([[1, 9, 1], [1, 1, 1]]).path((0, 0), (0, 2)).cost == 4


def test_a_zero_among_other_numbers_needs_an_option(load_matrix, drawn):
    rows = [[0, 5, 0, 0], [2, 0, 0, 2]]
    with pytest.raises(FormatError, match=r"values='walls'.*values='costs'"):
        load_matrix(rows)
    assert drawn(load_matrix(rows, values="walls")) == ".#../#..#"
    assert drawn(load_matrix(rows, values="walkable")) == "#.##/.##."
    assert load_matrix(rows, values="costs")[:, :].tolist() == rows
    assert load_matrix(rows, legend={0: 1, 2: 7, 5: 8})[:, 0].tolist() == [1, 7]
    with pytest.raises(InputError, match="not both"):
        load_matrix(rows, values="walls", legend={})


@pytest.mark.parametrize(
    "text",
    [
        "1,5;2;3;inf\r\n4;5;2.000;7\r\n",
        "\ufeff1.5\t2\t3\tInf\t\n\n4\t5\t2e3\t7\t\n\t\t\t\t\n",
        "  1.5    2    3  nan\n    4    5 2000    7\n",
        'Costs,,,\n,,,\n"1.5","2","3","inf"\n4, 5,"2,000", 7',
        '"","V1","V2","V3","V4"\n"1",1.5,2,3,NA\n"2",4,5,2000,7\n',
        '"V1" "V2" "V3" "V4"\n"1" 1.5 2 3 NA\n"2" 4 5 2000 7\n',
        ",,,,,\n,a1,a2,a3,a4,\n,1.5,2,3,inf,\n,4,5,2000,7,\n",
        pd.DataFrame(COSTS).rename_axis("row").to_csv(),
        pd.DataFrame(COSTS).to_string(),
        "sep=|\n1.5|2|3|inf\n4|5|2000|7\n",
        "# made by hand\n1.5,2,3,inf\n4,5,2000,7\n",
        "V1,V2,V3,V4\n1.5,2,3,inf\n4,5,2000,7\n",
        pd.DataFrame(COSTS).to_csv(),
    ],
)
def test_a_matrix_reads_the_same_however_it_was_saved(load, text):
    assert load("a.csv", text)[:, :].tolist() == COSTS


def test_column_numbers_are_not_taken_for_cells(load):
    text = pd.DataFrame(COSTS).to_csv(index=False)
    with pytest.raises(FormatError, match=r"line 1: .*header=True or header=False"):
        load("a.csv", text, values="costs")
    assert load("a.csv", text, header=True)[:, :].tolist() == COSTS
    assert load("a.csv", text, header=False, values="costs").shape == (3, 4)


def test_a_small_table_of_ids_could_be_either(load):
    text = "1,2,5\n2,3,7\n"
    with pytest.raises(FormatError, match="format='matrix' or format='edges'"):
        load("a.csv", text)
    assert load("a.csv", text, format="matrix").shape == (2, 3)
    assert load("a.csv", text, diagonal=True).shape == (2, 3)
    assert load("a.csv", text, format="edges").path(1, 3).cost == 12
    assert load("a.csv", text, directed=False).path(3, 1).cost == 12


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "1,2,3,4\n\n1,2,3\n", "line 3: the row has 3 cells, but the longest has 4"),
        ("a.csv", "1,2,3,4\n1,,3,4\n", "line 2: the empty cell in column 1 is not a number"),
        ("a.csv", "1,2,,3,4\n1,2,,3,4\n", "line 1: the empty cell in column 2"),
        ("a.csv", "1,2,3,4\n1,2,x,4\n", "line 2: 'x' in column 2 is not a number"),
        ("a.csv", "1,2,3,4\n1,2,-3,4\n", r"line 2: the cost -3 of the cell \(1, 2\)"),
        ("a.json", "[[1, 2],\n [1, 2],]", "line 2: .*no comma after the last item"),
        ("a.json", "[[1, 2], [1]]", r"item \[1\] has 1 items, where a list of 2"),
        ("a.json", '[[1, 2], [1, "2"]]', r"item \[1\]\[1\], '2', is text"),
        ("a.json", "[1, 2]", "a list of rows"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.npy", npy([1, 2]), r"shape \(2,\)"),
        ("a.npy", npy([[None]]), "Python objects"),
        ("a.npy", npy(np.ones((9, 9)))[:-1], "not a whole .npy"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_broken_matrix_names_the_place(load, name, content, message):
    with pytest.raises(FormatError, match=message):
        load(name, content)


def test_json_null_is_a_wall(load, drawn):
    assert drawn(load("a.json", "[[2, null], [3, 4]]")) == ".#/.."
    assert drawn(load("a.json", "[[false, true], [false, false]]")) == ".#/.."


def test_json_and_npy_may_have_three_dimensions(load):
    walls = np.arange(24).reshape(2, 3, 4) % 5 == 0
    flavoured = np.asfortranarray(walls.astype(">i2"))
    for grid in load("a.json", json.dumps(walls.tolist())), load("a.npy", npy(flavoured)):
        assert np.array_equal(np.isinf(grid[:, :, :]), walls)


@given(
    st.lists(st.lists(st.sampled_from([2, 3.5, math.nan]), min_size=4, max_size=4), min_size=1),
    st.sampled_from([(True, True), (True, False), (False, False)]),
    st.sampled_from([(",", "."), (";", ","), ("\t", ".")]),
)
def test_what_pandas_writes_for_nan_is_a_wall_or_asks_for_the_option(
    tmp_path_factory, rows, labels, marks
):
    rows[len(rows) // 2][1] = 2
    path, (header, index) = tmp_path_factory.getbasetemp() / "nan.csv", labels
    frame = pd.DataFrame(rows, dtype=float)
    frame.to_csv(path, header=header, index=index, sep=marks[0], decimal=marks[1])
    expected = np.nan_to_num(rows, nan=math.inf).tolist()
    options = {"header": header, "delimiter": marks[0], "values": "costs"}
    assert lw.load(path, empty="wall", **options)[:, :].tolist() == expected
    try:
        assert lw.load(path, **options)[:, :].tolist() == expected
    except (FormatError, lw.LeastwayWarning) as error:
        assert "empty='wall'" in str(error) and not index


@pytest.mark.parametrize(
    ("text", "line", "walls"),
    [
        ("2,2,2,2\n,,,\n2,2,2,2\n", 2, "..../####/...."),
        (",,,\n2,2,2,2\n2,2,2,2\n", 1, "####/..../...."),
        (",,,\n2.0,2.0,2.0,2.0\n2.0,2.0,2.0,2.0\n", 1, "####/..../...."),
        ("2.0 2.0 2.0 2.0\n   \n2.0 2.0 2.0 2.0\n", 2, "..../####/...."),
        (",2,2,2,2\n,2,2,2,2\n", 1, "#..../#...."),
        ("2\t2\t\t2\t2\n2\t2\t\t2\t2\n", 1, "..#../..#.."),
    ],
)
def test_empty_rows_and_columns_are_walls_or_padding_by_option(load, drawn, text, line, walls):
    with pytest.raises(FormatError, match=f"line {line}: .*empty='wall'.*empty='skip'"):
        load("a.csv", text)
    assert drawn(load("a.csv", text, empty="wall")) == walls
    assert drawn(load("a.csv", text, empty="skip")) == "..../...."


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (",,,,\n,1.5,2,3,inf\n,4,5,2000,7\n", "1 empty row and 1 empty column"),
        ("1.5,2,3,4\n4,5,2000,7\n,,,\n,,,\n", "2 empty rows"),
    ],
)
def test_padding_that_could_be_walls_is_left_out_with_a_warning(load, text, count):
    with pytest.warns(lw.LeastwayWarning, match=count):
        assert load("a.csv", text).shape == (2, 4)


@pytest.mark.parametrize("word", ["NA", "nan", "<NA>"])
def test_a_first_row_of_missing_values_is_no_header(load, drawn, word):
    assert drawn(load("a.csv", f"{word},{word},{word}\n2.5,2,{word}\n")) == "###/..#"


def test_truth_values_are_cells(load, drawn):
    assert drawn(load("a.csv", "FALSE,TRUE\nFALSE,FALSE\n")) == ".#/.."


def test_empty_cells_are_walls_under_a_legend_too(load):
    grid = load("a.csv", "0,,2\n0,0,2\n", legend={0: 1, 2: 5}, empty="wall")
    assert grid[0, :].tolist() == [1, math.inf, 5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,x,x,x\n1,2,3,4\n", "line 1: 'x' in column 0"),
        (",1,2,3\n5,5,5,5\n5,5,5,5\n", "line 1: .*header=True or header=False"),
        ("0,1,2\n2.0,2.0,2.0\n", "line 1: .*header=True or header=False"),
        (",0,1,2\n0,2,2,2\n,0,1,2\n1,2,2,2\n", "line [13]"),
        (",a,b,c\n0,2,2,2\n,a,b,c\n1,2,2,2\n", "line 3: .* no part of the table"),
        (",a,b,c\n0,2,2,2\nSource: survey,,,\n", "line 3: .* no part of the table"),
        (",a,b,c\n1,1,,1\n2,,,1\n", "line 2: the empty cell .*empty='wall'"),
        ("1.200\t950\t5\t5\n", "line 1: '1.200' .*two ways"),
    ],
)
def test_rows_that_would_shift_the_grid_are_refused(load, text, message):
    with pytest.raises(FormatError, match=message):
        load("a.csv", text, values="costs")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,2,2,2\n1,2,2,2\n2,2,2,2\n", "first column counts from 0 to 2"),
        ("2,2,2,2\n# 2,2,2,2\n2,2,2,2\n", "line 2: .*left out as a comment"),
        ("# up\n2,2,2,2\n2,2,2,2\n# down\n3,3,3,3\n3,3,3,3\n", "line 5: .*in 2 blocks"),
        ("123\n456\n789\n\n" * 2, "line 5: .*in 2 blocks"),
        ("# 2 2 2\n2 2 2 2\n", "line 1: .*left out as a comment"),
    ],
)
def test_what_may_be_misread_in_a_matrix_is_warned_of(load, text, message):
    with pytest.warns(lw.LeastwayWarning, match=message):
        load("a.csv", text, values="costs")


def test_a_second_array_in_a_file_is_warned_of(load):
    with pytest.warns(lw.LeastwayWarning, match="after the first array"):
        load("a.npy", npy(COSTS) * 2)


@pytest.mark.parametrize(
    "text",
    [
        "maze = [[0, 1, 0], [0, 0, 0]]",
        "# a maze\nmaze: list[list[int]] = [\n  [0, 1, 0],  # top\n  [0, 0, 0],\n]\n",
        "import numpy as np\n\ngrid = np.array([[0, 1, 0], [0, 0, 0]], dtype=np.uint8)",
        "const maze = [[0,1,0],[0,0,0]];",
        "int maze[2][3] = {{0, 1, 0}, {0, 0, 0}};",
        "M = [0 1 0; 0 0 0];",
        "((0, 1, 0), (0, 0, 0))",
        "[0, 1, 0]\n[0, 0, 0]\n",
        'maze = [".#.", "..."]',
        "[['.', '#', '.'], ['.', '.', '.']]",
        "[[1, float('inf'), 2], [3, 4, np.float64(5.0)]]",
        *(
            show(np.array([[0, 1, 0], [0, 0, 0]], kind))
            for kind in (int, float, bool, np.int8)
            for show in (str, repr)
        ),
        str(np.array([[1e-9, np.nan, 2], [3, 4, 5]])),
    ],
)
def test_lists_read_as_programs_hold_and_print_them(load, drawn, text):
    assert drawn(load("a.txt", text)) == drawn(load("a.py", text)) == ".#./..."


def test_printed_arrays_may_wrap_their_rows_and_have_layers(load):
    costs = np.arange(1, 241).reshape(2, 2, 60)
    assert np.array_equal(load("a.txt", str(costs))[:, :, :], costs)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (str(np.ones((50, 50))), r"line 1: NumPy has printed \.\.\."),
        ("a = [[0, 1], [0, 0]]\nb = [[1, 1], [0, 0]]\n", "line 2: 'b = .*follows the matrix"),
        ("[[0 1]\n [0 0]]\n[[0 1]\n [0 0]]\n", "line 3: .*follows the matrix"),
        ("a = [[0, 1], [0, wal]]", "'wal' is not a number"),
        ("a = [[0, 1], [0, 0]", "not closed"),
        ("edges = [(1, 2), (2, 3)]", "looks like a graph"),
        ("graph = {'A': {'B': 1}}", "looks like a graph"),
    ],
)
def test_printed_lists_that_are_no_whole_grid_are_refused(load, text, message):
    with pytest.raises(FormatError, match=message):
        load("a.txt", text)


@pytest.mark.parametrize(
    ("text", "options", "cost"),
    [
        ("S,1,0\n0,0,G\n", {}, 3),
        ("S 1 0\n0 0 G\n", {}, 3),
        ("A 1 0\n0 0 B\n", {}, 3),
        ('[["S", 1, 0], [0, 0, "G"]]', {}, 3),
        ("S,5,2\n3,4,G\n", {}, 8),
        ("S,0,1\n1,1,G\n", {"values": "walkable"}, 3),
        ("S,0,2\n2,2,G\n", {"legend": {0: 4, 2: 3}}, 7),
        ("S52\n34G\n", {"values": "costs"}, 8),
    ],
)
def test_letters_among_numbers_are_free_cells_that_mark_the_ends(write, text, options, cost):
    path = write("a.txt", text)
    assert read_marks(path, **options) == ([(0, 0)], [(1, 2)])
    assert lw.load(path, **options).path((0, 0), (1, 2)).cost == cost


@pytest.mark.parametrize(
    ("name", "saving"),
    [("a.csv", {"header": False, "index": False}), ("a.csv.gz", {"sep": ";", "decimal": ","})],
)
def test_a_large_matrix_is_read_in_30_bytes_a_cell(tmp_path, name, saving):
    costs = np.random.default_rng(0).uniform(1, 9, (500, 600))
    pd.DataFrame(costs).to_csv(path := tmp_path / name, **saving)
    pd.DataFrame(costs[:2, :2]).to_csv(tiny := tmp_path / f"tiny {name}", **saving)
    assert np.array_equal(lw.load(path)[:, :], costs)

    def peak(file):
        tracemalloc.start()
        try:
            assert main(["path", str(file), "--from", "0,0", "--to", "0,1"]) == 0
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    fixed = min(peak(tiny), peak(tiny))  # what the command takes whatever the map, after imports
    assert peak(path) - fixed < 30 * costs.size
