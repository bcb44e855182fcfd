"""Numbers in CSV, JSON and .npy, and what they are taken to mean."""

import io
import json
import math

import numpy as np
import pandas as pd
import pytest

from leastway.errors import FormatError, InputError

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
        "\ufeff1.5\t2\t3\tInf\t\n\t\t\t\t\n4\t5\t2e3\t7\t\n",
        "  1.5    2    3  nan\n    4    5 2000    7\n",
        'Costs,,,\n,,,\n"1.5","2","3","inf"\n4, 5,"2,000", 7',
        ",,,,\n,1.5,2,3,inf\n,4,5,2000,7\n",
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
