import cmath
import functools
import math
import random
from dataclasses import replace

import pytest
from figures import EVERY_KIND_OF_GIVEN
from pages import circles, dots, drag, grip, guide_files, middle_of, saved, visit

from construct_search import Point, Step, Straight, from_text
from construct_search.model.construction import carried_out, construction_of
from construct_search.model.steps import Choice
from construct_search.model.vocabulary import incircle

HOSTILE = '</script><img src=x onerror="document.title=1">&$x\x01'
PHONE, LAPTOP, PROJECTOR = (390, 664), (1280, 720), (1920, 1080)


def by_hand(text, *steps):
    return construction_of(from_text(text), steps)


@pytest.fixture
def player(browser, tmp_path):
    context, errors = browser.new_context(reduced_motion="reduce", has_touch=True), []
    page = context.new_page()
    page.on("pageerror", lambda error: errors.append(error))

    def player(construction, size=LAPTOP):
        page.set_viewport_size({"width": size[0], "height": size[1]})
        return visit(page, guide_files(construction)["{}.html"], tmp_path)

    yield player
    context.close()
    assert not errors


def is_within(inner, outer):
    return all(
        outer[start] - 1 <= inner[start]
        and inner[start] + inner[size] <= outer[start] + outer[size] + 1
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_it_steps_with_keys_and_buttons_and_keeps_words_as_text(player):
    given = {HOSTILE: Point(0j), "B": Point(2 + 1j)}
    steps = [Step("c", "circle", (HOSTILE, "B")), Step("l", "line", (HOSTILE, "B"))]
    construction = carried_out(given, steps, [Straight("line", 0j, 2 + 1j)])
    page = player(replace(construction, title=HOSTILE, assumed=(HOSTILE,)))
    page.keyboard.press("ArrowRight")
    page.click("#next")
    assert page.inner_text("#count") == "Step 2 of 2"
    assert page.inner_text("#caption").startswith("2. ")
    page.keyboard.press("End")
    assert page.is_disabled("#next")
    assert page.inner_text("#caption").startswith("The answer is")
    assert page.inner_text("header").count(HOSTILE[:-1]) == 2
    assert page.inner_text(".note:visible").startswith(f"Assumed: {HOSTILE[:-1]}")
    assert (page.title()[:-1], page.locator("img").count()) == (HOSTILE[:-1], 0)


def test_a_named_step_opens_and_stays_open_after_back(player):
    page = player(saved("circumcircle-0.2.0"))
    page.click("#next")
    page.click("#next")
    assert "perpendicular bisector" in page.inner_text("#caption")
    page.check("#open")
    assert page.inner_text("#caption").startswith("2a. ")
    page.goto("about:blank")
    page.go_back()
    page.wait_for_function("document.getElementById('open').checked")
    page.click("#next")
    assert page.inner_text("#caption").startswith("1a. ")


@pytest.mark.parametrize("size", [PHONE, LAPTOP, PROJECTOR])
def test_the_figure_fills_the_window_with_the_words_and_buttons_in_view(player, size):
    page = player(saved("incircle"), size)
    window = {"x": 0, "y": 0, "width": size[0], "height": size[1]}
    frame = page.locator("#figure").bounding_box()
    assert page.inner_text("h1") == "The circle inside a triangle"
    assert frame["width"] * frame["height"] > 0.45 * size[0] * size[1]
    while page.is_enabled("#next"):
        page.click("#next")
        for part in ("h1", "#caption", "#key", "#back", "#next", "#reset"):
            assert is_within(page.locator(part).bounding_box(), window)
        caption, reason, words = (
            page.locator(part).bounding_box() for part in ("#caption", "#reason", "#words")
        )
        assert is_within(caption, words) and is_within(reason, words)
        assert page.locator("#figure").bounding_box() == frame
    drawn = page.locator("#marks").bounding_box()
    assert max(drawn[side] / frame[side] for side in ("width", "height")) > 0.8
    for name in page.locator("#marks text").all():
        assert is_within(name.bounding_box(), frame)
        assert name.bounding_box()["height"] >= max(15, size[1] / 40)


def test_the_incircle_follows_over_many_triangles_with_its_names(player):
    construction, rng = saved("incircle"), random.Random(0)
    page = player(construction)
    page.keyboard.press("End")
    for _ in range(25):
        a, b = dots(page, "AB")
        shape = cmath.rect(rng.uniform(0.35, 2), rng.choice([-1, 1]) * rng.uniform(0.35, 2.6))
        drag(page, "C", a + shape * (b - a))
        corners = dots(page, "ABC")
        wanted = incircle(*map(Point, corners))
        assert page.inner_text("#notice") == ""
        assert (corners[2] - corners[0]) / (corners[1] - corners[0]) == pytest.approx(
            shape, abs=0.03
        )
        assert circles(page)[construction.reaching[0]] == pytest.approx(
            (wanted.center, wanted.radius)
        )
        assert abs(middle_of(page.locator("#marks text:text-is('C')")) - corners[2]) < 30


def test_a_finger_need_only_land_near_a_point(player):
    page = player(saved("midpoint-0.2.0"), PHONE)
    before, start = dots(page, "AB"), middle_of(grip(page, "B")) - 14 + 18j
    touch = functools.partial(page.context.new_cdp_session(page).send, "Input.dispatchTouchEvent")
    for kind, at in (("touchStart", start), ("touchMove", start - 40j), ("touchMove", start - 90j)):
        touch({"type": kind, "touchPoints": [{"x": at.real, "y": at.imag}]})
    page.evaluate("new Promise(requestAnimationFrame)")
    assert dots(page, "AB") == pytest.approx([before[0], before[1] - 90j], abs=0.5)


def test_the_keyboard_moves_a_point_and_reset_puts_it_back(player):
    page = player(saved("circle-in-square-0.2.0"))
    before = dots(page, "ABCD")
    page.keyboard.press("Tab")
    for _ in range(5):
        page.keyboard.press("ArrowUp")
    a, b, c, d = dots(page, "ABCD")
    assert cmath.phase((b - a) / (before[1] - before[0])) > 0.05
    assert (c, d) == pytest.approx((b - 1j * (b - a), a - 1j * (b - a)))
    assert page.inner_text("#count") == "The problem"
    page.click("#reset")
    assert dots(page, "ABCD") == pytest.approx(before)


def test_no_point_is_lost_past_the_frame_or_past_its_segments_end(player):
    page = player(by_hand("given segment AB; given point P on AB; goal P"))
    a, b = dots(page, "AB")
    drag(page, "P", b + 0.2 * (b - a))
    a, b, p = dots(page, "ABP")
    assert 5 < abs(p - b) < 20
    drag(page, "P", (a + b) / 2)
    drag(page, "B", 3000 - 2000j)
    a, b, p = dots(page, "ABP")
    assert p == pytest.approx((a + b) / 2, abs=1)
    frame = page.locator("#figure").bounding_box()
    assert all(is_within(grip(page, name).bounding_box(), frame) for name in "ABP")


def test_a_picked_point_moves_to_where_the_steps_work(player):
    text = "given line m; given segment AB; goal A"
    given = from_text(text).problem.given
    beyond = 2 * given["m"].foot(given["A"].at) - given["A"].at
    steps = [
        Step("P", "free_point", (), beyond),
        Step("c", "circle", ("A", "P")),
        Step("X", "intersect", ("m", "c"), beyond, Choice("first")),
    ]
    page = player(by_hand(text, *steps))
    page.keyboard.press("End")
    drag(page, "A", middle_of(grip(page, "P")) + 40)
    assert page.inner_text("#notice") == ""
    assert "X" in circles(page)


def test_where_the_steps_fail_the_goal_is_not_drawn_as_reached(player):
    statement = from_text("given point A; given circle c; given O = center(c); goal circle(A, O)")
    given, (goal,) = statement.problem.given, statement.problem.goals
    crossing = Step("X", "intersect", ("c", "k"), given["A"].at, Choice("first"))
    steps = [Step("k", "circle", ("A", "O")), crossing]
    page = player(carried_out(given, steps, goal, statement=statement), PHONE)
    page.keyboard.press("End")
    assert page.locator("[data-look=goal]").count() == 1
    drag(page, "A", middle_of(grip(page, "c 1")) - 0.3 * circles(page)["c"][1])
    assert page.inner_text("#notice") == "In this figure X can't be made: c and k do not meet."
    assert is_within(*(page.locator(part).bounding_box() for part in ("#notice", "#figure")))
    assert page.locator("[data-look=goal]").count() == 0
    assert "X" not in circles(page) and "answer" not in page.inner_text("#caption")


def test_a_tentative_crossing_changes_so_that_the_conditions_hold(player):
    text = """given segment AB; given point P; find point X
        where AX = AB; where BX = AB; where X on the same side of AB as P"""
    statement = from_text(text)
    at = statement.problem.goals[0][0].at
    arcs = Step("c1", "circle", ("A", "B")), Step("c2", "circle", ("B", "A"))
    (rule,) = {"first", "second"} - {"first" if at.imag < statement.places["A"].imag else "second"}
    for firmness, notice in ("tentative", ""), ("fixed", "don't meet the conditions"):
        crossing = Step("X", "intersect", ("c1", "c2"), at, Choice(rule, firmness=firmness))
        page = player(construction_of(statement, [*arcs, crossing]))
        page.keyboard.press("End")
        a, b, x = dots(page, "ABX")
        drag(page, "P", (a + b) / 2 - 0.6 * (x - (a + b) / 2))
        a, b, p, x = dots(page, "ABPX")
        is_same_side = ((p - a) / (b - a)).imag * ((x - a) / (b - a)).imag > 0
        assert notice in page.inner_text("#notice")
        assert is_same_side == (not page.inner_text("#notice")) == (not notice)


def test_measures_stay_true_and_legible_in_a_turned_figure(player):
    page = player(saved("triangle-asa"))
    page.keyboard.press("End")
    a, b = dots(page, "AB")
    drag(page, "base 2", a - (b - a) * 1j ** (1 / 3))
    a, b, c = dots(page, "ABC")
    assert page.inner_text("#notice") == ""
    assert abs(cmath.phase((c - a) / (b - a))) == pytest.approx(math.radians(50))
    length = page.locator("#marks text:text-is('7 cm')")
    assert abs(middle_of(length) - (a + b) / 2) < 30
    assert length.evaluate("text => text.getCTM().a") > 0


def test_curves_that_only_touch_go_on_meeting(player):
    arcs = Step("c", "circle", ("A", "B")), Step("k", "circle", ("M", "B"))
    text = "given segment AB; given M = midpoint(A, B); goal B"
    page = player(by_hand(text, *arcs, Step("X", "intersect", ("c", "k"))))
    page.keyboard.press("End")
    drag(page, "B", 420 + 170j)
    b, x = dots(page, "BX")
    assert (x, page.inner_text("#notice")) == (pytest.approx(b), "")


def test_every_kind_of_given_follows(player):
    page = player(by_hand(EVERY_KIND_OF_GIVEN))
    before = dots(page, "ABC")
    drag(page, "C", before[2] + 9 - 14j)
    a, b, c, j = dots(page, "ABCJ")
    assert abs((c - a) / (b - a) - (before[2] - before[0]) / (before[1] - before[0])) > 0.02
    assert ((j - c) / (b - a)).real == pytest.approx(0, abs=1e-9)


def test_a_relation_among_the_givens_survives_a_drag(player):
    page = player(by_hand("given triangle ABC; assume AB = AC; goal A"))
    a, b, c = dots(page, "ABC")
    shape = (c - a) / (b - a)
    drag(page, "C", c + 0.3 * (b - a))
    a, b, c = dots(page, "ABC")
    assert abs(b - a) == pytest.approx(abs(c - a))
    assert abs((c - a) / (b - a) - shape) > 0.1
