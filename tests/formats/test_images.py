"""Plain pictures, and ROS maps, which add a YAML file to one."""

import io
import math
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from leastway.errors import FormatError, InputError, LeastwayWarning, MissingFileError

pytestmark = pytest.mark.filterwarnings("error::leastway.errors.LeastwayWarning")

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


def png(depth, pixels, clear):
    """One row of greys or colours, one of which is transparent."""

    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBB3x", len(pixels), 1, depth, 2 * (np.ndim(pixels) - 1))
    parts = {
        b"IHDR": header,
        b"tRNS": np.array(clear, ">u2").tobytes(),
        b"IDAT": zlib.compress(b"\0" + packed_bits(pixels, depth)),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*part) for part in parts.items())


def packed_bits(values, depth):
    bits = "".join(f"{value:0{depth}b}" for value in np.ravel(values))
    return np.packbits(list(map(int, bits))).tobytes()


def tiff(values, depth, photometric=1, order="<", kind="u", packed=False):
    """One row of greys."""
    if depth % 8:
        data = packed_bits(values, depth)
    else:
        data = np.array(values, f"{order}{kind}{depth // 8}").tobytes()
    data = zlib.compress(data) if packed else data
    tags = {256: len(values), 257: 1, 258: depth, 259: 8 if packed else 1, 262: photometric}
    tags |= {273: 110, 279: len(data), 339: 1 + (kind == "i")}
    entries = b"".join(struct.pack(f"{order}HHIH2x", tag, 3, 1, n) for tag, n in tags.items())
    start = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HIH", 42, 8, len(tags))
    return start + entries + bytes(4) + data


# A dark pixel, a transparent one that is dark too, and a white one.
CLEAR_MIDDLES = {
    "grey 2": png(2, [0, 1, 3], 1),
    "grey 4": png(4, [1, 2, 15], 2),
    "grey 8": png(8, [1, 2, 255], 2),
    "grey 16": png(16, [1001, 1000, 65535], 1000),
    "colour 8": png(8, [(1, 2, 4), (1, 2, 3), (255,) * 3], (1, 2, 3)),
    "colour 16": png(16, [(300, 600, 901), (300, 600, 900), (65535,) * 3], (300, 600, 900)),
    "colour 16, low": png(16, [(257, 514, 771), (1, 2, 3), (65535,) * 3], (1, 2, 3)),
}


@pytest.mark.parametrize("content", CLEAR_MIDDLES.values(), ids=CLEAR_MIDDLES)
def test_a_transparent_value_is_paper_at_any_depth(load, drawn, content):
    assert drawn(load("a.png", content)) == "#.."


def test_black_may_be_the_transparent_value_of_one_bit(load, drawn):
    assert drawn(load("a.png", png(1, [0, 1], 0))) == ".."
    assert drawn(load("a.png", png(1, [0, 1], 1))) == "#."


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("white_is_zero", [False, True])
@pytest.mark.parametrize("depth", [1, 4, 8, 12, 16])
def test_a_tiff_reads_alike_at_any_depth(load, drawn, depth, white_is_zero, order, packed):
    white = 2**depth - 1
    values = [0, white // 2, white // 2 + 1, white]
    content = tiff(
        values[::-1] if white_is_zero else values, depth, 1 - white_is_zero, order, "u", packed
    )
    assert drawn(load("a.tif", content, format="image")) == "##.."


@pytest.mark.parametrize(
    ("kind", "depth", "values"),
    [
        ("u", 32, [0, 2**31 - 1, 2**31, 2**32 - 1]),
        ("i", 32, [-5, 2**30 - 1, 2**30, 2**31 - 1]),
        ("i", 32, [0, 32767, 32768, 65535]),
        ("i", 16, [-5, 16383, 16384, 32767]),
        ("i", 8, [-5, 63, 64, 127]),
    ],
)
def test_white_is_the_most_that_a_tiffs_integers_hold(load, drawn, kind, depth, values):
    assert drawn(load("a.tif", tiff(values, depth, kind=kind), format="image")) == "##.."


@pytest.mark.parametrize("maximum", [1, 3, 100, 254, 255, 256, 4095, 65535])
def test_a_pgm_may_have_any_maximum(load, drawn, maximum):
    values = [0, (maximum - 1) // 2, (maximum + 1) // 2, maximum]
    raster = np.array(values, ">u2" if maximum > 255 else "u1").tobytes()
    assert drawn(load("a.pgm", b"P5 4 1 %d\n" % maximum + raster + b"\n")) == "##.."
    assert drawn(load("a.pgm", f"P2 4 1 {maximum}\n{' '.join(map(str, values))} # 5")) == "##.."


def frames(format, **options):
    blank = Image.new("L", (3, 2), 255)
    return saved(SHADES, format, save_all=True, append_images=[blank], **options)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        *((frames(format), "first of 2 frames or pages") for format in ("GIF", "PNG", "TIFF")),
        (frames("WEBP", lossless=True), "first of 2 frames or pages"),
        (saved(SHADES, "PPM") * 2, "last 17 bytes are left out"),
        (b"P2 3 2 1\n0 0 1 1 1 0 1 1", "last 2 values are left out, beyond the 3 x 2"),
        (b"P1 3 2\n110 001 000", "last 3 values"),
        (b"P2 3 2 9\n0 0 9 200 9 0", r"above the header's maximum of 9 count as white \(1 in"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_pixels_that_are_not_read_as_written_are_warned_of(load, drawn, content, message):
    with pytest.warns(LeastwayWarning, match=message):
        assert drawn(load("a.png", content)) == "##./..#"


def test_a_tiffs_smaller_copies_are_not_pages(load, drawn):
    assert drawn(load("a.png", frames("TIFF", tiffinfo={254: 1}))) == "##./..#"


def test_a_picture_whose_every_shade_is_dark_is_warned_of(load, drawn):
    content = saved(np.array([[0, 255]], np.uint16))
    with pytest.warns(LeastwayWarning, match="brightest is 255 of 65535.* such as 0.00195"):
        assert drawn(load("a.png", content)) == "##"
    assert drawn(load("a.png", content, threshold=0.00195)) == "#."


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
    assert drawn(ros(FLOOR - (FLOOR == 205), free_thresh=0.25)) == ".../#.."
    assert drawn(ros(occupied_thresh=0.196, unknown="free")) == ".../##."


def test_colours_are_averaged_with_a_warning_where_their_luma_would_differ(ros, drawn):
    pink, green, red = (255, 150, 255), (0, 255, 0), (255, 0, 0)
    image = np.array([[pink, green, red, (254, 254, 254)]], np.uint8)
    with pytest.warns(LeastwayWarning, match=r"map\.png: .*luma and reads 1 of 4 cells"):
        assert drawn(ros(image)) == ".##."
    with pytest.warns(LeastwayWarning, match="1 of 4 cells"):
        assert drawn(ros(image, unknown="free")) == ".##."
    assert drawn(ros(image[:, 1:])) == "##."
    assert drawn(ros(np.array([[(*pink, 0)]], np.uint8))) == "#"


@pytest.mark.parametrize("image", [FLOOR, np.dstack([FLOOR] * 3), FLOOR * np.uint16(257)])
def test_unexplored_grey_that_reads_as_free_is_warned_of(ros, drawn, image):
    yaml = YAML.replace("0.196", "0.25")
    with pytest.warns(LeastwayWarning, match=r"unexplored .* 1 of 6 cells; give free_thresh=0.196"):
        assert drawn(ros(image, yaml)) == ".../#.."
    assert drawn(ros(image, yaml, free_thresh=0.196)) == ".../##."
    assert drawn(ros(image, yaml, unknown="free")) == ".../#.."
    assert drawn(ros(image[1:], yaml)) == "..."
    assert drawn(ros(image, mode="scale")) == ".../#.."  # where 205 is a shade like any other


def test_a_key_with_two_values_is_refused_unless_an_option_settles_it(ros, drawn):
    with pytest.raises(FormatError, match="line 7: negate already has another value, on line 4"):
        ros(yaml=YAML + "negate: 1")
    assert drawn(ros(yaml=YAML + "negate: 1", negate=False)) == ".../##."
    assert drawn(ros(yaml=YAML + "resolution: 0.50\norigin: [-1, 2, 0]")) == ".../##."


@pytest.mark.parametrize("line", ["mdoe: raw", "negated: 1", "yaw: 1.57", "<<: {mode: raw}"])
def test_a_key_that_only_looks_like_a_setting_is_warned_of(ros, line):
    with pytest.warns(LeastwayWarning, match=f"line 8: ROS has no key '{line.split(':')[0]}',"):
        ros(yaml=YAML + f"name: Lobby\n{line}")


def test_negate_does_nothing_in_the_raw_mode(ros, drawn):
    with pytest.warns(LeastwayWarning, match="negate is left out in the raw mode"):
        grid = ros(yaml=YAML.replace("negate: 0", "negate: 1"), mode="raw")
    assert drawn(grid) == "###/.##"


@pytest.mark.parametrize("content", CLEAR_MIDDLES.values(), ids=CLEAR_MIDDLES)
def test_a_transparent_value_is_unknown_at_any_depth(load, write, content):
    write("map.png", content)
    assert load("map.yaml", YAML, unknown=7)[0, :].tolist() == [math.inf, 7, 1]


@pytest.mark.parametrize("header", [b"P5 3 1 100\n\x4b\x4a\x23", b"P2 3 1 300\n225 224 105"])
def test_a_shade_on_a_threshold_is_exact_under_any_maximum(load, write, header):
    write("map.png", header)
    grid = load("map.yaml", YAML, free_thresh=0.25, unknown=7)
    assert grid[0, :].tolist() == [1, 7, math.inf]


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
