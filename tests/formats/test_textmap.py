import math

import pytest

import leastway as lw
from leastway.errors import FormatError
from leastway.formats import read_marks

pytestmark = pytest.mark.filterwarnings("error::leastway.LeastwayWarning")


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


@pytest.mark.parametrize("text", ["A.#\n#.B\n", "A #\n# B\n", "A01\n10B\n", "S.#\n#.E\n"])
def test_a_lone_pair_of_other_letters_marks_the_ends(write, drawn, text):
    path = write("a.txt", text)
    assert drawn(lw.load(path)) == "..#/#.."
    assert read_marks(path) == ([(0, 0)], [(1, 2)])


@pytest.mark.parametrize("text", ["A..B\n..B.\n", "A..B\nS..G\n"])
def test_letters_that_could_be_terrain_need_a_legend(write, text):
    path = write("a.txt", text)
    with pytest.raises(FormatError, match="'A' in column 0"):
        lw.load(path)
    assert (0, 0) not in read_marks(path, legend={"A": 2, "B": 3}).starts


def test_values_gives_rows_of_digits_their_meaning(write, drawn):
    path = write("a.txt", "1637\n1283\n7415\n")
    assert lw.load(path, values="costs").path((0, 0), (2, 3)).cost == 13
    with pytest.raises(FormatError, match="values='costs' for rows of digits"):
        lw.load(path)
    path = write("b.txt", "019\n20#\n")
    assert drawn(lw.load(path, values="walls")) == ".##/#.#"
    assert drawn(lw.load(path, values="walkable")) == "#../.##"
    assert read_marks(path, values="costs") == ([], [])


@pytest.mark.parametrize("delimiter", ",;\t")
def test_empty_cells_keep_their_places(load, drawn, delimiter):
    text = "S,,#\n,,\n#,.,G\n".replace(",", delimiter)
    with pytest.raises(FormatError, match="line 2: the row is empty; give empty="):
        load("a.csv", text)
    with pytest.raises(FormatError, match="line 1: the cell in column 1 is empty"):
        load("a.csv", text, empty="skip")
    assert drawn(load("a.csv", text, empty="wall")) == ".##/###/#.."
    assert drawn(load("a.csv", text, legend={" ": 1})) == "..#/.../#.."


def test_a_symbol_in_the_legend_separates_nothing(load):
    assert load("a.txt", ".,.\n,.,\n", legend={",": 2})[0, :].tolist() == [1, 2, 1]


def test_rows_that_are_all_floor_are_kept_or_warned_of(load, drawn):
    assert drawn(load("a.txt", "   \n #S\n #G\n   \n")) == ".../.#./.#./..."
    with pytest.warns(lw.LeastwayWarning, match="line 2: left out: 1 blank line"):
        load("a.txt", " #S\n\n #G\n ##\n")


def test_one_long_row_does_not_fill_out_many_short_ones(load):
    with pytest.raises(FormatError, match="line 1: the row is far longer than the rest"):
        load("a.txt", "#" * 60_000 + "\n# #" * 60_000)


def test_a_maze_of_solid_blocks_asks_for_a_legend(load):
    with pytest.raises(FormatError, match=r"line 1: '\u2588' .*legend="):
        load("a.txt", "\u2588" * 5 + "\n\u2588A B\u2588\n" + "\u2588" * 5)


def test_a_nul_among_delimited_cells_is_refused(load):
    with pytest.raises(FormatError, match=r"line 2: .* in column 0 is not one of"):
        load("a.txt", "S,.,#\n\0,.,G\n")
