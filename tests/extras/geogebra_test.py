"""Opens exported files in the real GeoGebra, and drags their points: `make test-geogebra`."""

import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from figures import EVERY_KIND_OF_GIVEN

from construct_search import Point, Straight, draw, from_text, load, solve
from construct_search.geometry.crossings import distance_to_cover
from construct_search.model.construction import carried_out
from construct_search.model.replay import replay


@pytest.fixture(scope="module")
def geogebra():
    command = ["xvfb-run", "-a", "timeout", "900", "java", "-Dfile.encoding=UTF-8", "-cp"]
    command += ["/usr/share/geogebra/geogebra.jar", Path(__file__).with_name("Drag.java")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:

        def places_after(*orders):
            """Where each object is, by the name that GeoGebra shows for it."""
            print(*orders, "list", file=process.stdin, flush=True)
            places = {}
            while (line := process.stdout.readline()) != "end\n":
                assert line, "GeoGebra has stopped"
                if line.startswith("object"):
                    _, x, y, is_defined, name = line[:-1].split("\t")
                    if is_defined == "true":
                        places[name.replace("\u200b", "")] = complex(float(x), -float(y))
            return places

        yield places_after


def opened(geogebra, construction, folder):
    draw(construction, folder / "figure.ggb")
    places = geogebra("open", folder / "figure.ggb")
    assert construction.objects.keys() <= places.keys()
    return places


def dragged(geogebra, label, start, shift):
    path = [start + shift * k / 8 for k in range(1, 9)]
    return geogebra(*(f"move {label} {at.real} {-at.imag}" for at in path))


def points_of(objects):
    return {name: shape.at for name, shape in objects.items() if isinstance(shape, Point)}


def agree(places, objects):
    points = points_of(objects)
    return {name: places[name] for name in points} == pytest.approx(points, abs=1e-5)


@pytest.mark.parametrize("textbook", [False, True])
@pytest.mark.parametrize("name", ["circle-in-square", "equilateral-triangle", "root-two"])
def test_a_construction_still_reaches_its_goal_when_dragged(geogebra, tmp_path, name, textbook):
    solution = solve(name, 60, textbook=textbook)
    assert agree(opened(geogebra, solution.construction, tmp_path), solution.construction.objects)
    handles = solution.family.usual.handles
    places = dragged(geogebra, "B", handles["B"], 25 - 40j)
    problem = solution.family.member((handles | {"B": handles["B"] + 25 - 40j}).get).problem
    figure = replay(problem.given, [replace(s, at=places[s.id]) for s in solution.steps], 200)
    assert agree(places, figure)
    for want in problem.goals[solution.goal]:
        assert min(distance_to_cover(have, want, 200) for have in figure.values()) < 1e-6


def test_every_kind_of_given_follows_as_its_text_says(geogebra, tmp_path):
    problem, family, _ = from_text(EVERY_KIND_OF_GIVEN)
    construction = carried_out(problem.given, [], [], family=family)
    assert agree(opened(geogebra, construction, tmp_path), problem.given)
    handles = dict(family.usual.handles)
    for name in ("A", "C", "E"):
        places = dragged(geogebra, name, handles[name], 9 - 14j)
        handles |= {name: handles[name] + 9 - 14j} | {n: places[n] for n in family.usual.hosts}
        assert agree(places, family.member(handles.get).problem.given)


def test_coordinates_keep_their_incidences_and_names_stay_text(geogebra, tmp_path):
    names = {"A": '<&"%v\x01', "B": "B", "C": "x", "O": "$sin$"}
    given = {names.get(n, n): shape for n, shape in load("versines").problem.given.items()}
    given["M"] = Point((given["B"].at + given["x"].at) / 2)
    draw(carried_out(given, [], []), tmp_path / "figure.ggb")
    before = geogebra("open", tmp_path / "figure.ggb")
    after = dragged(geogebra, "B", before["B"], 30 - 20j)
    corners = [after[name] for name in ('<&"%v\ufffd', "B", "x")]
    radii = [abs(corner - after["$sin$"]) for corner in corners]
    assert after["B"] == pytest.approx(before["B"] + 30 - 20j)
    assert radii == pytest.approx([radii[0]] * 3)
    assert Straight("segment", *corners[1:]).nearest(after["M"]) == pytest.approx(after["M"])
