import itertools
import json

import numpy as np
import pytest
import shapely
from figures import picture, placed
from test_solver import convex_lattice_polygons

from tangram_jax import InputError, check_answer, generate, load_pieces, silhouette_of, solve
from tangram_jax.geometry.sets import NAMES

BOX = [[0, 0], [1, 0], [1, 1], [0, 1]]
TEE = shapely.box(0, 3, 3, 4) | shapely.box(1, 0, 2, 3)
PENTOMINOES = ("IPPYYYYVVV", "IPPXYLLLLV", "IPXXXFZZLV", "ITWXFFFZUU", "ITWWNNFZZU", "TTTWWNNNUU")


def document(**outlines):
    return {"pieces": [{"kind": k, "vertices": vertices} for k, vertices in outlines.items()]}


def pentominoes():
    def outline(name):
        cells = np.argwhere(np.array([list(row) for row in PENTOMINOES]) == name)
        union = shapely.union_all(shapely.box(*cells.T, *(cells.T + 1)))
        return shapely.get_coordinates(union.simplify(0)).tolist()

    return load_pieces(document(**{name: outline(name) for name in "FILNPTUVWXYZ"}))


def assert_tiles(pieces, region, share):
    polygons = [shapely.Polygon(piece.vertices) for piece in pieces]
    union = shapely.union_all(polygons, grid_size=1e-7)
    assert union.area == pytest.approx(sum(polygon.area for polygon in polygons), rel=share)
    assert shapely.symmetric_difference(union, region, grid_size=1e-7).area < share * region.area


@pytest.mark.parametrize("name", NAMES)
def test_generated_figures_of_each_bundled_set_are_solved_exactly_and_from_pictures(name):
    for figure in generate(6, seed=2, pieces=name):
        region = silhouette_of(figure)
        assert region.area == pytest.approx(8, rel=1e-5)
        solution = solve(region, timeout=600, pieces=name)
        assert solution.fit.iou == 1
        assert_tiles(solution.pieces, region, 1e-4)

        rings, size = placed(figure, 90, 20, mirrored=True)
        solution = solve(picture(rings, size, ["black"] * len(rings)), timeout=600, pieces=name)
        assert_tiles(solution.pieces, shapely.union_all([*map(shapely.Polygon, rings)]), 0.03)


def test_sei_shonagons_pieces_make_sixteen_convex_figures():
    solutions = [solve(shape, pieces="sei_shonagon") for shape in convex_lattice_polygons()]
    assert sum(solution.status == "solved" for solution in solutions) == 16


def test_the_stomachions_square_has_536_solutions():
    solution = solve(shapely.box(0, 0, 12, 12), timeout=600, find_all=True, pieces="stomachion")
    assert (solution.up_to_symmetry, len(solution.solutions)) == (536, 8 * 536)


def test_the_t_has_one_solution_and_its_mirror_image():
    solution = solve(TEE, find_all=True, pieces="t_puzzle")
    assert (solution.up_to_symmetry, len(solution.solutions)) == (1, 2)
    assert "not made of these pieces" in solve(shapely.box(0, 0, 1, 1), pieces="t_puzzle").message


def test_the_pentominoes_fill_a_strip_of_three_by_twenty_in_two_ways():
    strip = shapely.box(0, 0, 20, 3)
    solution = solve(strip, timeout=600, find_all=True, pieces=pentominoes())
    assert (solution.up_to_symmetry, len(solution.solutions)) == (2, 8)
    assert_tiles(solution.pieces, strip, 1e-6)


def test_concave_pieces_are_generated_without_overlap():
    for figure in generate(20, pieces=pentominoes()):
        assert silhouette_of(figure).area == pytest.approx(8, rel=1e-5)


def test_congruent_pieces_keep_their_names_but_swapping_them_is_no_new_solution():
    halves = document(a=[[0, 0], [2, 0], [0, 1]], b=[[5, 5], [5, 7], [6, 5]])
    solution = solve(shapely.box(0, 0, 20, 10), find_all=True, pieces=halves)
    assert [[piece.kind for piece in pieces] for pieces in solution.solutions] == [["a", "b"]] * 2


def test_an_answer_keeps_a_vertex_that_lies_within_a_side():
    pieces = document(a=[[0, 0], [1, 0], [3, 0], [3, 1], [0, 1]], b=[*BOX, BOX[0]])
    solution = solve(shapely.box(0, 0, 4, 1), pieces=pieces)
    assert [len(piece.vertices) for piece in solution.pieces] == [5, 4]
    answer = [(piece.kind, piece.vertices[::-1]) for piece in solution.pieces]
    assert check_answer(shapely.box(0, 0, 4, 1), answer, pieces).iou == 1


def test_a_set_with_too_few_figures_says_so():
    with pytest.raises(InputError, match="only 1 different figure"):
        generate(2, habit="sprawling", pieces=document(a=BOX))


CIRCLE = [[np.cos(turn), np.sin(turn)] for turn in np.arange(65) * np.pi / 33]


@pytest.mark.parametrize(
    ("piece", "message"),
    [
        ({"vertices": [[0, 0], [1, 1], [1, 0], [0, 1]]}, "'odd' crosses"),
        ({"vertices": [[0, 0], [0.1, 0.1], [0.3, 0.3]]}, "'odd' has no area"),
        ({"vertices": [[1, 1]] * 3}, "'odd' has no area"),
        ({"vertices": [[0, 0], [1, 0], [0, 1e-4]]}, "'odd' has next to no area"),
        ({"vertices": [[0, 0], [1e-200, 0], [0, 1e-200]]}, "'odd' has"),
        ({"vertices": BOX[:2]}, "'odd': expected a list of three"),
        ({"vertices": CIRCLE}, "'odd' has 65 vertices; the limit is 64"),
        ({"vertices": BOX, "count": 10**30}, "pieces; the limit is 32"),
        ({"vertices": BOX, "count": 0}, "'odd': `count`"),
        ({"vertices": BOX, "count": "2"}, "'odd': `count`"),
        ({"vertices": BOX, "cuont": 2}, "unknown key 'cuont'"),
        ({"vertices": BOX, "kind": "box"}, "'box' is listed 2 times"),
    ],
)
def test_a_bad_piece_is_named(piece, message):
    with pytest.raises(InputError, match=message):
        load_pieces({"pieces": [{"kind": "box", "vertices": BOX}, {"kind": "odd", **piece}]})


def test_the_commands_take_a_set(run, tmp_path):
    corner = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]
    pieces = {"pieces": [{"kind": "<ell>", "count": 9, "vertices": corner}]}
    (tmp_path / "ells.json").write_text(json.dumps(pieces))
    flag, puzzle = "--pieces=ells.json", "out/puzzles/0-0001.png"
    assert run("tangram", "generate", "--count=1", "--life_size", flag).returncode == 0
    assert run("tangram", "check", flag, puzzle, "out/solutions/0-0001.json").returncode == 0
    answer = json.loads(run("tangram", "solve", "--json", "--all", "--hint=8", flag, puzzle).stdout)
    assert [piece["kind"] for piece in answer["pieces"]] == ["<ell>"] * 8
    assert answer["up_to_symmetry"] >= 1
    unknown = run("tangram", "solve", "--pieces=stomach", puzzle)
    assert unknown.returncode == 2
    assert "stomachion, t_puzzle" in unknown.stderr


@pytest.mark.parametrize("name", ["t6II", "tr"])
def test_the_judge_accepts_every_answer_for_published_sets(judged, shared, name):
    folder = shared / "dissections" / name
    files = itertools.islice(sorted(folder.glob("*.png")), 8)
    verdict = judged("tangram", "dissection_judge.py", files, f"--pieces={folder}/pieces.json")
    assert verdict.startswith("8/8 valid, 0 wrong")
