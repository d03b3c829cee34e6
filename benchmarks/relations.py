"""Scores the inference of exact relations.

`rounded` reads the real levels' JSON at fewer decimals, and `pictures` the real pictures. A
reading is right if its conditions, solved for the true givens, give the true goal. `solved`
searches the easy levels, rounded, for the judge. `chance` counts the random diagrams, with no
relation, that are accepted.
"""

import cmath
import functools
import json
import math
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from absl import app, flags
from common import SHARED, judge
from degrading import DEGRADATIONS, View, spoilt, view_of

from construct_search import Circle, InputError, Point, Problem, Straight, read_picture, solve
from construct_search.formats.problems import problem_from_json, problem_to_json
from construct_search.geometry.crossings import distance_to_cover
from construct_search.geometry.shapes import Shape
from construct_search.infer.numbers import read_rounded
from construct_search.infer.reading import Reading
from construct_search.infer.rounding import rounding_of
from construct_search.model.expressions import Places, parts, value_of
from construct_search.model.relations import equal
from construct_search.model.statement import Figure, Statement, evaluate
from construct_search.pipeline.solution import solution_to_json
from construct_search.pipeline.sources import reader_named
from construct_search.render import diagram
from puzzle_io.drawing import to_image

PARTS = flags.DEFINE_list("parts", ["rounded", "solved", "pictures", "chance"], "What to measure.")
FILES = flags.DEFINE_string("files", "*/*", "A pattern under constructions/, with no suffix.")
DECIMALS = flags.DEFINE_list("decimals", ["2", "6"], "For the rounded levels.")
EASY = flags.DEFINE_integer("easy", 4, "The longest record of a level that is solved as well.")
DEGRADE = flags.DEFINE_list("degrade", [""], f"Spoil the pictures: {', '.join(DEGRADATIONS)}.")
READER = flags.DEFINE_string("reader", "fit", "Or mask_rcnn.")
TIMEOUT = 60.0
COUNT = flags.DEFINE_integer("count", 600, "Random diagrams.")
EXACT, ROUGHLY, SCALE = 1e-6, 0.05, 200.0  # pixels


def _true_givens(statement: Statement, truth: dict[str, Any], view: View) -> dict[str, Shape]:
    """Each given as the judge binds it, in the picture's own pixels."""
    rules, true = judge("construction_judge"), problem_from_json(truth).given
    read = {name: view.undone(shape) for name, shape in statement.problem.given.items()}
    bound = rules.true_givens(problem_to_json(replace(statement.problem, given=read)), truth)
    by_value = {repr(rules.parse(truth["given"][name])): true[name] for name in true}
    return {name: view.of(by_value[repr(shape)]) for name, shape in bound.items()}


def _on_true_figure(statement: Statement, given: dict[str, Shape]) -> tuple[Figure, float]:
    """The figure that best meets the conditions, and by how much it fails to."""
    start = np.array([*statement.places.values()], complex)

    defined = [  # the way that a given is made says something too, unless it is a bare radius
        (name, made)
        for name, role, made in statement.definitions
        if role == "given" and not any(isinstance(part, Fraction) for part in parts(made))
    ]

    def placed(shifts: np.ndarray) -> Places:
        return dict(zip(statement.places, (start + shifts.view(complex)).tolist(), strict=True))

    def figure(shifts: np.ndarray) -> Figure:
        return evaluate(statement, placed(shifts), bound=given)

    def misses(shifts: np.ndarray) -> list[float]:
        found = figure(np.ascontiguousarray(shifts))
        made = (equal(value_of(e, found.values, placed(shifts)), given[n]) for n, e in defined)  # type: ignore[arg-type]
        measures = (*found.assumptions, *found.conditions, *made)
        return [0.0, *(x for measure in measures for x in measure.equalities)]

    shifts = np.zeros(2 * len(start))
    for _ in range(8):
        shifts = shifts - np.linalg.lstsq(_slopes(misses, shifts), misses(shifts), 1e-6)[0]
    return figure(shifts), max(map(abs, misses(shifts)))


def _slopes(function: Callable[[np.ndarray], list[float]], at: np.ndarray) -> np.ndarray:
    ahead = np.array([function(at + step) for step in 1e-5 * np.eye(len(at))])
    return (ahead - function(at)).T / 1e-5


def _whole(shape: Shape) -> Shape:
    return Straight("line", shape.a, shape.b) if isinstance(shape, Straight) else shape


def outcome(reading: Reading | None, truth: dict[str, Any], view: View) -> str:
    """ "right", "refused" or "wrong", with the reason."""
    if not reading or reading.doubt:
        return f"refused: {reading.doubt if reading else 'too large'}"
    given = _true_givens(reading.statement, truth, view)
    if len(given) < len(reading.problem.given):
        return "wrong: a given is not in the true figure"
    is_bare = reading.statement.is_bare
    figure, miss = (reading.problem, 0) if is_bare else _on_true_figure(reading.statement, given)
    if miss > EXACT:
        return f"wrong: the relations miss by {miss:.2g}"
    for goal in figure.goals:
        gaps = (
            max(
                min(distance_to_cover(_whole(s), view.of(want), SCALE) for s in goal)
                for want in true
            )
            for true in problem_from_json(truth).goals
        )
        if min(gaps) > (ROUGHLY if is_bare else EXACT):
            return "wrong: the goal is another"
    return "right, though only as coordinates:" if reading.statement.is_bare else "right"


def _score(title: str, suffix: str, read: Callable[[Path], Reading | None]) -> None:
    tallies: dict[str, Counter[str]] = {}
    times = []
    for file in sorted(Path(SHARED.value, "constructions").glob(FILES.value + suffix)):
        began = time.process_time()
        try:
            reading = read(file)
        except InputError as error:
            reading, result = None, f"refused: {error}"
        else:
            times.append(time.process_time() - began)
            truth = json.loads(file.with_suffix(".json").read_text())
            result = outcome(
                reading, truth, view_of(file, title, reading.size if reading else (0, 0))
            )
        tallies.setdefault(file.parent.name, Counter())[result.split(":")[0]] += 1
        if result != "right":
            print(f"  {file.stem}: {result} {'; '.join(reading.relations if reading else ())}")
    for folder, tally in tallies.items():
        print(f"{title}, {folder}: {dict(tally)}")
    print(f"{title}: CPU median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


def _rounded(file: Path, decimals: int) -> Problem:
    document = json.loads(file.read_text(), parse_float=lambda x: round(float(x), decimals))
    return problem_from_json(document)


def _read_at(decimals: int, file: Path) -> Reading | None:
    rounding = rounding_of(problem := _rounded(file, decimals))
    return read_rounded(problem, rounding) if rounding else None


def _read_spoilt(degradation: str, file: Path) -> Reading:
    return read_picture(spoilt(file, degradation), reader=reader_named(READER.value))


def _solve_rounded(decimals: int) -> None:
    rules, tally = judge("construction_judge"), Counter[str]()
    for file in sorted(Path(SHARED.value, "constructions").glob("euclidea/*.json")):
        truth = json.loads(file.read_text())
        if truth["best_known"] > EASY.value:
            continue
        answer = solution_to_json(solution := solve(_rounded(file, decimals), TIMEOUT))
        fault = rules.fault(answer, truth) if solution.construction else solution.message
        is_at_record = not fault and solution.moves <= truth["best_known"]
        is_wrong = bool(fault and solution.construction)
        tally.update({"levels": 1, "at record": int(is_at_record), "wrong": int(is_wrong)})
        if not is_at_record:
            print(f"  {file.stem}: {fault or solution.moves}")
    print(f"{decimals} decimals, solved and judged: {dict(tally)}")


def _random_problems(rng: random.Random) -> Iterator[tuple[str, list[Shape], Shape]]:
    """One of each kind, with a goal that has one freedom."""
    middle, turn = 320 + 240j, rng.uniform(0, math.tau)
    a, b, c = (
        middle + cmath.rect(rng.uniform(130, 220), turn + math.tau * k / 3 + rng.uniform(-0.5, 0.5))
        for k in range(3)
    )
    between, points = a + (b - a) * rng.uniform(0.1, 0.9), [Point(p) for p in (a, b, c)]
    sides = [Straight("segment", p, q) for p, q in ((a, b), (b, c), (c, a))]
    ray = Straight("ray", a, a + (b - a) * cmath.rect(1, rng.uniform(0.2, 2.9)))
    rim = middle + (a - middle) * cmath.rect(1, rng.uniform(0.4, 2.9))
    circle: list[Shape] = [Point(middle), points[0], Circle(middle, abs(a - middle))]
    yield "point on a segment", [*points[:2], sides[0]], Point(between)
    yield "line from a corner", [*points, *sides], Straight("segment", c, between)
    yield "ray at an angle", [points[0], Straight("ray", a, b)], ray
    yield "chord", circle, Straight("segment", a, rim)
    yield "line through a point", [*points], Straight("line", c, between)
    yield "circle about a point", [*points, sides[0]], Circle(c, rng.uniform(30, 110))


def _chance() -> None:
    rng, tried, accepted = random.Random(0), Counter[str](), Counter[str]()
    while tried.total() < COUNT.value:
        for kind, given, goal in _random_problems(rng):
            items = [diagram.Item(goal, diagram.GOAL, 2)]
            items += [diagram.Item(shape, "#000000", 2) for shape in given]
            try:
                reading = read_picture(to_image(diagram.draw_items(items)))
            except InputError:  # a goal that cannot be seen puts no relation to the test
                continue
            tried[kind] += 1
            if not reading.doubt:
                accepted[kind] += 1
                print(f"  {kind}: {'; '.join(reading.relations)}")
    print(f"chance: {accepted.total()} of {tried.total()} accepted {dict(accepted)}")


def main(_: list[str]) -> None:
    for decimals in map(int, DECIMALS.value * ("rounded" in PARTS.value)):
        _score(f"{decimals} decimals", ".json", functools.partial(_read_at, decimals))
    for decimals in map(int, DECIMALS.value * ("solved" in PARTS.value)):
        _solve_rounded(decimals)
    if "pictures" in PARTS.value:
        for name in DEGRADE.value:
            _score(name or "pictures", ".png", functools.partial(_read_spoilt, name))
    if "chance" in PARTS.value:
        _chance()


if __name__ == "__main__":
    app.run(main)
