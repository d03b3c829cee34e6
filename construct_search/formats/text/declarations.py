"""Reads `given`, `let` and `find` with a kind of figure, which bring new handles."""

import cmath
import contextlib
import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import lark

from construct_search.formats.text.draft import Draft, Sentence
from construct_search.formats.text.expressions import relation_named, typed
from construct_search.formats.text.figures import DECLARABLE, LONE_CIRCLE, lone_point
from construct_search.formats.text.syntax import (
    children_of,
    located,
    name_node,
    place_of,
    predicate_node,
)
from construct_search.geometry.shapes import Circle, Curve, Point, Straight
from construct_search.model.expressions import Call, Handle, Name, NoSuchFigure, value_of
from construct_search.model.statement import Condition, Role, Statement, evaluate
from construct_search.model.suggestions import suggestion
from construct_search.model.vocabulary import CENTIMETRE

FIRST_SHARE, NEXT_SHARE = 0.37, 0.38  # of a curve: by about the golden ratio, points spread out
INSET = 0.15  # of a segment, at each end
ORIGIN = 160 + 400j  # where the coordinates (0, 0) lie


class Declaration(NamedTuple):
    role: Role
    kind: str
    name: lark.Token
    predicate: lark.Tree | None = None  # such as "on m", "= 7 cm" or "= (1, 2)"
    position: lark.Tree | None = None  # "at" or "near" some pixels
    clause: lark.Tree | None = None  # "with" a centre, a radius or conditions
    adjective: lark.Token | None = None  # of a triangle


def corners_in(word: str) -> list[str]:
    """The names in a word such as AB'C1."""
    return re.findall(r"\w[\d'’′]*", word)


def _coordinate(node: lark.Tree) -> float:
    return value_of(typed(node, {}, float).expression, {}, {})  # type: ignore[return-value]


def _stated_places(position: lark.Tree, count: int, is_circle: bool) -> list[complex]:
    nodes = children_of(position)[1:]
    wanted = ["(x, y)", "radius"] if is_circle else ["(x, y)"] * count
    if ["(x, y)" if node.data == "pair" else "radius" for node in nodes] != wanted:
        raise located(position, f"expected {', '.join(wanted)}")
    places = [
        complex(*map(_coordinate, children_of(node))) for node in nodes if node.data == "pair"
    ]
    return [*places, places[0] + _coordinate(nodes[1])] if is_circle else places


def _handles(
    draft: Draft, declared: Declaration, names: Sequence[str], typical: Sequence[complex]
) -> list[Handle]:
    if not declared.position:
        return draft.handles(names, typical, is_stated=False)
    draft.is_in_pixels = True
    places = _stated_places(declared.position, len(typical), declared.kind == "circle")
    return draft.handles(names, places, is_stated=True)


def _typical_on(curve: Curve, number: int) -> complex:
    share = (FIRST_SHARE + NEXT_SHARE * number) % 1
    if isinstance(curve, Circle):
        return curve.center + curve.radius * cmath.rect(1, math.tau * share)
    return curve.a + (INSET + (1 - 2 * INSET) * share) * (curve.b - curve.a)


def _point_on(draft: Draft, declared: Declaration, host_node: lark.Tree) -> None:
    """It is kept on its curve by definition, where an unknown is by a condition."""
    host, name = typed(host_node, draft.scope, Curve).expression, declared.name
    typical = lone_point(len(draft.places))
    with contextlib.suppress(NoSuchFigure):  # the layout will look for a figure that has it
        values = evaluate(Statement(tuple(draft.definitions), ()), draft.places).values
        typical = _typical_on(value_of(host, values, draft.places), len(draft.places))  # type: ignore[arg-type]
    (handle,) = _handles(draft, declared, [str(name)], [typical])
    draft.define(name, name, declared.role, Call("nearest", (host, handle)), Point)


def _curve_alone(draft: Draft, declared: Declaration) -> None:
    """A circle, or a line with a lower-case name, has no point of its own."""
    role, kind, name = declared[:3]
    typical = LONE_CIRCLE if kind == "circle" else DECLARABLE[kind].typical
    handles = _handles(draft, declared, [f"{name} 1", f"{name} 2"], typical)
    curve = Call(kind, tuple(handles), place_of(name))
    draft.define(name, name, role, curve, Circle if kind == "circle" else Straight)


def _sides(kind: str, corners: Sequence[Name]) -> list[tuple[Name, Name]]:
    if kind == "angle":
        return [(corners[1], corners[0]), (corners[1], corners[2])]
    around = list(zip(corners, [*corners[1:], corners[0]], strict=True))
    return around[:1] if len(corners) == 2 else around


def _by_corners(draft: Draft, declared: Declaration) -> None:
    """`triangle ABC` names its corners and its sides. Free corners may be points that exist."""
    role, kind, word = declared[:3]
    figure, names = DECLARABLE[kind], corners_in(word)
    if len(names) != (count := figure.corner_count):
        raise located(
            word, f"name a {kind.split()[-1]} by its {count} points, as in {'ABCD'[:count]}"
        )
    corners = [Name(name) for name in names]
    expressions = figure.corners(corners, [Handle(name) for name in names[: len(figure.typical)]])
    old = {
        name
        for name, expression in zip(names, expressions, strict=True)
        if isinstance(expression, Handle) and draft.scope.get(name) is Point
    }
    new = {name: at for name, at in zip(names, figure.typical, strict=False) if name not in old}
    _handles(draft, declared, list(new), list(new.values()))
    if role == "unknown" and new:
        draft.figures.append((kind, names))
    elif role == "unknown":  # every corner follows from points that exist
        role = "let"
    for name, expression in zip(names, expressions, strict=True):
        is_arm = kind == "angle" and name != names[1] and role == "given"
        if name not in old:  # the end of an arm can be named, but is not given
            draft.define(word, name, "let" if is_arm else role, expression, Point)
    for a, b in _sides(kind, corners):
        if not (old and Straight in map(draft.scope.get, (a.name + b.name, b.name + a.name))):
            side = Call(figure.sides, (a, b), place_of(word))
            side_role: Role = "given" if role == "given" else "let"
            draft.define(word, a.name + b.name, side_role, side, Straight)
    if kind == "quadrilateral" or (kind.endswith("triangle") and role == "unknown"):
        draft.require(role, Condition("convex", (Call("polygon", tuple(corners), place_of(word)),)))
    if kind == "right triangle":
        right = Call("cosine_at", tuple(corners)), Call("cos", (Fraction(90),))
        draft.require(role, Condition("=", right, f"angle {word} = 90°"))
    if kind == "isosceles triangle":
        legs = tuple(Call("distance", (corners[0], corner)) for corner in corners[1:])
        draft.require(role, Condition("=", legs, f"{names[0]}{names[1]} = {names[0]}{names[2]}"))


def _by_coordinates(draft: Draft, declared: Declaration, pair: lark.Tree) -> None:
    """In centimetres, with y up."""
    x, y = map(_coordinate, children_of(pair))
    (handle,) = draft.handles([str(declared.name)], [ORIGIN + CENTIMETRE * complex(x, -y)], True)
    draft.define(declared.name, declared.name, declared.role, handle, Point)


def _add_details(draft: Draft, declared: Declaration) -> None:
    role, kind, name, predicate = declared[:4]
    of_whom: Role | None = "unknown" if role == "unknown" else None
    if predicate:
        figure = lark.Tree("figure", [None, name.update(value=kind), name], name_node(name).meta)
        subject = figure if kind == "angle" else name_node(name)
        draft.sentences.append(Sentence(of_whom, subject, predicate))
    for detail in children_of(declared.clause) if declared.clause else ():
        first, *rest = children_of(detail)
        if detail.data == "condition":
            draft.sentences.append(Sentence(of_whom, first, rest[0]))
        elif kind != "circle":
            raise located(detail, f"only a circle has a {detail.data}")
        elif detail.data == "centre":
            centre = Call("center", (Name(str(name)),))
            draft.define(first, first, "given" if role == "given" else "let", centre, Point)
        else:
            radius = lark.Tree("call", [first, name_node(name)], name_node(first).meta)
            sign = first.update(value="=")
            draft.sentences.append(Sentence(of_whom, radius, predicate_node(sign, rest[0])))


def declare(draft: Draft, declared: Declaration) -> None:
    """Adds a figure's objects to a draft."""
    role, kind, name, predicate = declared[:4]
    if kind not in (known := ["point", "circle", *DECLARABLE]):
        raise located(name, f"unknown figure {kind!r}; {suggestion(kind, known)}")
    if declared.adjective:
        declared = declared._replace(kind=f"{declared.adjective.lower().partition('-')[0]} {kind}")
    relation = predicate and relation_named(str(children_of(predicate)[0]))
    if predicate and relation == "on" and role != "unknown":
        if kind != "point":
            raise located(predicate, "only a point can be on something")
        _point_on(draft, declared, children_of(predicate)[1])
        declared = declared._replace(predicate=None)
    elif predicate and kind == "point" and children_of(predicate)[-1].data == "pair":
        _by_coordinates(draft, declared, children_of(predicate)[-1])
        declared = declared._replace(predicate=None)
    elif kind == "point":
        (handle,) = _handles(draft, declared, [str(name)], [lone_point(len(draft.places))])
        draft.define(name, name, role, handle, Point)
    elif kind == "circle" or (kind == "line" and name.islower()):
        _curve_alone(draft, declared)
    else:
        _by_corners(draft, declared)
    _add_details(draft, declared)
