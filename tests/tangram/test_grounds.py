"""What is figure and what is ground."""

import numpy as np
import pytest
import shapely
from figures import faults_on, picture, placed
from PIL import Image, ImageDraw, ImageOps

from tangram_jax import generate, solve

FIGURES = generate(4, seed=3)
RINGS, SIZE = placed(FIGURES[0], 50, 10)
both_ways = pytest.mark.parametrize(
    "tones", [lambda image: image, ImageOps.invert], ids=["dark", "light"]
)


def drawn(region, size, ink="black", paper="white"):
    image = Image.new("RGB", size, paper)
    for part in shapely.get_parts(region):
        for k, ring in enumerate(shapely.get_rings(part)):
            ImageDraw.Draw(image).polygon(ring.coords[:], paper if k else ink)
    return image


def solved_figures(source):
    solution = solve(source)
    return [figure for figure in solution.figures or [solution] if figure.status == "solved"]


@both_ways
@pytest.mark.parametrize(
    "outer",
    [
        shapely.Point(200, 200).buffer(185),
        shapely.box(30, 30, 370, 370),
        shapely.box(2, 2, 397, 397),
        shapely.Polygon([(60, 20), (390, 70), (340, 380), (10, 330)]),
    ],
    ids=["disc", "square", "filling the frame", "slanted"],
)
def test_a_square_hole_is_never_the_figure(tones, outer):
    assert not solved_figures(tones(drawn(outer - shapely.box(130, 130, 270, 270), (400, 400))))


@both_ways
def test_a_hole_in_the_shape_of_a_tangram_is_never_the_figure(tones):
    hole = shapely.union_all([shapely.Polygon(r + 100).buffer(0.1) for r in RINGS])
    size = [extent + 200 for extent in SIZE]
    assert not solved_figures(
        tones(drawn(shapely.box(50, 50, *np.subtract(size, 50)) - hole, size))
    )


@both_ways
@pytest.mark.parametrize("notch", [(250, -1, 401, 150), (125, -1, 275, 150)], ids=["L", "U"])
def test_the_notch_of_a_tight_crop_is_never_the_figure(tones, notch):
    image = tones(drawn(shapely.box(-1, -1, 401, 401) - shapely.box(*notch), (400, 400)))
    is_dark_on_an_edge = notch[0] == 125 and image.getpixel((200, 50)) == (0, 0, 0)
    notches = [f for f in solved_figures(image) if f.silhouette.area < 30_000]
    assert bool(notches) == is_dark_on_an_edge


@both_ways
@pytest.mark.parametrize(
    ("corners", "size"),
    [
        ([(0, 0), (200, 0), (300, 100), (300, 300), (100, 300), (0, 200)], (300, 300)),
        ([(0, 0), (300, 0), (500, 200), (0, 200)], (500, 200)),
        ([(2, 2), (297, 2), (297, 297), (2, 297)], (300, 300)),
    ],
    ids=["hexagon", "trapezium", "square"],
)
def test_a_figure_that_fills_the_frame(tones, corners, size):
    figure = shapely.Polygon(corners)
    (found,) = solved_figures(tones(drawn(figure, size)))
    assert found.silhouette.area == pytest.approx(figure.area, rel=0.03)


@pytest.mark.parametrize("shape", ["rectangle", "ellipse", "rounded_rectangle"])
@pytest.mark.parametrize(("page", "card"), [("#eeeeee", "white"), ("white", "#ffd166")])
def test_a_card_is_ground(shape, page, card):
    side = int(1.45 * max(SIZE))
    image = Image.new("RGB", (side + 60, side + 90), page)
    getattr(ImageDraw.Draw(image), shape)([30, 30, side + 30, side + 30], fill=card)
    corner = (30 + (side - np.array(SIZE)) // 2).tolist()
    image.paste("black", tuple(corner), ImageOps.invert(picture(RINGS, SIZE).convert("L")))
    assert not faults_on([ring + corner for ring in RINGS], solve(image).pieces)


def test_a_square_card_with_no_tangram_on_it_is_not_solved():
    image = Image.new("RGB", (400, 400), "white")
    ImageDraw.Draw(image).rectangle([50, 50, 349, 349], "#ffd166")
    ImageDraw.Draw(image).circle((200, 200), 80, "black")
    assert not solved_figures(image)


@pytest.mark.parametrize("width", [2, 12])
def test_a_line_around_the_whole_picture(width):
    image = ImageOps.expand(picture(RINGS, SIZE), width, "black")
    assert not faults_on([ring + width for ring in RINGS], solve(image).pieces)


def test_a_loose_head_is_not_a_figure_of_its_own():
    body, head = shapely.Point(200, 260).buffer(120), shapely.box(160, 20, 240, 100)
    assert not solved_figures(drawn(body | head, (400, 400)))


@pytest.mark.parametrize("cell", [40, 134])
def test_a_chequerboard_and_a_grid_are_no_squares(cell):
    rows, columns = np.indices((400, 400))
    assert not solved_figures((rows // cell + columns // cell) % 2 == 0)
    side = 399 // cell * cell + 2
    is_blank = ((rows % cell > 1) & (columns % cell > 1))[:side, :side]
    assert not solved_figures(np.pad(is_blank, 20, constant_values=True))
