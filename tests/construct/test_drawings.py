"""SVG drawings and GeoGebra files as problems. Those in `geogebra/` were saved by GeoGebra 5.4."""

import json
import zipfile
from pathlib import Path

import pytest

from construct_search import Circle, InputError, Point, from_text, load, solve
from construct_search.geometry.crossings import distance_to_cover
from construct_search.model.vocabulary import angle_bisector, incircle

SAVED = Path(__file__).parent.parent / "geogebra"


def test_geogebras_own_blue_is_no_goal_and_helpers_are_no_givens():
    problem = load(SAVED / "incircle.ggb").problem
    assert set(problem.given) == {*"ABCabc"}
    assert problem.given["B"] == Point(7.1 - 1.26j)
    wanted = incircle(*(problem.given[name] for name in "ABC"))
    assert distance_to_cover(problem.goals[0][0], wanted, 1) < 1e-12


def test_with_no_colour_the_last_construction_is_the_goal():
    solution = solve(SAVED / "bisector.ggb", 200)
    vertex, first, second = solution.problem.given.values()
    assert (first.kind, first.a, first.b) == ("ray", 1 - 1j, -3.14 - 2.72j)
    wanted = angle_bisector(Point(first.b), vertex, Point(second.b))
    assert distance_to_cover(solution.problem.goals[0][0], wanted, 1) < 1e-12
    assert solution.moves == 4


def test_a_polygons_sides_get_their_ends():
    problem = load(SAVED / "hexagon.ggb").problem
    assert list(problem.given) == ["A_1", "A_12", "f"]
    sides = [abs(shape.b - shape.a) for shape in problem.goals[0] if not isinstance(shape, Point)]
    assert sides == pytest.approx([abs(2.3 + 0.7j)] * 6)


def test_blue_is_preferred_unless_a_colour_is_named():
    blue, red = (load(SAVED / "tangent.ggb", colour).problem for colour in (None, "red"))
    assert blue.given["c"] == Circle(-1j, 3)
    assert abs(blue.goals[0][0].offset(-1j)) == pytest.approx(3)
    assert red.goals[0][0].at == pytest.approx((red.given["P"].at - 1j) / 2)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("other.xml", "", "holds no geogebra.xml"),
        ("geogebra.xml", "<geogebra>", "malformed"),
        ("geogebra.xml", "<geogebra><construction/></geogebra>", "no goal"),
        ("geogebra.xml", " " * (9 << 20), "past the limit"),
        (None, "", "malformed"),
    ],
    ids=["stranger", "cut short", "empty", "huge", "no archive"],
)
def test_an_unusable_geogebra_file_says_why(tmp_path, name, content, cause):
    (path := tmp_path / "bad.ggb").write_text("not an archive")
    if name:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, content)
    with pytest.raises(InputError, match=cause):
        load(path)


ALTITUDE = """<svg xmlns="http://www.w3.org/2000/svg" width="12cm" viewBox="-50 -20 400 300">
<style>.goal { stroke: blue }  text { font: 16px Helvetica }</style>
<g transform="translate(10 0)" stroke="black" stroke-width="1.5" fill="none">
  <path d="M0 220H290L82 30z"/><line class="goal" x1="82" y1="30" x2="82" y2="220"/>
  <circle cx="150" cy="100" r="80" opacity="0"/>
</g>
<circle cx="10" cy="220" r="3"/><circle cx="300" cy="220" r="3"/><circle cx="92" cy="30" r="3"/>
<text x="-10" y="238">P</text><text x="308" y="238">Q</text><text x="86" y="18">R</text>
</svg>"""


def test_an_svg_is_read_as_shown_in_its_own_units_and_letters(tmp_path):
    (path := tmp_path / "altitude.svg").write_text(ALTITUDE)
    reading = load(path)
    assert not reading.doubt
    corners = [reading.problem.given[name].at for name in "PQR"]
    assert corners == pytest.approx([10 + 220j, 300 + 220j, 92 + 30j], abs=0.1)
    assert len(reading.problem.given) == 6
    assert abs((reading.problem.goals[0][0].direction / (corners[1] - corners[0])).real) < 1e-12


def test_read_writes_words_for_drawings_and_coordinates(run, tmp_path):
    (tmp_path / "altitude.svg").write_text(ALTITUDE)
    given = {"A": {"point": [0, 0]}, "B": {"point": [4, 0]}}
    typed = {"given": given, "goals": [[{"point": [2, 3.464]}]], "tools": ["circle"]}
    (tmp_path / "typed.json").write_text(json.dumps(typed))
    result = run("construct", "read", "altitude.svg", "typed.json", SAVED / "incircle.ggb")
    assert result.returncode == 0
    texts = {path.name.split(".")[0]: path.read_text() for path in tmp_path.glob("out/*.txt")}
    assert "given point R at" in texts["altitude"]
    assert texts["incircle"].count("touches") == 3
    assert from_text(texts["typed"]).tools == ("circle",)
    assert [path.name for path in tmp_path.glob("out/*.png")] == ["altitude.overlay.png"]
