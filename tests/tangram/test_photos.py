"""Photographs, sheets and real pieces."""

import json

import numpy as np
import pytest
import shapely
from figures import picture, placed
from photographs import RAINBOW, in_cell, matched, page_of, photograph
from PIL import Image, ImageDraw

from puzzle_io.lighting import evenly_lit
from puzzle_io.pages import find_page, mapped
from tangram_jax import InputError, check_answer, draw, generate, load_pieces, solve
from tangram_jax.api import solution_to_json
from tangram_jax.pipeline.results import gathered
from tangram_jax.render.figures import drawing_of
from tangram_jax.solver.solution import Solution

FIGURES = generate(6, seed=21)
SMALL = (1000, 750)


def lie_on(pieces, rings, to_photo=None):
    """Whether each piece has its corners where some true one has."""
    true = [ring if to_photo is None else mapped(ring, to_photo) for ring in rings]
    misses = [
        min(
            shapely.hausdorff_distance(shapely.Polygon(p.vertices), shapely.Polygon(r))
            for r in true
        )
        / p.leg
        for p in pieces
    ]
    return len(pieces) == len(rings) and max(misses) < 0.2


@pytest.mark.parametrize("seed", range(4))
def test_a_page_gives_its_corners_and_its_aspect(seed):
    page, _ = page_of(FIGURES[:2], 2)
    photo, to_photo = photograph(page, 20 + 5 * seed, 25 + 90 * seed, seed, size=SMALL)
    found = find_page(np.asarray(photo))
    corners = mapped(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * page.size, to_photo)
    assert np.abs(found.corners - corners).max() < 1.5
    assert found.aspect == pytest.approx(page.width / page.height, rel=0.015)


def test_a_shadow_goes_and_a_large_pale_figure_stays():
    y, x = np.mgrid[:600, :800]
    is_ink = (abs(x - 400) < 200) & (abs(y - 300) < 150)
    scene = np.where(is_ink, 150, 230) * (0.75 + 0.25 * np.tanh((x + y - 600) / 40))
    lit = evenly_lit(scene.astype(np.uint8)[..., None])[..., 0]
    assert np.percentile(lit[~is_ink], 1) > 235
    assert np.median(lit[is_ink]) == pytest.approx(255 * 150 / 230, abs=12)


@pytest.mark.parametrize(
    ("printing", "view"),
    [
        ({}, {"tilt": 35}),
        ({"ink": "#9fc5e8", "degrees": 17}, {"tilt": 30, "heading": 120}),
        ({"outline": 3}, {"tilt": 25}),
        ({}, {"tilt": 35, "heading": 0, "focal": 1.4}),  # the page alone leaves its aspect open
        ({"frames": True}, {"tilt": 20, "fill": 1.15}),  # only the frames are in view
    ],
    ids=["tilted", "pale", "outlines", "one axis", "frames"],
)
def test_a_photographed_page(printing, view):
    page, true = page_of(FIGURES[:4], 2, **printing)
    photo, to_photo = photograph(page, size=(1200, 900), **view)
    solution = solve(photo, timeout=60)
    assert solution.status == "solved"
    assert sorted(matched(solution, true, to_photo)) == [0, 1, 2, 3]


def test_a_stretched_figure_is_no_tangram_on_a_page_either():
    page, _ = page_of(FIGURES[:1], 1)
    wide = page.resize((int(1.15 * page.width), page.height))
    assert solve(wide, timeout=60).status == "no_solution"
    assert solve(photograph(wide, 30, size=SMALL)[0], timeout=60).status == "no_solution"


@pytest.mark.parametrize("printing", [{}, {"frames": True, "outline": 2}, {"ink": RAINBOW}])
def test_a_sheet_is_answered_in_reading_order(printing):
    page, true = page_of(FIGURES, 3, **printing)
    assert matched(solve(page, timeout=60), true) == list(range(6))


def test_a_sheet_that_time_cut_short_is_drawn_as_far_as_it_got():
    whole = solve(page_of(FIGURES[:2], 2)[0], timeout=60)
    cut_short = gathered([*whole.figures, Solution("timeout", "time ran out")])
    assert len(drawing_of(cut_short).marks) == 1 + 2 * 7
    assert solution_to_json(cut_short)["figures"][2]["status"] == "timeout"


def test_one_failure_says_why_and_spoils_nothing():
    page, true = page_of(FIGURES[:3], 2)
    ImageDraw.Draw(page).circle((660, 700), 120, "black")
    solution = solve(page, timeout=60)
    answer = json.loads(json.dumps(solution_to_json(solution)))
    assert (solution.status, answer["message"]) == ("no_solution", "3 of 4 figures solved")
    assert matched(solution, true) == [0, 1, 2]
    assert [len(figure.get("pieces", [])) for figure in answer["figures"]] == [7, 7, 7, 0]
    assert answer["figures"][3]["message"].startswith("not a tangram")
    assert answer["figures"][3]["bounds"] == pytest.approx([540, 580, 780, 820], abs=2)


def test_figures_in_several_parts_on_a_sheet():
    page, true = page_of(FIGURES[:2], 2)
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * 120.0
    pair = [np.add(square, (100, 560)), np.add(square, (280, 560))]
    page = page.crop((0, 0, page.width, 760))
    ImageDraw.Draw(page).rectangle([0, 550, page.width, 760], "white")
    for ring in pair:
        ImageDraw.Draw(page).polygon(ring.ravel().tolist(), "black")
    assert matched(solve(page, timeout=60), [*true, pair]) == [0, 1, 2]


def test_a_sheet_of_another_set_of_pieces():
    figures = generate(4, seed=2, pieces="t_puzzle")
    page, true = page_of(figures, 2)
    photo, to_photo = photograph(page, 25, size=(1200, 900))
    solution = solve(photo, timeout=60, pieces=load_pieces("t_puzzle"))
    assert sorted(matched(solution, true, to_photo)) == [0, 1, 2, 3]


def on_a_table(sets, colours, seam, hidden=()):
    table, true = Image.new("RGB", (1500, 1100), "#d9d4c7"), []
    for k, pieces in enumerate(sets):
        true.append(rings := in_cell(pieces, np.array([340 + 420 * k, 350]), 40 * k, 300))
        for number, (ring, colour) in enumerate(zip(rings, colours, strict=True)):
            face = shapely.Polygon(ring).buffer(-seam, join_style="mitre").buffer(1)
            if (k, number) not in hidden:
                ImageDraw.Draw(table).polygon(face.exterior.coords[:], colour)
    return table, true


@pytest.mark.parametrize(("colours", "seam"), [(RAINBOW, 1), (["#181818"] * 7, 4)])
@pytest.mark.parametrize("tilt", [0, 30])
def test_real_pieces_are_reported_as_they_lie(colours, seam, tilt):
    table, true = on_a_table(FIGURES[:2], colours, seam)
    photo, to_photo = photograph(table, tilt, fill=1.7, size=(1200, 900))
    left, right = sorted(solve(photo, timeout=60).figures, key=lambda f: f.silhouette.centroid.x)
    assert lie_on(left.pieces, true[0], to_photo)
    assert lie_on(right.pieces, true[1], to_photo)


@pytest.mark.parametrize("missing", range(0, 7, 2))
def test_the_gap_left_by_a_missing_piece_is_no_piece(missing):
    table, _ = on_a_table(generate(1, seed=4, habit="compact"), RAINBOW, 1, {(0, missing)})
    solution = solve(photograph(table, 20, fill=1.7, shade=0, size=SMALL)[0], timeout=60)
    assert not any(figure.pieces for figure in solution.figures or [solution])


@pytest.mark.parametrize("figure", generate(3, seed=5, habit="compact"))
def test_a_drawing_with_seams_is_answered_as_drawn(figure):
    rings, size = placed(figure, 60, 20)
    assert lie_on(solve(picture(rings, size, RAINBOW), timeout=60).pieces, rings)


def test_answers_are_drawn_over_the_photograph_and_pass_the_check(tmp_path):
    page, _ = page_of(FIGURES[:2], 2)
    photo, _ = photograph(page, 30, size=SMALL)
    photo.save(tmp_path / "a.heic", quality=80)
    solution = solve(tmp_path / "a.heic", timeout=60)
    draw(solution, tmp_path / "a.png")
    drawing = Image.open(tmp_path / "a.png").convert("RGB")
    assert drawing.size == photo.size
    assert np.abs(np.subtract(drawing.getpixel((9, 9)), photo.getpixel((9, 9)))).max() < 20
    for figure in solution.figures:
        assert max(drawing.getpixel(figure.pieces[0].center)) > 150  # no longer black ink
    pieces = [(piece.kind, piece.vertices) for piece in solution.figures[1].pieces]
    assert not check_answer(tmp_path / "a.heic", pieces).faults


def test_a_pdf_of_several_pages(tmp_path):
    (first, here), (second, there) = page_of(FIGURES[:2], 2), page_of(FIGURES[2:3], 1)
    blank = Image.new("RGB", (300, 300), "white")
    first.save(tmp_path / "a.pdf", save_all=True, append_images=[blank, second], resolution=144)
    solution = solve(tmp_path / "a.pdf", timeout=60)
    assert [figure.page for figure in solution.figures] == [1, 1, 3]
    assert matched(solution, here + there, np.diag([0.5, 0.5, 1])) == [0, 1, 2]
    draw(solution, tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text().count("<image") == 2


def test_a_scan_of_several_pages(tmp_path):
    (first, here), (second, there) = page_of(FIGURES[:1], 1), page_of(FIGURES[1:2], 1)
    first.convert("L").save(tmp_path / "a.tif", save_all=True, append_images=[second.convert("L")])
    solution = solve(tmp_path / "a.tif", timeout=60)
    assert [figure.page for figure in solution.figures] == [1, 2]
    assert matched(solution, here + there) == [0, 1]


def test_a_damaged_pdf_names_its_cause(tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.7 and no more")
    with pytest.raises(InputError, match="PDF cannot be drawn"):
        solve(tmp_path / "a.pdf")


@pytest.mark.parametrize(
    ("name", "count"), [("pages/page-5.jpg", 12), ("exploradome/marteau_4_right.jpg", 2)]
)
def test_shared_photographs(shared, name, count):
    solution = solve(shared / "tangram" / name, timeout=60)
    assert (solution.status, len(solution.figures)) == ("solved", count)
