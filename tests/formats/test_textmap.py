import math

import pytest

import leastway as lw
from leastway.errors import FormatError
from leastway.formats import read_marks


@pytest.mark.parametrize(
    "text",
    [
        "S.#\n#.G\n",
        "\ufeffs.#\r\n#.g",
        "\n  S.# \n \n  #.G\n\n",
        "S . #\n# . G\n",
        "S;.;#;\n#;.;G;\n;;;\n",
        '"S",".","#"\n"#",".","G"\n',
        "S #\n# G\n",
    ],
)
def test_a_drawn_map_reads_the_same_however_it_was_typed(write, drawn, text):
    path = write("a.txt", text)
    assert drawn(lw.load(path)) == "..#/#.."
    assert read_marks(path) == ([(0, 0)], [(1, 2)])


@pytest.mark.parametrize(
    "text", ["001\n109\n", "0 0 1\n1 0 9\n", "0, 0, 1\r\n1, 0, 9", "[[0, 0, 1], [1, 0, 9]]"]
)
def test_nine_marks_the_goal_among_zeros_and_ones(write, drawn, text):
    path = write("a.txt", text)
    assert drawn(lw.load(path)) == "..#/#.."
    assert read_marks(path) == ([], [(1, 2)])


def test_a_maze_of_spaces_keeps_an_opening_that_an_editor_trimmed(load, drawn):
    assert drawn(load("a.txt", "####\nS  #\n#\n####\n")) == "####/...#/#.../####"


def test_text_maps_have_four_neighbours_unless_asked(load):
    assert load("a.txt", "S.\n.G").path((0, 0), (1, 1)).cost == 2
    assert load("a.txt", "S.\n.G", diagonal=True).path((0, 0), (1, 1)).cost < 1.5


def test_a_legend_adds_symbols(write):
    path = write("a.txt", "~█.\n9~~\n")
    legend = {"~": 3, "█": lw.WALL, 9: 9}
    assert lw.load(path, legend=legend)[:, :].tolist() == [[3, math.inf, 1], [9, 3, 3]]
    assert read_marks(path, legend=legend) == ([], [])


def test_other_formats_have_no_marks(write):
    assert read_marks(write("a.map", "type octile\nheight 1\nwidth 2\nmap\nSG\n")) == ([], [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S..\n\n..\n..G\n", "line 3: the row has 2 cells, but others have 3"),
        ("S..\n.x.\n..G\n", "line 2: 'x' in column 1 .* legend="),
        ("S..\n.2.\n..G\n", "line 2: '2' in column 1 .* legend="),
        ("000\n020\n009\n", "line 2: '2' in column 1 .* legend="),
        ("```\nS.G\n```\n", "line 1: remove the code fence"),
    ],
)
def test_a_slip_names_its_line(load, text, message):
    with pytest.raises(FormatError, match=message):
        load("a.txt", text)
