import json
import os
import random
import shutil

import pytest
from figures import EVERY_KIND_OF_GIVEN
from playwright.sync_api import sync_playwright

from construct_search import (
    Circle,
    InputError,
    Point,
    Problem,
    Step,
    from_text,
    numbered_steps,
    solve,
    verify,
)
from construct_search.formats.answers import construction_from_json
from construct_search.geometry.shapes import anchors
from construct_search.geometry.tracing import OPERATIONS, Tape
from construct_search.model.construction import carried_out
from construct_search.render.diagram import view_for
from construct_search.render.guide import drawings
from construct_search.solution import solution_to_json
from puzzle_io.outputs import Outputs

HOSTILE = '</script><img src=x onerror="document.title=1">&\x01'


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium") and not os.environ.get("CI"):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )


@pytest.fixture
def player(browser, tmp_path):
    page, errors = browser.new_page(viewport={"width": 900, "height": 900}), []
    page.on("pageerror", lambda error: errors.append(error))

    def player(construction):
        Outputs(tmp_path, "test").save("guide", drawings(construction, "guide", "svg", guide=True))
        page.goto((tmp_path / "guide.html").as_uri())
        return page

    yield player
    assert not errors


def drag(page, start, end):
    corner = page.locator("#grips").bounding_box()
    page.mouse.move(corner["x"] + start.real, corner["y"] + start.imag)
    page.mouse.down()
    page.mouse.move(corner["x"] + end.real, corner["y"] + end.imag, steps=4)
    page.mouse.up()


def dot(page, construction, name):
    key = f"object {list(construction.objects).index(name)}"
    mark = page.locator(f'figure:visible circle[data-key="{key}"]')
    return complex(float(mark.get_attribute("cx")), float(mark.get_attribute("cy")))


@pytest.mark.parametrize(
    ("name", "tools"),
    [
        ("midpoint", ["midpoint"]),
        ("parallel", ["parallel"]),
        ("perpendicular", ["perpendicular"]),
        ("angle-bisector", ["angle_bisector"]),
        ("tangent", ["midpoint", "circle", "line"]),
        ("equilateral-triangle", ["circle", "circle", "line", "line"]),
        ("circumcircle", ["perpendicular_bisector", "perpendicular_bisector", "circle"]),
        ("incircle", ["angle_bisector", "angle_bisector", "perpendicular", "circle"]),
    ],
)
def test_the_textbook_gives_what_a_class_is_taught(name, tools):
    solution = solve(name, 300, textbook=True)
    assert [part.tool for part in solution.parts] == tools
    assert not verify(solution.problem, solution.steps).fault
    assert not solution.shortest


def test_a_carried_length_opens_into_its_circles():
    text = "given segment AB; given point C; goal circle(C, AB)"
    heading, *moves = numbered_steps(solve(from_text(text), 300, textbook=True).construction)
    assert heading == "1. Carry the length from A to B over to C, as the radius of the circle c5."
    assert [move.split()[0] for move in moves] == ["1a.", "1b.", "1c.", "1d.", "1e."]


def test_the_textbook_keeps_to_the_limits():
    assert solve("parallel", 300, max_moves=3, textbook=True).status == "no_solution"
    assert solve("perpendicular", 300, free_points=0, textbook=True).status == "no_solution"
    assert not solve("equilateral-triangle", 300, 2, tools=["circle"], textbook=True).steps


def test_a_saved_answer_keeps_its_named_steps_and_its_text():
    solution = solve("tangent", 300, textbook=True)
    answer = json.loads(json.dumps(solution_to_json(solution)))
    again = construction_from_json(answer)
    assert (again.parts, again.family.text) == (solution.parts, solution.family.text)
    for change, cause in [
        ({"parts": answer["parts"][::-1]}, r"parts\[1\].id"),
        ({"parts": [{"tool": "line", "of": ["P", "Z"], "id": "C"}]}, "unknown name 'Z'"),
        ({"parts": [{"tool": "compass", "of": ["P"], "id": "C"}]}, "expected 3 names"),
        ({"text": "given point P; goal P"}, "other givens"),
    ]:
        with pytest.raises(InputError, match=cause):
            construction_from_json(answer | change)


def test_traced_formulas_give_the_other_members_of_a_family():
    family, tape, variables = from_text(EVERY_KIND_OF_GIVEN).family, Tape(), {}
    handles = family.usual.handles
    traced = family.member(lambda n, _: variables.setdefault(n, tape.variable(handles[n])))
    rng = random.Random(0)
    for member in (family.random_member(rng, 12) for _ in range(10)):
        values = list(tape.values)
        for name, at in member.handles.items():
            values[variables[name].x.place], values[variables[name].y.place] = at.real, at.imag
        for place, row in enumerate(tape.rows):
            if isinstance(row, tuple):
                values[place] = OPERATIONS[row[0]](*(values[k] for k in row[1:]))
        assert all(values[row] > 0 for row in tape.conditions)
        for name, shape in traced.problem.given.items():
            places = [complex(values[p.x.place], values[p.y.place]) for p in anchors(shape)]
            assert places == pytest.approx(anchors(member.problem.given[name]))


def test_the_player_steps_with_keys_and_buttons_and_keeps_names_as_text(player):
    problem = Problem({HOSTILE: Point(0j), "B": Point(2 + 1j)}, ((Point(1 + 0.5j),),))
    page = player(solve(problem, 300).construction)
    page.keyboard.press("ArrowRight")
    page.click("#next")
    assert page.inner_text("#count") == "Step 2 of 4"
    assert page.inner_text("figure:visible figcaption").startswith("2. ")
    page.keyboard.press("End")
    assert page.is_disabled("#next")
    assert (page.title(), page.locator("img").count()) == ("guide", 0)


def test_a_named_step_opens_in_the_player(player):
    page = player(solve("circumcircle", 300, textbook=True).construction)
    page.click("#next")
    page.click("#next")
    assert "the perpendicular bisector of" in page.inner_text("figure:visible figcaption")
    page.check("#open")
    assert page.inner_text("figure:visible figcaption").startswith("2a. Draw the circle")
    assert page.inner_text("#count") == "Step 4 of 7"


def test_the_construction_follows_a_dragged_given(player):
    construction = solve("circle-in-square", 300, textbook=True).construction
    page = player(construction)
    page.keyboard.press("End")
    start = dot(page, construction, "B")
    drag(page, start, start - 50 - 30j)
    a, b, c, d = (dot(page, construction, name) for name in "ABCD")
    assert b == pytest.approx(start - 50 - 30j, abs=1)
    assert (c, d) == pytest.approx((b - 1j * (b - a), a - 1j * (b - a)))
    assert dot(page, construction, construction.steps[-1].inputs[0]) == pytest.approx((a + c) / 2)
    assert page.inner_text("#notice") == ""


def test_the_player_says_where_a_construction_stops_working(player):
    problem, family, _ = from_text("given point A; given circle c; given O = center(c); goal O")
    a, rim = problem.given["A"].at, problem.given["c"]
    assert isinstance(rim, Circle)
    steps = [Step("k", "circle", ("A", "O")), Step("X", "intersect", ("c", "k"), a)]
    construction = carried_out(problem.given, steps, [Point(a + 9)], family=family)
    page, view = player(construction), view_for(construction)
    page.keyboard.press("End")
    drag(page, view.of(Point(a)).at, view.of(Point(rim.center - 0.3 * rim.radius)).at)
    assert page.inner_text("#notice") == "In this figure X can't be made."
    assert not page.locator("figure:visible text", has_text="X").is_visible()


def test_a_shorter_guide_leaves_no_picture_of_a_longer_one(tmp_path):
    for name in ("midpoint", "perpendicular-bisector"):
        files = drawings(solve(name, 300).construction, name, "svg", guide=True)
        Outputs(tmp_path, "test").save("guide", files, name)
    assert len(list((tmp_path / "guide-steps").iterdir())) == 4
