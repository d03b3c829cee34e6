"""The formulas by which a construction follows when its free points are dragged."""

from collections.abc import Mapping
from typing import Any

from construct_search.formats.text.family import Family
from construct_search.geometry.shapes import Circle, Point, Shape, Straight, kind_of
from construct_search.geometry.tracing import Tape
from construct_search.model.construction import Construction
from construct_search.model.replay import carrier_meetings, replay
from construct_search.model.steps import Step
from construct_search.model.vocabulary import NEAR, SCALE
from construct_search.render.diagram import View, object_key


def _meeting(step: Step, figure: Mapping[str, Any], tape: Tape) -> Point:
    """An intersection keeps to its side; but of two, where one is marked, it stays the other."""
    curves = [figure[name] for name in step.inputs]
    found = carrier_meetings(*curves, SCALE)  # type: ignore[call-arg]
    at, *others = sorted(found, key=lambda p: abs(tape.now(p) - step.at))
    for marked in (shape.at for shape in figure.values() if isinstance(shape, Point)):
        if others and abs(tape.now(marked) - tape.now(others[0])) < NEAR:
            at += others.pop() - marked
    for curve in curves:
        if isinstance(curve, Straight):
            curve.nearest(at)  # its comparisons keep the point within a segment or a ray
    return Point(at)


def _rows_of(shape: Shape, tape: Tape) -> dict[str, Any]:
    match shape:
        case Point(at):
            numbers: list[Any] = [at]
        case Straight(_, a, b):
            numbers = [a, b]
        case Circle(center, radius):
            numbers = [center, radius]
    return {"kind": kind_of(shape), "rows": [_places(number, tape) for number in numbers]}


def _places(number: Any, tape: Tape) -> list[int]:
    return [tape.place_of(part) for part in tape.parts_of(number)]


def motion_of(construction: Construction, family: Family, view: View) -> dict[str, Any]:
    """What the player needs, in pixels. An object exists while its conditions are positive."""
    tape, grips = Tape(), {}

    def grip(name: str, at: complex) -> Any:
        grips[name] = tape.variable(view.of(Point(at)).at)  # type: ignore[union-attr]
        return (grips[name] - view.shift) / view.zoom

    member = family.member(lambda name, _: grip(name, family.usual.handles[name]))
    figure, conditions = dict(member.problem.given), {}
    of_givens, tape.conditions = tape.conditions, []
    for step in construction.steps:
        if step.op == "intersect":
            figure[step.id] = _meeting(step, figure, tape)
        else:
            figure = replay(figure, [step], SCALE, lambda at, name=step.id: grip(name, at))  # type: ignore[misc]
        conditions[step.id], tape.conditions = tape.conditions, []
    objects = [
        _rows_of(view.of(shape), tape) | {"name": name, "conditions": conditions.get(name, [])}
        for name, shape in figure.items()
    ]
    picked = [step for step in construction.steps if step.op == "free_point"]
    hosts = {**member.hosts, **{step.id: figure[step.inputs[0]] for step in picked if step.inputs}}
    keys = {step.id: object_key(list(figure).index(step.id)) for step in picked}
    shown = {o["name"]: o["rows"][0] for o in objects if o["name"] in hosts}
    return {
        "grips": [
            {
                "held": (held := _places(at, tape)),
                "shown": shown.get(name, held),  # on a curve, where the point lands
                "host": _rows_of(view.of(hosts[name]), tape) if name in hosts else None,
                "key": keys.get(name),  # of the dot that it appears with
            }
            for name, at in grips.items()
        ],
        "conditions": of_givens,
        "objects": objects,
        "goals": [[_rows_of(view.of(s), tape) for s in goal] for goal in member.problem.goals],
        "rows": tape.rows,
    }
