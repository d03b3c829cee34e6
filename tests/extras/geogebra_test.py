"""Opens exported files in the real GeoGebra, and drags their points: `make test-geogebra`.

GEOGEBRA_APPS names the folder of GeoGebra's Math Apps Bundle that has `deployggb.js`; that runs in
Chromium. Debian's GeoGebra 4.0 refuses newer formats, so it gets each file relabelled as 4.0.
"""

import base64
import os
import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from figures import EVERY_KIND_OF_GIVEN
from pages import saved, visit

from construct_search import Point, Step, Straight, draw, from_text, load
from construct_search.geometry.tolerances import SCALE
from construct_search.model.construction import carried_out, construction_of, misses
from construct_search.model.replay import carry_out
from construct_search.model.statement import evaluate
from construct_search.model.steps import Choice

APPLET = """<div id="app"></div><script src="{0}/deployggb.js"></script><script>
const app = new GGBApplet({{appName: "classic", appletOnLoad: (api) => (window.api = api)}}, true);
app.setHTML5Codebase("{0}/HTML5/5.0/web3d/");
app.inject("app");
</script>"""
LIST = """api.getAllObjectNames().filter((label) => api.isDefined(label)).map((label) => {
    const kind = api.getObjectType(label);
    const place = kind === "point" ? [api.getXcoord(label), api.getYcoord(label)] : [0, 0];
    return [api.getCaption(label) || label, kind, ...place];
})"""


class Web:
    def __init__(self, page):
        self.page = page

    def open(self, path):
        content = base64.b64encode(path.read_bytes()).decode()
        self.page.evaluate("data => new Promise((done) => api.setBase64(data, done))", content)

    def move(self, label, x, y):
        self.page.evaluate("([label, x, y]) => api.setCoords(label, x, y)", [label, x, y])

    def tick(self, label):
        self.page.evaluate("label => api.setValue(label, 1)", label)

    def objects(self):
        return self.page.evaluate(LIST)


class Desktop:
    def __init__(self, process):
        self.process = process

    def order(self, *words):
        print(*words, file=self.process.stdin, flush=True)

    def open(self, path):
        content = zipfile.ZipFile(path).read("geogebra.xml")
        with zipfile.ZipFile(older := path.with_stem("older"), "w") as archive:
            archive.writestr("geogebra.xml", content.replace(b'format="5.0"', b'format="4.0"'))
        self.order("open", older)

    def move(self, label, x, y):
        self.order("move", label, x, y)

    def tick(self, label):
        self.order("tick", label)

    def objects(self):
        self.order("list")
        while (line := self.process.stdout.readline()) != "end\n":
            assert line, "GeoGebra has stopped"
            if line.startswith("object"):
                yield line[:-1].split("\t")[1:]


@pytest.fixture(scope="module", params=["web", "desktop"])
def geogebra(request, tmp_path_factory):
    if request.param == "web":
        if not (folder := os.environ.get("GEOGEBRA_APPS")):
            pytest.skip("GEOGEBRA_APPS is not set")
        page = request.getfixturevalue("browser").new_context(offline=True).new_page()
        visit(page, APPLET.format(Path(folder).resolve().as_uri()), tmp_path_factory.mktemp("app"))
        page.wait_for_function("window.api", timeout=300_000)
        yield Web(page)
        return
    command = ["xvfb-run", "-a", "timeout", "900", "java", "-Dfile.encoding=UTF-8", "-cp"]
    command += ["/usr/share/geogebra/geogebra.jar", Path(__file__).with_name("Drag.java")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        yield Desktop(process)


def places_in(geogebra):
    """Where each point is, by the name that GeoGebra shows for it. Other objects are at None."""
    return {
        name.replace("\u200b", ""): complex(float(x), -float(y)) if kind == "point" else None
        for name, kind, x, y in geogebra.objects()
    }


def opened(geogebra, construction, folder):
    draw(construction, folder / "figure.ggb")
    geogebra.open(folder / "figure.ggb")
    return places_in(geogebra)


def dragged(geogebra, label, start, end):
    for k in range(1, 5):
        at = start + (end - start) * k / 4
        geogebra.move(label, at.real, -at.imag)
    return places_in(geogebra)


def assert_agree(places, objects):
    assert objects.keys() <= places.keys()
    points = {name: shape.at for name, shape in objects.items() if isinstance(shape, Point)}
    assert {name: places[name] for name in points} == pytest.approx(points, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "corner", "shifts"),
    [
        ("circle-in-square-0.2.0", "B", [25 - 40j, -400 + 90j]),
        ("circumcircle-0.2.0", "C", [-250 + 60j, 100 + 450j]),
        ("tangent-0.2.0", "P", [-40 + 60j, 400 - 30j]),
        ("triangle-asa", "A", [-60 - 80j]),
        ("copy-angle", "R", [30 - 90j, -200 + 10j]),
        ("incircle", "C", [-250 - 60j, 100 + 550j, 330 - 20j]),
    ],
)
def test_every_crossing_follows_the_steps_own_rules(geogebra, tmp_path, name, corner, shifts):
    construction = saved(name)
    statement, places = construction.statement, opened(geogebra, construction, tmp_path)
    assert_agree(places, construction.objects)
    for end in (statement.places[corner] + shift for shift in shifts):
        places = dragged(geogebra, corner, places[corner], end)
        figure = evaluate(statement, statement.places | {corner: end})
        objects = dict(figure.given)
        for step in construction.steps:
            objects[step.id] = carry_out(step, objects, SCALE, places[step.id]).shape
        assert_agree(places, objects)
        assert (
            statement.unknowns
            or min(max(misses(objects, goal, SCALE)) for goal in figure.goals) < 1e-6
        )


def test_a_checkbox_takes_the_other_of_a_tentative_crossing(geogebra, tmp_path):
    statement = from_text("given segment AB; find point X; where AX = AB; where BX = AB")
    crossing = Step("X", "intersect", ("c1", "c2"), 0j, Choice("first", firmness="tentative"))
    steps = [Step("c1", "circle", ("A", "B")), Step("c2", "circle", ("B", "A")), crossing]
    before = opened(geogebra, construction_of(statement, steps), tmp_path)
    content = zipfile.ZipFile(tmp_path / "figure.ggb").read("geogebra.xml").decode()
    geogebra.tick(content.split('type="boolean" label="')[1].split('"')[0])
    assert places_in(geogebra)["X"] == pytest.approx(before["A"] + before["B"] - before["X"])


def test_every_kind_of_given_follows_as_its_text_says(geogebra, tmp_path):
    statement = from_text(EVERY_KIND_OF_GIVEN + "given p = midpoint(A, C)")  # not a vector
    given, handles = statement.problem.given, dict(statement.places)
    assert_agree(opened(geogebra, carried_out(given, [], [], (), statement), tmp_path), given)
    for name in ("A", "C", "E"):
        places = dragged(geogebra, name, handles[name], handles[name] + 9 - 14j)
        handles |= {n: places[n] for n in (name, "S", "T")}
        assert_agree(places, evaluate(statement, handles).given)


def test_coordinates_keep_their_incidences_and_words_stay_text(geogebra, tmp_path):
    names = {"A": '<&"%v\x01', "B": "B", "C": "x", "O": "$sin$"}
    given = {names.get(n, n): shape for n, shape in load("versines").problem.given.items()}
    given["M"] = Point((given["B"].at + given["x"].at) / 2)
    construction = replace(carried_out(given, [], []), assumed=('" + Delete[B] + "\\',))
    before = opened(geogebra, construction, tmp_path)
    after = dragged(geogebra, "B", before["B"], before["B"] + 30 - 20j)
    corners = [after[name] for name in ('<&"%v\ufffd', "B", "x")]
    radii = [abs(corner - after["$sin$"]) for corner in corners]
    assert {"text_{1}", "text_{2}"} <= after.keys()
    assert after["B"] == pytest.approx(before["B"] + 30 - 20j)
    assert radii == pytest.approx([radii[0]] * 3)
    assert Straight("segment", *corners[1:]).nearest(after["M"]) == pytest.approx(after["M"])
