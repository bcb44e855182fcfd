"""Plain pictures, and ROS maps, which add a YAML file to one."""

import io
import math

import numpy as np
import pytest
from PIL import Image

from leastway.errors import FormatError, InputError, MissingFileError

SHADES = np.array([[0, 127, 128], [255, 255, 20]], np.uint8)


def saved(image, format="PNG", **options):
    image = image if isinstance(image, Image.Image) else Image.fromarray(image)
    image.save(buffer := io.BytesIO(), format, **options)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.png", saved(SHADES)),
        ("a.png", saved(SHADES > 127)),
        ("a.png", saved(SHADES.astype(np.uint16) * 257)),
        ("a.png", saved(Image.fromarray(SHADES).convert("RGBA"))),
        ("a.gif", saved(SHADES, "GIF")),
        ("a.BMP", saved(np.dstack([SHADES] * 3), "BMP")),
        ("a.webp", saved(SHADES, "WEBP", lossless=True)),
        ("a.jpg", saved(SHADES, "TIFF")),
        ("a.pgm", b"P2 3 2 15\n# a comment\n0 7 8\n15 15 1\n"),
        ("a.pgm", b"P2 3 2 1000\n0 490 510\n1000 1000 1\n"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_dark_is_a_wall(load, drawn, name, content):
    assert drawn(load(name, content)) == "##./..#"


def test_threshold_and_negate_move_the_line(load, drawn):
    assert drawn(load("a.png", saved(SHADES), threshold=0.05)) == "#../..."
    assert drawn(load("a.png", saved(SHADES), negate=True)) == "..#/##."
    with pytest.raises(InputError, match="threshold must be from 0 to 1, not 128"):
        load("a.png", saved(SHADES), threshold=128)


def test_transparent_pixels_are_paper(load, drawn):
    assert drawn(load("a.png", saved(np.array([[[0, 0], [0, 255]]], np.uint8)))) == ".#"


def test_a_photo_is_turned_as_a_viewer_shows_it(load, drawn):
    exif = Image.Exif()
    exif[0x0112] = 3  # upside down
    assert drawn(load("a.png", saved(SHADES, exif=exif))) == "#../.##"


def test_pillows_own_limit_neither_applies_nor_changes(load, monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1)
    assert load("a.png", saved(SHADES)).shape == (2, 3)
    assert Image.MAX_IMAGE_PIXELS == 1


def test_an_image_cut_short_is_named(load):
    with pytest.raises(FormatError, match=r"a\.pgm: the image cannot be read"):
        load("a.pgm", b"P5 9 9 255\nabc")


YAML = """image: map.png
resolution: 0.5
origin: [-1.0, 2.0, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
"""
# Occupied, unknown and free as the map saver writes them, above a free row.
FLOOR = np.array([[0, 205, 254], [254, 254, 254]], np.uint8)


@pytest.fixture
def ros(load, write):
    def ros(image=FLOOR, yaml=YAML, **options):
        write("map.png", saved(image))
        return load("map.yaml", yaml, **options)

    return ros


def test_rows_count_from_the_bottom_and_unknown_cells_are_walls(ros, drawn):
    assert drawn(ros()) == ".../##."
    assert drawn(ros(unknown="free")) == ".../#.."
    assert ros(unknown=5)[1, :].tolist() == [math.inf, 5, 1]


def test_costs_are_in_metres_with_eight_neighbours(ros):
    assert ros().path((0, 0), (0, 2)).cost == 1
    assert ros(unknown="free").path((0, 1), (1, 2)).cost == pytest.approx(math.sqrt(0.5))


def test_the_origin_is_the_lower_left_corner_and_yaw_turns_about_it(ros):
    assert np.allclose(ros().to_world([(0, 0), (1, 2)]), [(-0.75, 2.25), (0.25, 2.75)])
    turned = ros(yaml=YAML.replace("0.0]", f"{math.pi / 2}]"))
    assert np.allclose(turned.to_world([(0, 0), (1, 2)]), [(-1.25, 2.25), (-1.75, 3.25)])
    assert turned.cell_at(-1.75, 3.25) == (1, 2)


def test_negate_and_thresholds_come_from_the_file_or_from_options(ros, drawn):
    assert drawn(ros(yaml=YAML.replace("negate: 0", "negate: true"))) == "###/.##"
    assert drawn(ros(negate=True)) == "###/.##"
    assert drawn(ros(free_thresh=0.25)) == ".../#.."
    assert drawn(ros(occupied_thresh=0.196, unknown="free")) == ".../##."


def test_colours_are_averaged(ros, drawn):
    green = np.array([[[0, 255, 0]]], np.uint8)  # bright to the eye, but two thirds dark
    assert drawn(ros(green, unknown="free")) == "#"


def test_the_scale_mode_grades_shades_and_leaves_transparent_cells_unknown(ros):
    image = np.array([[[255, 255], [153, 255], [0, 255], [255, 100]]], np.uint8)
    yaml = YAML.replace("0.65", "0.6").replace("0.196", "0.2") + "mode: Scale"
    assert ros(image, yaml)[0, :].tolist() == [1, 1, math.inf, math.inf]
    assert ros(image, yaml, occupancy_cost=4, unknown=9)[0, :].tolist() == [1, 3, math.inf, 9]
    with pytest.raises(InputError, match="mode='scale'"):
        ros(occupancy_cost=4)


def test_the_raw_mode_takes_pixels_as_percentages(ros):
    image = np.array([[0, 50, 100, 101, 255]], np.uint8)
    grid = ros(image, mode="raw", occupancy_cost=2, unknown=9)
    assert grid[0, :].tolist() == [1, 2, math.inf, 9, 9]


def test_yaml_as_people_type_it(ros):
    yaml = "\ufeff---\r\n" + YAML.replace("0.5", "5e-1  # m").replace("0.65", '"0.65"')
    assert ros(yaml=yaml).path((0, 0), (0, 2)).cost == 1


def test_aliases_are_never_expanded(ros):
    laughs = "a0: &a0 [x, x]\n" + "".join(
        f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60)
    )
    assert ros(yaml=laughs + YAML).shape == (2, 3)
    with pytest.raises(FormatError, match="origin must be three numbers"):
        ros(yaml=laughs + YAML.replace("[-1.0, 2.0, 0.0]", "*a59"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.5", "0,5", "line 2: resolution must be a number of metres above 0, not '0,5'"),
        ("0.5", "0", "line 2: resolution"),
        (", 0.0]", "]", "line 3: origin must be three numbers"),
        ("negate: 0", "mode: binary", "line 4: mode must be trinary, scale or raw"),
        ("0.65", "65", "line 5: occupied_thresh must be a number from 0 to 1"),
        ("0.196", "0.9", "free_thresh, 0.9, is above occupied_thresh"),
        ("resolution: 0.5\n", "", "needs the key 'resolution'"),
        ("negate: 0", "\tnegate: 0", "line 4: this is not YAML"),
        ("map.png", "//localhost/share/map.png", "line 1: image must be the path of a local file"),
    ],
)
def test_a_bad_setting_names_its_line(ros, old, new, message):
    with pytest.raises(FormatError, match=message):
        ros(yaml=YAML.replace(old, new))


def test_a_missing_image_is_named(ros):
    with pytest.raises(MissingFileError, match=r"map\.yaml, line 1: the image .*gone\.pgm"):
        ros(yaml=YAML.replace("map.png", "gone.pgm"))
