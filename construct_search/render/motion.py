"""The formulas by which a construction follows when its free points are dragged."""

from typing import Any

from construct_search.geometry.shapes import Circle, Point, Shape, Straight, kind_of
from construct_search.geometry.tolerances import SCALE
from construct_search.geometry.tracing import Tape
from construct_search.model.construction import Construction
from construct_search.model.replay import carry_out
from construct_search.model.statement import Statement, evaluate, hosts_of
from construct_search.render.diagram import View, object_key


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


def motion_of(construction: Construction, statement: Statement, view: View) -> dict[str, Any]:
    """What the player needs, in pixels. An object exists while its conditions are positive."""
    tape, grips = Tape(), {}

    def grip(name: str, at: complex) -> Any:
        grips[name] = tape.variable(view.of(Point(at)).at)  # type: ignore[union-attr]
        return (grips[name] - view.shift) / view.zoom

    places = {name: grip(name, statement.places[name]) for name in statement.given_handles}
    stated = evaluate(statement, {**statement.places, **places})
    figure, conditions, of_givens = dict(stated.given), {}, list(tape.conditions)
    for step in construction.steps:
        made = carry_out(
            step, figure, SCALE, grip(step.id, step.at) if step.op == "free_point" else 0j
        )
        figure[step.id] = made.shape
        margins = [made.margin, *(room for _, room in made.clearances)]
        conditions[step.id] = [_places(margin, tape)[0] for margin in margins]
    objects = [
        _rows_of(view.of(shape), tape) | {"name": name, "conditions": conditions.get(name, [])}
        for name, shape in figure.items()
    ]
    picked = [step for step in construction.steps if step.op == "free_point"]
    hosts = hosts_of(statement, stated, places)
    hosts |= {step.id: figure[step.inputs[0]] for step in picked if step.inputs}  # type: ignore[misc]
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
        "goals": [[_rows_of(view.of(s), tape) for s in goal] for goal in stated.goals],
        "rows": tape.rows,
    }
