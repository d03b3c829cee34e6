import json

import numpy as np
import pytest
import shapely
from figures import faults_on, picture, placed
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from tangram_jax import InputError, draw, generate, solve

FIGURES = generate(6, seed=11)
RINGS, SIZE = placed(FIGURES[0], 60, 17)
COLOURS = ("#111111", "#f5e642", "#d62828", "#2a9d8f", "#bde0fe", "#ff9f1c", "#5a189a")


def assert_solved(source, rings=RINGS):
    solution = solve(source)
    assert solution.status == "solved", solution.message
    assert not faults_on(rings, solution.pieces)


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("a.png", "1"),
        ("a.png", "P"),
        ("a.png", "LA"),
        ("a.JPG", "RGB"),
        ("a.jpg", "CMYK"),
        ("a.webp", "RGB"),
        ("a.gif", "P"),
        ("a.bmp", "RGB"),
        ("a.tif", "L"),
        ("a.tif", "F"),
        ("a.tif", "I"),
    ],
)
def test_formats_and_modes(tmp_path, name, mode):
    picture(RINGS, SIZE).convert(mode, dither=Image.Dither.NONE).save(tmp_path / name)
    assert_solved(tmp_path / name)


def test_sixteen_bit_grey_is_scaled_not_clipped(tmp_path):
    grey = np.asarray(picture(RINGS, SIZE).convert("L")).astype(np.uint16) * 200 + 3000
    Image.fromarray(grey).save(tmp_path / "a.png")
    assert_solved(tmp_path / "a.png")


@pytest.mark.parametrize(
    "convert",
    [np.asarray, lambda i: np.asarray(i.convert("L")) < 128, lambda i: np.asarray(i) / 255],
)
def test_arrays(convert):
    assert_solved(convert(picture(RINGS, SIZE)))


@pytest.mark.parametrize("figure", FIGURES)
@pytest.mark.parametrize(("paper", "seam"), [("white", 0), ("white", 2.5), ("#707070", 1.5)])
def test_pieces_in_several_colours(figure, paper, seam):
    rings, size = placed(figure, 70, 30)
    assert_solved(picture(rings, size, COLOURS, paper, seam), rings)


@pytest.mark.parametrize("ink", ["black", "white", "#e0e0e0", "red"])
def test_transparency(ink):
    image = Image.new("RGBA", SIZE, ink)
    image.putalpha(ImageOps.invert(picture(RINGS, SIZE).convert("L")))
    assert_solved(image)


def test_exif_rotation_is_applied(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    picture(RINGS, SIZE).rotate(90, expand=True).save(tmp_path / "a.jpg", exif=exif)
    assert_solved(tmp_path / "a.jpg")


def test_specks_a_caption_and_a_frame_are_ignored():
    image = picture(RINGS, SIZE)
    pen = ImageDraw.Draw(image)
    pen.rectangle([4, 4, SIZE[0] - 5, SIZE[1] - 5], outline="black", width=2)
    pen.text((12, 9), "Puzzle 12: the cat", "black", font_size=14)
    for x, y in np.random.default_rng(0).uniform(0, SIZE, (60, 2)):
        pen.circle((x, y), 1, "white" if image.getpixel((x, y)) == (0, 0, 0) else "black")
    assert_solved(image)


@pytest.mark.parametrize("figure", FIGURES)
@pytest.mark.parametrize("on_a_table", [False, True])
def test_a_photographed_page(tmp_path, figure, on_a_table):
    rings, _ = placed(figure, 110, 8)
    rings = [ring + 160 for ring in rings]
    page = picture(rings, (1300, 1150), ("#30343a",) * 7, "#f4efe2")
    if on_a_table:
        ImageDraw.Draw(page).rectangle([0, 0, 1299, 1149], outline="#5b4029", width=90)
    y, x = np.mgrid[:1:1150j, :1:1300j]
    light = (1 - 0.4 * x - 0.5 * (y - 0.4) ** 2)[..., None]
    photo = np.asarray(page.filter(ImageFilter.GaussianBlur(1.5))) * light
    photo += np.random.default_rng(0).normal(0, 5, photo.shape)
    Image.fromarray(photo.clip(0, 255).astype(np.uint8)).save(tmp_path / "a.jpg", quality=70)
    assert_solved(tmp_path / "a.jpg", rings)


def test_a_small_figure_on_a_large_page_keeps_its_detail():
    page = Image.new("L", (4000, 3000), "white")
    rings, size = placed(FIGURES[1], 26)
    page.paste(picture(rings, size), (3000, 700))
    assert_solved(page, [ring + np.array([3000, 700]) for ring in rings])


@pytest.mark.parametrize("figure", FIGURES)
def test_a_frame_that_crops_the_tips(figure):
    rings, (width, height) = placed(figure, 60, 45 / 2)
    assert_solved(
        picture(rings, (width, height)).crop((41, 41, width - 41, height - 41)),
        [r - 41 for r in rings],
    )


def test_polygons_as_json_with_a_hole(tmp_path):
    rings, _ = placed(
        next(f for f in generate(20, habit="hollow") if region_of(placed(f)[0]).interiors)
    )
    region = region_of(rings)
    document = {
        "polygons": [region.exterior.coords[:]],
        "holes": [r.coords[:] for r in region.interiors],
    }
    (tmp_path / "a.json").write_text(json.dumps(document), "utf-8-sig")
    assert_solved(tmp_path / "a.json", rings)


def region_of(rings):
    return shapely.get_parts(
        shapely.union_all([shapely.Polygon(r).buffer(0.01, join_style="mitre") for r in rings])
    )[0]


def test_svg_with_a_background_a_transform_and_rounded_numbers(tmp_path):
    shapes = "".join(
        f'<polygon points="{" ".join(f"{x / 2:.1f},{y / 2:.1f}" for x, y in ring)}"/>'
        for ring in RINGS
    )
    (tmp_path / "a.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg"><rect width="900" height="900" fill="#eee"/>'
        f'<g transform="scale(2)">{shapes}</g></svg>'
    )
    assert_solved(tmp_path / "a.svg")


@pytest.mark.parametrize("name", ["a.svg", "a.png"])
@pytest.mark.parametrize("style", ["color", "paper"])
def test_our_own_drawings_can_be_solved(tmp_path, name, style):
    draw(solve(picture(RINGS, SIZE)), tmp_path / name, style)
    assert solve(tmp_path / name).status == "solved"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.png", b"", "empty"),
        ("a.png", b"hello", "not a picture"),
        ("a.json", b"{", "malformed JSON"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.json", b" " * (2 << 20), "past the limit"),
        ("a.json", b'{"polygons": [[[0, 0], [1, NaN], [1, 1]]]}', r"polygons\[0\]\[1\]"),
        ("a.json", b'{"polygons": [[[0, 0], [1, 1], [2, 2]]]}', "no filled polygon"),
        ("a.json", b'{"version": 2, "polygons": []}', "version 2"),
        ("a.svg", b"<svg", "malformed SVG"),
        ("a.svg", b"<svg/>", "no filled polygon"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_files_name_their_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        solve(tmp_path / name)
