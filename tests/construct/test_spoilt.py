"""A blurred or compressed picture is read as a sharp one is, or is doubted."""

import io

import numpy as np
import pytest
from measuring import object_faults
from PIL import Image, ImageFilter
from worksheets import Style, circumcircle, median, photograph, worksheet

from construct_search import Point, Straight, read_picture
from construct_search.render import diagram
from construct_search.vision.reading import measure_picture
from puzzle_io.drawing import to_image
from puzzle_io.pictures import open_picture

SMALL = Style(320, 2, 4.5, True, "#5aa0ff", mark_colour="#999999", is_lettered=False)


def blurred(image, radius):
    return image.filter(ImageFilter.GaussianBlur(radius))


def compressed(image, quality):
    image.save(buffer := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(buffer)


def level(shared, name):
    return Image.fromarray(open_picture(shared / f"constructions/euclidea-game/{name}.png"))


@pytest.mark.parametrize("radius", [0.8, 1.1, 1.3])
@pytest.mark.parametrize("make_scene", [circumcircle, median])
def test_hollow_dots_that_blur_has_half_closed_are_found(make_scene, radius):
    image, scene, _ = worksheet(make_scene, SMALL, np.random.default_rng(0))
    figure = measure_picture(blurred(image, radius))
    assert (figure.doubt, object_faults(figure, scene.given, scene.goal)) == ("", [])


@pytest.mark.parametrize(
    ("name", "spoil", "amount"),
    [
        ("perp-bisector", blurred, 1.5),  # a right angle's square looks like a hollow dot
        ("lozenge", blurred, 1.5),  # a tick looks like a dot
        ("triangle-by-sides", blurred, 1.5),  # two ticks look like one
        ("square-about-circle", blurred, 1.5),  # the circle blackens the square's sides
        ("angle45", blurred, 1.0),  # 45 looks like 46
        ("double-angle", compressed, 20),  # the goal loses its colour
        ("parallelogram-by-s-p", compressed, 20),
    ],
)
def test_a_spoilt_picture_is_never_another_problem(shared, name, spoil, amount):
    sharp = read_picture(image := level(shared, name))
    spoilt = read_picture(spoil(image, amount))
    if not spoilt.doubt:
        assert len(spoilt.problem.given) == len(sharp.problem.given)
        ours, theirs = (np.sort(np.abs(anchors_of(r))) for r in (spoilt, sharp))
        assert ours == pytest.approx(theirs, abs=2)
        assert "46°" not in " ".join(spoilt.relations)


@pytest.mark.parametrize("seed", range(4))
def test_a_photographs_slight_distortion_hides_no_relation(seed):
    items = [diagram.Item(Straight("line", 200 + 60j, 440 + 420j), diagram.GOAL, 2)]
    ends = 140 + 360j, 500 + 120j
    given = Straight("segment", *ends), *map(Point, ends)
    image = to_image(diagram.draw_items(items + [diagram.Item(s, "#000000", 2) for s in given]))
    reading = read_picture(photograph(image, np.random.default_rng(seed)))
    assert not reading.doubt and "perpendicular" in " ".join(reading.relations)


def anchors_of(reading):
    return [shape.at for shape in reading.problem.goals[0] if hasattr(shape, "at")]
