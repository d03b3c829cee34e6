import io
import itertools
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from figures import EVERY_KIND_OF_GIVEN
from pages import guide_files, saved

from construct_search import Circle, Point, Step, Straight, from_text, numbered_steps
from construct_search.geometry.crossings import passes_through
from construct_search.model.construction import carried_out
from construct_search.render.diagram import Arc
from construct_search.render.elements import Draft
from construct_search.render.marks import EqualParts, RightAngle
from construct_search.render.pictures import Frame, draw_scenes
from construct_search.render.scenes import by_move, finished
from construct_search.render.task import task_of
from puzzle_io.drawing import Label, Ring, Stroke

ANSWERS = sorted(path.stem for path in (Path(__file__).parent.parent / "answers").glob("*.json"))


def unsolved(text):
    statement = from_text(text)
    return carried_out(statement.problem.given, [], statement.problem.goals[0], (), statement)


def count_marks(construction):
    marks = Draft(construction).marks
    ticks = sorted(mark.ticks for mark in marks if isinstance(mark, EqualParts))
    return sum(isinstance(mark, RightAngle) for mark in marks), ticks


@pytest.mark.parametrize("name", ANSWERS)
def test_every_crossing_is_on_the_arcs_and_lines_that_are_left_in_the_figure(name):
    construction = saved(name)
    elements = Draft(construction).elements(construction.objects, construction.goal, 10)
    pieces = {element.name: element.pieces for element in elements}

    def reaches(piece, at):
        if isinstance(piece, Arc):
            return np.abs(piece.path(1e-3) - at).min() < 0.5
        return passes_through(piece, at, 1e4)

    for step in (
        step for step in construction.steps if step.op == "intersect" and not step.is_implied
    ):
        for curve in set(step.inputs) - {*construction.given, *construction.implied}:
            assert any(reaches(piece, construction.objects[step.id].at) for piece in pieces[curve])


def test_the_finished_figure_keeps_short_arcs_and_a_goal_that_is_heavier_than_all_else():
    draft = Draft(saved("circumcircle-0.2.0"))
    (drawing,) = draw_scenes(draft, [finished(draft)], Frame())
    *_, goal = rings = [mark for mark in drawing.marks if isinstance(mark, Ring)]
    assert [ring.radius for ring in rings] == pytest.approx([goal.radius] * len(rings))
    strokes = [mark for mark in drawing.marks if isinstance(mark, Stroke)]
    arcs = [stroke.points for stroke in strokes if len(stroke.points) > 2]
    assert len(arcs) == 8 and all(np.hypot(*(arc[-1] - arc[0])) < 60 for arc in arcs)
    assert goal.width >= 2 * max(stroke.width for stroke in strokes)


def test_marks_are_made_only_for_what_is_exact():
    assert count_marks(saved("circumcircle-0.2.0")) == (2, [1, 2])
    assert count_marks(unsolved("given square ABCD; goal A")) == (4, [1, 1, 1, 1])
    assert count_marks(unsolved("given parallelogram ABCD; goal A")) == (0, [1, 1, 2, 2])
    assert count_marks(unsolved("given triangle ABC; goal A")) == (0, [])
    nearly = {"a": Straight("segment", 0j, 1), "b": Straight("segment", 0j, 1e-5 + 1.00001j)}
    assert count_marks(carried_out(nearly, [], [])) == (0, [])


@pytest.mark.parametrize("name", ANSWERS)
def test_each_picture_names_what_its_words_mention_without_overlaps(name):
    draft = Draft(saved(name))
    scenes = by_move(draft.construction)
    for scene, drawing in zip(scenes, draw_scenes(draft, scenes, Frame()), strict=True):
        labels = [mark for mark in drawing.marks if isinstance(mark, Label) and not mark.degrees]
        assert {*scene.mentioned} - draft.sides <= {label.text for label in labels}
        for one, other in itertools.combinations(labels, 2):
            apart, letters = one.at - other.at, len(one.text + other.text)
            assert abs(apart.imag) > 0.7 * one.size or abs(apart.real) > 0.28 * letters * one.size


def test_stated_measures_are_written_beside_what_they_measure():
    draft = Draft(saved("triangle-asa"))
    (drawing,) = draw_scenes(draft, [finished(draft)], Frame())
    at = {mark.text: mark.at for mark in drawing.marks if isinstance(mark, Label)}
    assert abs(at["7 cm"] - (at["A"] + at["B"]) / 2) < 30
    assert abs(at["50°"] - at["A"]) < 70 and abs(at["60°"] - at["B"]) < 70


def test_what_a_compass_that_keeps_its_width_spares_is_neither_drawn_nor_named():
    construction = saved("copy-angle")
    arcs = {
        name for extent in Draft(construction).extents.values() for name in sum(extent.arcs, ())
    }
    words = set(re.findall(r"\w+", " ".join(numbered_steps(construction))))
    mentioned = {name for scene in by_move(construction) for name in scene.mentioned}
    assert construction.implied and construction.implied.isdisjoint(arcs | words | mentioned)


def test_a_far_point_is_in_view_while_it_is_used_and_shrinks_no_other_picture():
    given = {"A": Point(0j), "B": Point(1 + 0j)}
    far = [Step("P", "free_point", (), 40j), Step("l", "line", ("A", "P"))]
    draft = Draft(carried_out(given, [Step("c", "circle", ("A", "B")), *far], [Circle(0j, 1)]))
    _, near, wide = draw_scenes(draft, by_move(draft.construction), Frame())
    assert max(mark.radius for mark in near.marks if isinstance(mark, Ring)) > 150
    assert "P" in [mark.text for mark in wide.marks if isinstance(mark, Label)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "given rectangle ABCD; given point P on AB; goal perpendicular(P, BD)",
            "Given the rectangle ABCD and the point P on AB, "
            "construct the perpendicular to the line BD through P.",
        ),
        (
            "given point P; given point Q; given line m; find circle w\n"
            "where P on w; where Q on w; where w touches m",
            "Given the points P and Q and the line m, "
            "construct a circle w so that P lies on w, Q lies on w and w touches m.",
        ),
        (
            "given triangle ABC; assume AB = AC; let r = (AB - BC) / 2 + AB; goal circle(A, r)",
            "Given the triangle ABC, in which AB = AC, "
            "construct the circle with centre A and radius r, where r is (AB − BC) / 2 + AB.",
        ),
    ],
)
def test_the_task_is_told_in_english(text, words):
    assert task_of(unsolved(text), "").words == words


def test_a_geogebra_file_is_in_the_current_format_and_gives_computed_points_their_type():
    files = guide_files(unsolved(EVERY_KIND_OF_GIVEN + "given p = midpoint(A, C)"))
    root = ElementTree.fromstring(zipfile.ZipFile(io.BytesIO(files["{}.ggb"])).read("geogebra.xml"))
    assert root.get("format") == "5.0"
    assert root.find(".//expression[@label='p']").get("type") == "point"
