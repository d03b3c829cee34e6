"""From pixels to a measured figure: objects, marks and letters, before any relation is inferred."""

import io
import itertools
import json
from dataclasses import replace

import numpy as np
import pytest
from measuring import level_faults, mark_faults, object_faults, shapes_in
from PIL import Image, ImageDraw
from worksheets import (
    SCENES,
    Scene,
    Style,
    altitude,
    circumcircle,
    median,
    parallel,
    photograph,
    random_worksheet,
    segment,
    tangent,
    worksheet,
)

from construct_search import Circle, InputError, Point
from construct_search.formats.problems import problem_from_json
from construct_search.vision.fit.proposals import Proposals, propose
from construct_search.vision.reading import figures_in, measure_picture

GAME = Style(320, 2, 4.5, True, "#5aa0ff", mark_colour="#999999", font_size=17, is_lettered=False)


def drawn(make_scene, style=GAME, seed=0):
    return worksheet(make_scene, style, np.random.default_rng(seed))


def assert_measured(image, scene, letters):
    figure = measure_picture(image)
    assert (figure.doubt, object_faults(figure, scene.given, scene.goal)) == ("", [])
    assert mark_faults(figure, scene, letters) == []
    return figure


@pytest.mark.parametrize("make_scene", SCENES)
@pytest.mark.parametrize(
    "style",
    [GAME, Style(), Style(has_arrows=True, is_dashed=True, caption="Fig. 2: copy it, as in I.10")],
    ids=["game", "plain", "dashed"],
)
def test_objects_marks_and_letters_are_measured(make_scene, style):
    assert_measured(*drawn(make_scene, style))


def test_worksheets_in_random_styles_have_their_objects_measured():
    for seed in range(24):
        image, scene, _ = random_worksheet(seed)
        figures = [figure for figure in figures_in(image) if not figure.doubt]
        assert any(not object_faults(f, scene.given, scene.goal) for f in figures), seed


def test_in_one_colour_a_dot_at_the_foot_of_the_dashed_goal_is_not_given():
    image, scene, _ = drawn(altitude, Style(colour="black", is_dashed=True))
    foot = scene.goal[0].b
    ImageDraw.Draw(image).circle((foot.real - 0.5, foot.imag - 0.5), 4, "black")
    assert object_faults(measure_picture(image), scene.given, scene.goal) == []
    assert all(len(shapes_in(figure)[0]) == len(scene.given) for figure in figures_in(image))


@pytest.mark.parametrize(("colour", "width"), [("#d9d9d9", 2), ("black", 1)])
def test_hatching_is_no_part_of_the_figure(colour, width):
    image, scene, letters = drawn(parallel, replace(GAME, size=640))
    for x in range(20, 110, 8):
        ImageDraw.Draw(image).line([(x, 20), (x + 30, 80)], colour, width)
    assert_measured(image, scene, letters)


def test_shading_and_squared_paper_are_no_part_of_the_figure():
    image, scene, letters = drawn(median, Style())
    paper = Image.new("RGB", image.size, "white")
    ImageDraw.Draw(paper).polygon([(p.at.real, p.at.imag) for p in scene.given[:3]], "#e4ecff")
    assert_measured(np.minimum(image, paper), scene, letters)
    paper = Image.new("RGB", image.size, "white")
    for k in range(10, 640, 45):
        ImageDraw.Draw(paper).line([(k, 0), (k, 640)], "#dddddd")
        ImageDraw.Draw(paper).line([(0, k), (640, k)], "#dddddd")
    figure = measure_picture(np.minimum(image, paper))
    assert (figure.doubt, object_faults(figure, scene.given, scene.goal)) == ("", [])


def test_a_badge_in_a_corner_is_no_part_of_the_goal():
    image, scene, letters = drawn(circumcircle)
    ImageDraw.Draw(image).rounded_rectangle([272, 208, 312, 248], 8, outline="#d9d9d9", width=2)
    ImageDraw.Draw(image).circle((292, 228), 12, outline=GAME.colour)
    assert_measured(image, scene, letters)


def test_a_given_goes_on_beneath_the_goal_to_its_dot():
    def covered(_):
        given = [Point(-0.9), Point(0.9), segment(-0.9, 0.9)]
        return Scene(given, [Point(0.1), segment(0.1, 0.9)])

    image, scene, _ = drawn(covered)
    goal = scene.goal[1]
    ends = [
        (p.real - 0.5, p.imag - 0.5)
        for p in (goal.a + 5 * goal.direction, goal.b - 5 * goal.direction)
    ]
    ImageDraw.Draw(image).line(ends, GAME.colour, 3)
    assert object_faults(measure_picture(image), scene.given, scene.goal) == []


def test_printed_lengths_ratios_and_equations_are_handed_on():
    a, b = 100 + 200j, 500 + 200j
    image = Image.new("RGB", (640, 480), "white")
    draw = ImageDraw.Draw(image)
    draw.line([(a.real, a.imag), (b.real, b.imag)], "black", 2)
    for x, colour in ((100, "black"), (340, "blue"), (500, "black")):
        draw.circle((x, 200), 4, colour)
    for at, text in (
        ((220, 184), "3"),
        ((420, 184), "2"),
        ((300, 330), "3 : 2"),
        ((300, 400), "AB = CD"),
    ):
        draw.text(at, text, "black", font_size=20, anchor="mm")
    figure = measure_picture(image)
    spans = {
        m.value: abs(figure.spots[m.ends[0]].at - figure.spots[m.ends[1]].at)
        for m in figure.lengths
    }
    assert spans == pytest.approx({3: 240, 2: 160}, abs=1)
    assert figure.captions == ("3:2", "AB=CD")


def test_the_letter_o_names_a_centre_and_is_no_point():
    image, scene, _ = drawn(tangent, Style(is_lettered=False))
    centre = scene.given[0].at
    at = centre - 16 * scene.helpers[0].direction
    ImageDraw.Draw(image).text((at.real, at.imag), "O", "black", font_size=18, anchor="mm")
    assert_measured(image, scene, {centre: "O"})


@pytest.mark.parametrize("seed", range(2))
def test_a_photographed_page_is_measured_in_its_true_shape(seed):
    image, _, letters = drawn(median, Style(width=2.5, dot=5), seed)
    figure = measure_picture(photograph(image, np.random.default_rng(seed)))
    read = {spot.label: spot.at for spot in figure.spots if spot.is_given}
    (a, b, c), (p, q, r) = letters, (read[letter] for letter in letters.values())
    assert abs((r - p) / (q - p) - (c - a) / (b - a)) < 0.005
    assert (figure.doubt, len(figure.lengths)) == ("", 2)


def test_a_compressed_small_picture_keeps_its_marks():
    image, scene, letters = drawn(median)
    image.save(buffer := io.BytesIO(), "JPEG", quality=80)
    assert_measured(Image.open(buffer), scene, letters)


def test_a_dot_that_a_reader_misses_is_not_passed_over():
    image = drawn(parallel, Style(dot=3, is_lettered=False))[0]
    assert (
        "was not read"
        in measure_picture(image, reader=lambda ink: Proposals(propose(ink).carriers, [])).doubt
    )


def test_a_tangle_of_lines_is_refused():
    image = drawn(parallel, Style())[0]
    for line in np.random.default_rng(0).uniform(0, 640, (70, 4)):
        ImageDraw.Draw(image).line(line.tolist(), "black", 2)
    with pytest.raises(InputError, match="more than"):
        measure_picture(image)


def test_the_real_pictures_have_their_givens_and_goals_measured(shared):
    faults = {}
    for file in (shared / "constructions").glob("*/*.png"):
        truth = problem_from_json(json.loads(file.with_suffix(".json").read_text()))
        if found := level_faults(measure_picture(file), truth):
            faults[file.stem] = found
    assert faults == {}


def test_sides_that_hug_their_circle_are_not_passed_over():
    def dodecagon(_):
        corners = 0.85 * 1j ** (np.arange(13) / 3)
        sides = [segment(a, b) for a, b in itertools.pairwise(corners)]
        return Scene([Point(0j), Circle(0j, 0.85)], [*sides, *map(Point, corners[1:])])

    image, scene, _ = drawn(dodecagon)
    figure = measure_picture(image)
    assert figure.doubt or object_faults(figure, scene.given, scene.goal) == []
