import itertools
import math

import numpy as np
import pytest
import shapely
from figures import faults_on, picture, placed
from PIL import ImageFilter

from tangram_jax import check_answer, generate, silhouette_of, solve
from tangram_jax.formats.polygons import silhouette_from_json
from tangram_jax.generator import HABITS
from tangram_jax.geometry.pieces import Piece

SQUARE = shapely.box(0, 0, 8**0.5, 8**0.5)


@pytest.mark.parametrize("habit", HABITS)
def test_turned_scaled_mirrored_and_blurred_figures_are_solved(habit):
    rng = np.random.default_rng(1)
    for figure in generate(25, seed=7, habit=habit):
        leg = rng.uniform(30, 110)
        rings, size = placed(figure, leg, rng.uniform(0, 360), rng.random() < 0.5)
        solution = solve(
            picture(rings, size).filter(ImageFilter.GaussianBlur(rng.uniform(0, leg / 50)))
        )
        assert solution.status == "solved"
        assert not faults_on(rings, solution.pieces)


def test_exact_polygons_get_exact_poses():
    for figure in generate(40, seed=3):
        region = silhouette_of(figure)
        solution = solve(region)
        assert solution.fit.iou == 1
        assert solution.pieces[0].leg == pytest.approx(1, abs=1e-4)


def convex_lattice_polygons():
    """Every rectangle with corners cut off at 45° that is made of 16 small triangles."""
    found = {}
    for w, h in itertools.combinations_with_replacement(range(1, 10), 2):
        for a, b, c, d in itertools.product(range(w + 1), repeat=4):
            fits = a + b <= w and c + d <= w and a + d <= h and b + c <= h
            if fits and 2 * w * h - a * a - b * b - c * c - d * d == 16:
                corners = [
                    (a, 0),
                    (w - b, 0),
                    (w, b),
                    (w, h - c),
                    (w - c, h),
                    (d, h),
                    (0, h - d),
                    (0, a),
                ]
                hull = shapely.MultiPoint(corners).convex_hull
                spans = itertools.combinations(hull.exterior.coords[:-1], 2)
                found[tuple(sorted(round(math.dist(*pair), 6) for pair in spans))] = hull
    return list(found.values())


def test_exactly_thirteen_of_the_twenty_convex_candidates_are_tangrams():
    candidates = convex_lattice_polygons()
    assert len(candidates) == 20
    assert sum(solve(shape).status == "solved" for shape in candidates) == 13


def test_all_lists_the_squares_eight_placements_once_each():
    solution = solve(SQUARE, find_all=True)
    places = {
        frozenset((p.kind, *np.round(p.center, 3)) for p in pieces) for pieces in solution.solutions
    }
    assert (len(solution.solutions), len(places), solution.up_to_symmetry) == (8, 8, 1)


@pytest.mark.parametrize(
    ("shape", "reason"),
    [
        (shapely.Point(0, 0).buffer(1, quad_segs=64), "no corner"),
        (shapely.Point(0, 0).buffer(1).difference(shapely.Point(0, 0).buffer(0.5)), "no corner"),
        (shapely.box(0, 0, 30, 1), "too thin"),
        (shapely.box(0, 0, 1.3, 1), "of the 7 pieces"),
        (shapely.Polygon([(0, 0), (2, 0), (1, 3**0.5)]), "not a tangram"),
        (shapely.MultiPoint([(3 * k, 0) for k in range(9)]).buffer(1), "9 separate regions"),
    ],
)
def test_other_shapes_are_refused_with_a_reason(shape, reason):
    solution = solve(shape)
    assert (solution.status, solution.pieces) == ("no_solution", ())
    assert reason in solution.message


def test_a_blank_page_has_no_figure():
    noise = np.random.default_rng(0).normal(235, 3, (300, 400)).astype(np.uint8)
    for page in (np.full((50, 50), 255, np.uint8), np.zeros((1, 1)), noise):
        assert "no figure" in solve(page).message


@pytest.mark.parametrize("cells", [50, 150])
def test_a_chequerboard_is_not_a_square(cells):
    board = np.kron(np.indices((cells, cells)).sum(0) % 2, np.ones((6, 6)))
    assert solve(np.pad(board, 20)).status == solve(board).status == "no_solution"


def test_pieces_with_rounded_coordinates_lose_none_of_their_area():
    for figure in generate(600, seed=3):
        document = {"polygons": [(50 * piece.vertices).round(2).tolist() for piece in figure]}
        assert silhouette_from_json(document).area == pytest.approx(8 * 50**2, rel=1e-3)


def test_time_can_run_out():
    assert solve(SQUARE, timeout=0).status == "timeout"


def test_a_pose_is_a_flip_then_a_turn_about_the_centre():
    vertices = Piece("parallelogram", (10, 20), 90, True, 2).vertices
    assert sorted(map(tuple, vertices.round(9))) == [(9, 18), (9, 20), (11, 20), (11, 22)]


def test_check_names_the_piece_at_fault():
    good = [(piece.kind, piece.vertices) for piece in solve(SQUARE).pieces]
    kind, corners = good[3]

    def faults(vertices):
        return " ".join(check_answer(SQUARE, [*good[:3], (kind, vertices), *good[4:]]).faults)

    assert faults(corners) == ""
    assert "piece 4 (square) is deformed" in faults(corners * [1.1, 1])
    assert "piece 4 (square) sticks out" in faults(corners + 5)
    assert "overlaps piece 4" in faults(corners - corners.mean(0) + good[0][1].mean(0))
    assert "0 of square instead of 1" in check_answer(SQUARE, good[:3] + good[4:]).faults[0]


@pytest.mark.parametrize(
    ("folder", "count"),
    [("yamada2024/input_test", 46), ("tangan/valA/samples", 100), ("kilogram", 332)],
)
def test_the_judge_accepts_every_answer_on_real_data(judged, shared, folder, count):
    files = sorted((shared / "tangram" / folder).glob("*.png"))
    assert judged("tangram", "tangram_judge.py", files).startswith(
        f"{count}/{count} valid, 0 wrong"
    )
