import hashlib
import itertools

import numpy as np
import pytest
import shapely
from figures import picture, placed
from shapely import affinity

from tangram_jax import InputError, check_answer, generate, silhouette_of, solve
from tangram_jax.data.pairs import draw_pair
from tangram_jax.formats.polygons import silhouette_from_json
from tangram_jax.generator import distinct_figures
from tangram_jax.geometry.measures import common_areas, farthest, segments_of

SQUARE = shapely.box(0, 0, 8**0.5, 8**0.5)


@pytest.mark.parametrize(
    ("shape", "amount"),
    [
        (shapely.box(0, 0, 105, 100), "stretched by 5% in width"),
        (shapely.box(0, 0, 100, 101), "stretched by 1.0% in height"),
        (shapely.box(0, 0, 230, 100), "stretched by 15% in width"),
        (affinity.skew(SQUARE, 5), "sheared by 5.0°"),
    ],
)
def test_a_near_tangram_is_refused_with_the_amount(shape, amount):
    solution = solve(shape)
    assert (solution.status, solution.pieces) == ("no_solution", ())
    assert amount in solution.message


def test_stretched_figures_are_refused_as_polygons_and_as_pictures():
    for k, figure in enumerate(generate(15, seed=4)):
        rings, (width, height) = placed(figure, 60, 25 * k)
        region = affinity.scale(affinity.rotate(silhouette_of(figure), 25 * k), 1.1, 1)
        wide = picture([ring * [1.1, 1] for ring in rings], (int(1.1 * width), height))
        assert "stretched by 10% in width" in solve(region).message
        assert "stretched by" in solve(wide).message


def test_a_picture_of_a_nearly_square_rectangle_is_refused():
    page = np.zeros((400, 400), np.uint8)
    page[50:350, 40:355] = 255
    assert "stretched by 5% in width" in solve(page).message


def laid_by_hand(figure, slip, rng):
    rings = [p.vertices + np.multiply(p.center, slip) + rng.normal(0, slip / 4, 2) for p in figure]
    return silhouette_from_json({"polygons": [ring.tolist() for ring in rings]})


def test_pieces_laid_by_hand_are_solved():
    rng = np.random.default_rng(0)
    for figure in generate(20, seed=5):
        assert solve(laid_by_hand(figure, 0.02, rng)).status == "solved"


def test_only_an_exact_tangram_scores_one():
    assert (solve(SQUARE).fit.iou, solve(SQUARE).fit.deviation) == (1, 0)
    chipped = SQUARE - shapely.Polygon([(0, 0), (0.01, 0), (0, 0.01)])
    speckled = SQUARE | shapely.box(-1, 0, -0.8, 0.2)
    for region, deviation in ((chipped, 0.01 / 2**0.5), (speckled, 1)):
        fit = solve(region).fit
        assert fit.iou < 1
        assert fit.deviation == pytest.approx(deviation, rel=0.02)
        assert "99." in str(fit)


def test_a_hole_under_a_piece_is_a_deviation():
    pieces = solve(SQUARE).pieces
    holed = SQUARE - shapely.Point(pieces[0].center).buffer(0.2)
    fit = check_answer(holed, [(piece.kind, piece.vertices) for piece in pieces])
    assert fit.deviation == pytest.approx(0.2, abs=0.01)
    assert fit.faults == ("piece 1 (large_triangle) sticks out",)


def test_common_areas_and_distances_agree_with_geos():
    for figures in itertools.pairwise(generate(30, seed=6)):
        first, second = map(silhouette_of, figures)
        a, b = segments_of(first), segments_of(second)
        area = common_areas(a, np.zeros(len(a), int), b, np.zeros(len(b), int)).sum()
        assert area == pytest.approx(first.intersection(second).area, abs=1e-6)
        distance = farthest(a, b, 0.005)[0]
        assert second.buffer(distance + 0.006).covers(first)
        assert not second.buffer(distance - 0.001).covers(first)


def zigzag(count, width, height):
    """Long teeth side by side, which never cross."""
    teeth = [[k * width / count + k % 2 * height, k % 2 * height] for k in range(count)]
    return [*teeth, [width + height, -1], [0, -1]]


@pytest.mark.parametrize(
    "polygons",
    [
        [np.random.default_rng(0).random((4900, 2)).tolist()],
        np.random.default_rng(0).random((1600, 3, 2)).tolist(),
        [zigzag(4900, 1, 1)],
    ],
    ids=["scribble", "heap", "comb"],
)
def test_tangled_polygons_are_refused_before_any_union(polygons):
    with pytest.raises(InputError, match="too tangled"):
        silhouette_from_json({"polygons": polygons})


def test_a_comb_is_refused_without_sealing_or_measuring_its_teeth():
    teeth = [[k / 4900, 1 + k % 2] for k in range(4900)]
    comb = silhouette_from_json({"polygons": [[*teeth, [1, 0], [0, 0]]]})
    assert "too thin" in solve(comb, timeout=600).message
    answer = [(piece.kind, piece.vertices) for piece in solve(SQUARE).pieces]
    assert "outline is far longer" in check_answer(comb, answer).faults[0]


def test_polygons_may_lie_far_from_the_origin_but_not_be_vanishingly_small():
    rings = [piece.vertices for piece in generate(1)[0]]
    far = silhouette_from_json({"polygons": [(ring + 1e8).tolist() for ring in rings]})
    assert solve(far).fit.iou == 1
    with pytest.raises(InputError, match="at least 1e-30 across"):
        silhouette_from_json({"polygons": [(ring * 1e-120).tolist() for ring in rings]})


def test_many_vertices_or_tiles_that_are_no_tangle_are_solved():
    dense = shapely.get_coordinates(SQUARE.segmentize(0.0025)).tolist()
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    tiles = [(corners + cell).tolist() for cell in np.ndindex(20, 20)]
    for polygons in ([dense], tiles):
        assert solve(silhouette_from_json({"polygons": polygons}), timeout=600).fit.iou == 1


def test_the_datasets_figures_are_those_of_its_first_release():
    digest = hashlib.sha256()
    for poses in itertools.islice(distinct_figures(0), 40):
        digest.update(draw_pair(poses)[1].tobytes())
    assert digest.hexdigest()[:16] == "99b9827292223d1d"
