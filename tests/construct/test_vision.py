import cmath
import importlib.util
import io
import json
import math

import numpy as np
import pytest
from measuring import differences
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from construct_search import Circle, InputError, Point, Straight, load, read_picture, solve
from construct_search.geometry.crossings import distance_to_cover
from construct_search.geometry.shapes import moved
from construct_search.render import diagram
from construct_search.vision.preprocess.ink import ink_of
from construct_search.vision.preprocess.rings import Dot, filled
from construct_search.vision.rcnn import coco
from puzzle_io.clock import Deadline
from puzzle_io.drawing import to_image


def picture_of(given, goal, width=2.0, colour=diagram.GOAL, names=False):
    items = [diagram.Item(shape, colour, width) for shape in goal]
    items += [
        diagram.Item(s, "#000000", width, n if names and isinstance(s, Point) else "")
        for n, s in given.items()
    ]
    return to_image(diagram.draw_items(items))


def example(name, **style):
    problem = load(name).problem
    goal = [
        s
        for s in problem.goals[0]
        if all(distance_to_cover(g, s, 100) > 1 for g in problem.given.values())
    ]
    return problem.given, goal, picture_of(problem.given, goal, **style)


def assert_read(image, given, goal, zoom=1, **options):
    reading = read_picture(image, **options)
    assert not reading.doubt
    read_given, read_goal = (
        [moved(shape, lambda p: p / zoom, 1 / zoom) for shape in part]
        for part in (reading.problem.given.values(), reading.problem.goals[0])
    )
    assert differences(list(given.values()), read_given, 0.8) == []
    assert differences(list(goal), read_goal, 0.8, with_ends=False) == []
    return reading


def test_a_line_in_the_wrong_place_does_not_pass_for_read():
    given, goal, image = example("angle-bisector")
    with pytest.raises(AssertionError):
        assert_read(image, given, [moved(shape, lambda p: p + 2 + 2j) for shape in goal])


@pytest.mark.parametrize(
    "name",
    [
        "midpoint",
        "angle-bisector",
        "inscribed-square",
        "circle-in-square",
        "circumcircle",
        "root-two",
    ],
)
@pytest.mark.parametrize("width", [1.4, 3.2])
def test_a_picture_becomes_an_exact_problem(name, width):
    given, goal, image = example(name, width=width, names=True)
    points = {name for name, shape in given.items() if isinstance(shape, Point)}
    assert points <= assert_read(image, given, goal).problem.given.keys()


def as_jpeg(image):
    image.save(buffer := io.BytesIO(), "JPEG", quality=60)
    return Image.open(buffer)


def photographed(image):
    light = np.linspace(0.6, 0.95, image.width)[:, None] * [1, 0.97, 0.9]
    noise = np.random.default_rng(0).normal(0, 3, (image.height, image.width, 3))
    return (
        (np.asarray(image.filter(ImageFilter.GaussianBlur(0.7))) * light + noise)
        .clip(0, 255)
        .astype(np.uint8)
    )


def transparent(image):
    alpha = 255 - np.asarray(image).min(2)
    return np.dstack([np.asarray(image) - (255 - alpha)[..., None], alpha])


@pytest.mark.parametrize("spoil", [as_jpeg, photographed, transparent])
def test_spoilt_pictures_read_the_same(spoil):
    given, goal, image = example("circle-in-square")
    assert_read(spoil(image), given, goal)


def test_a_large_picture_is_read_in_its_own_pixels():
    given, goal, image = example("inscribed-square")
    assert_read(image.resize((3200, 2400), Image.Resampling.BICUBIC), given, goal, zoom=5)


def test_hollow_and_missing_dots():
    given, goal, image = example("circumcircle")
    for name in "AB":
        ImageDraw.Draw(image).circle(
            (given[name].at.real, given[name].at.imag), 5, "white", "black", 2
        )
    assert_read(image, given, goal)
    assert_read(
        picture_of({n: s for n, s in given.items() if not isinstance(s, Point)}, goal), given, goal
    )


@pytest.mark.parametrize("at", [636 + 240j, 4 + 240j, 320 + 476j, 320 + 4j])
def test_a_hollow_dot_at_the_edge_is_filled_only_where_it_shows(at):
    image = example("circumcircle")[2]
    ImageDraw.Draw(image).circle((at.real, at.imag), 8, "white", "black", 2)
    solid = filled(ink := ink_of(np.asarray(image)), [Dot(at, 8, False, 0.1)])
    rows, columns = np.nonzero(solid.level != ink.level)
    assert len(rows) > 50 and (abs(columns + 1j * rows - at) < 9).all()


def test_an_arc_stands_for_its_circle():
    circle = Circle(320 + 240j, 150)
    image = picture_of({"c": circle}, [Point(circle.center)])
    ImageDraw.Draw(image).rectangle([0, 280, 640, 480], "white")
    assert_read(image, {"c": circle}, [Point(circle.center)])


def test_a_goal_drawn_over_a_given():
    given = {
        "A": Point(200 + 200j),
        "B": Point(400 + 250j),
        "m": Straight("line", 200 + 200j, 400 + 250j),
    }
    goal = Straight("segment", 200 + 200j, 400 + 250j)
    items = [diagram.Item(s, "#000000", 2) for s in given.values()] + [
        diagram.Item(goal, diagram.GOAL, 2)
    ]
    assert_read(to_image(diagram.draw_items(items)), given, [goal])


def test_the_goals_colour():
    given, goal, image = example("circle-in-square", colour="#d01010")
    assert_read(image, given, goal)
    items = [diagram.Item(s, "#107020", 2) for s in given.values()]
    image = to_image(diagram.draw_items([diagram.Item(goal[0], "#d01010", 2), *items]))
    assert_read(image, given, goal, goal_color="red")
    with pytest.raises(InputError, match="several colours"):
        read_picture(image)


def test_a_picture_says_what_it_lacks():
    given, _, image = example("circle-in-square")
    for lacking, cause in (
        (ImageOps.grayscale(image), "no goal"),
        (Image.new("RGB", (99, 99), "white"), "no geometry"),
        (picture_of({}, given.values()), "no givens"),
    ):
        with pytest.raises(InputError, match=cause):
            read_picture(lacking)


@pytest.mark.parametrize("degrees", [20, 40, 360 / 7])
def test_an_angle_with_no_simple_explanation_is_not_solved(degrees):
    at = 150 + 100j
    given = {"A": Point(at), "r": Straight("ray", at, at + 9 + 1j)}
    solution = solve(
        picture_of(
            given, [Straight("ray", at, at + (9 + 1j) * cmath.rect(1, math.radians(degrees)))]
        )
    )
    assert (solution.status, solution.steps) == ("no_solution", ())


def test_two_explanations_that_fit_are_ambiguous():
    a, b = 60 + 400j, 330 + 380j
    c = a + (b - a) * cmath.rect((2 / 3) ** 0.5, -1.2)  # so that √2·AB and √3·AC are equal
    given = {"A": Point(a), "B": Point(b), "C": Point(c)}
    solution = solve(picture_of(given, [Circle(a, 2**0.5 * abs(b - a))]))
    assert solution.status == "ambiguous"
    assert "either" in solution.message


@pytest.mark.parametrize("degrees", [89.85, 90.13])
def test_an_angle_that_is_nearly_right_is_not_assumed_to_be(degrees):
    corner, point, first = 288 + 94j, 99 + 380j, cmath.rect(1, 0.62)
    second = first * cmath.rect(1, math.radians(degrees))
    given = {k: Straight("line", corner, corner + d) for k, d in (("f", first), ("g", second))}
    goal = Straight("line", point, point + first - second)
    reading = read_picture(picture_of(given | {"A": Point(point)}, [goal]))
    assert not reading.doubt
    assert not any("perpendicular" in relation for relation in reading.relations)


def test_a_caption_is_not_taken_for_a_dashed_line():
    given, goal, image = example("midpoint")
    ImageDraw.Draw(image).text(
        (60, 420), "Fig. 11 - bisect it, as in Euclid I.10", "black", font_size=15
    )
    assert_read(image, given, goal)


def test_a_goal_that_is_only_partly_read_is_not_solved():
    _, _, image = example("circle-in-square")
    wave = [(470 + x, 60 + 14 * math.sin(x / 4)) for x in range(120)]
    ImageDraw.Draw(image).line(wave, diagram.GOAL, 2)
    assert solve(image).status != "solved"


def test_read_writes_a_problem_that_solves(run, tmp_path):
    example("midpoint")[2].save(tmp_path / "p.png")
    assert "p.png: read" in run("construct", "read", "p.png").stdout
    assert solve(tmp_path / "out/p.problem.json", 200).moves == 4
    assert Image.open(tmp_path / "out/p.overlay.png").size == (1000, 750)


@pytest.mark.parametrize("name", ["caption", "dashed", "black-and-dashed"])
def test_a_worksheets_altitude_is_read_with_its_own_letters(shared, name):
    reading = read_picture(shared / f"faults/construct/{name}.png")
    points = {n: s.at for n, s in reading.problem.given.items() if isinstance(s, Point)}
    assert (reading.doubt, sorted(points)) == ("", ["A", "B", "C"])
    a, b, c = (points[name] for name in "ABC")
    assert a.real < c.real < b.real
    [altitude] = [shape for shape in reading.problem.goals[0] if isinstance(shape, Straight)]
    assert abs(altitude.foot(c) - c) + abs((altitude.direction / (b - a)).real) < 1e-6


def test_a_picture_of_an_algebra_exercise_is_refused(shared):
    with pytest.raises(InputError, match="no givens"):
        read_picture(shared / "faults/construct/textbook-diagram.png")


def test_reading_stops_at_its_deadline():
    with pytest.raises(TimeoutError):
        read_picture(example("midpoint")[2], deadline=Deadline(0))


def test_a_segment_without_dots_has_ends_only_where_the_goal_needs_them():
    a, b = 150 + 200j, 450 + 260j
    given = {"A": Point(a), "B": Point(b), "s": Straight("segment", a, b)}
    assert_read(picture_of({"s": given["s"]}, [Point((a + b) / 2)]), given, [Point((a + b) / 2)])
    lines = {k: Straight("line", a + shift, b + shift) for k, shift in (("f", 0), ("g", 120j))}
    cropped = {name: Straight("segment", line.a, line.b) for name, line in lines.items()}
    midway = Straight("segment", a + 60j, b + 60j)
    assert_read(picture_of(cropped, [midway]), lines, [midway])


def test_a_dashed_black_stroke_is_a_given_only_where_the_goal_needs_it():
    given, goal, image = example("midpoint")
    for x in range(100, 500, 18):
        ImageDraw.Draw(image).line([(x, 100), (x + 10, 100)], "black", 2)
    assert_read(image, given, goal)
    image = picture_of({"A": Point(300 + 300j)}, [Straight("line", 300, 300 + 300j)])
    for x in range(100, 500, 18):
        ImageDraw.Draw(image).line([(x, 100), (x + 10, 100)], "black", 1)
    line = Straight("line", 100.5j, 1 + 100.5j)
    assert_read(image, {"A": Point(300 + 300j), "m": line}, [Straight("line", 300, 300 + 1j)])


@pytest.mark.skipif(importlib.util.find_spec("detectron2") is not None, reason="it is installed")
def test_the_network_reader_says_how_to_get_detectron2():
    with pytest.raises(InputError, match="make detectron"):
        solve(example("midpoint")[2], reader="mask_rcnn")


def test_the_diagram_dataset_is_seeded_and_its_boxes_hold_ink(tmp_path):
    for name in "ab":
        coco.write_split(tmp_path / name, "train", 6)
    first, second = (
        coco.annotation_file(tmp_path / name, "train", "primitives").read_text() for name in "ab"
    )
    assert first == second
    document = json.loads(first)
    images = [
        np.asarray(Image.open(tmp_path / "a/train" / image["file_name"]))
        for image in document["images"]
    ]
    boxes = [(note["image_id"], *map(int, note["bbox"])) for note in document["annotations"]]
    assert np.mean([images[k][y : y + h, x : x + w].max() > 60 for k, x, y, w, h in boxes]) > 0.95


def test_a_letter_written_over_the_goal_makes_no_given():
    given = {"A": Point(120 + 240j), "B": Point(520 + 240j)}
    image = picture_of(given, [Straight("line", 320 + 0j, 320 + 480j)])
    ImageDraw.Draw(image).line([(320, 330), (320, 352)], "black", 2)
    assert list(map(type, read_picture(image).problem.given.values())) == [Point, Point]


def test_a_goal_dot_under_a_note_is_not_erased_with_it():
    given = {"A": Point(120 + 140j), "B": Point(520 + 140j)}
    image = picture_of(given, [Point(320 + 140j), Point(320 + 340j)])
    ImageDraw.Draw(image).text((322, 338), "homework", "black", anchor="ms", font_size=26)
    reading = read_picture(image)
    assert reading.doubt or len(reading.problem.goals[0]) == 2


def test_a_hollow_dot_that_is_written_over_is_not_passed_by():
    given = {"l": Straight("segment", 140 + 240j, 500 + 240j)}
    image = picture_of(given, [Straight("segment", 320 + 100j, 320 + 380j)], width=3)
    pen = ImageDraw.Draw(image)
    pen.circle((320, 240), 8, "white", "black", 3)
    pen.line([(305, 228), (322, 239), (333, 226)], "black", 2)
    reading = read_picture(image)
    dots = [s.at for s in reading.problem.given.values() if isinstance(s, Point)]
    assert reading.doubt or any(abs(at - (320 + 240j)) < 2 for at in dots)
