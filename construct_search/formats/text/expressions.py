"""Turns the parse trees of expressions and conditions into the model's, and checks their types."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from types import UnionType
from typing import Any, NamedTuple

import lark

from construct_search.formats.text.syntax import located, place_of
from construct_search.geometry.shapes import Circle, Point, Straight
from construct_search.model.relations import RELATIONS
from construct_search.model.statement import Call, Condition, Expression, Name
from construct_search.model.suggestions import suggestion
from construct_search.model.vocabulary import FUNCTIONS, Polygon

Wanted = type | UnionType
Scope = Mapping[str, type]  # the kind of each name that is defined so far

MAX_DIGITS = 40
MAX_RUN_TOGETHER = 32  # characters of a name such as ABC
_KINDS = {
    float: "a number",
    Point: "a point",
    Straight: "a line",
    Circle: "a circle",
    Polygon: "a polygon",
}
_OPERATORS = {"−": "-", "–": "-", "×": "*", "·": "*", ":": "/", "÷": "/"}
_RELATION_WORDS = {"∥": "parallel", "⊥": "perpendicular", ">": "<", "same": "same_side",
                   "other": "other_side"}  # fmt: skip
# What a word means before some points that are run together, and how many it takes.
_FIGURES = {
    "segment": ("segment", 2),
    "ray": ("ray", 2),
    "line": ("line", 2),
    "angle": ("angle_size", 3),
    "triangle": ("polygon", 3),
    **dict.fromkeys(("quadrilateral", "parallelogram", "rectangle", "square"), ("polygon", 4)),
}


class Typed(NamedTuple):
    expression: Expression
    kind: type


def _points_in(word: str, scope: Scope) -> tuple[Name, ...] | None:
    """The points whose names run together in a word."""
    if not word:
        return ()
    for cut in range(1, len(word) + 1) if len(word) < MAX_RUN_TOGETHER else ():
        if scope.get(word[:cut]) is Point and (rest := _points_in(word[cut:], scope)) is not None:
            return Name(word[:cut]), *rest
    return None


def _looked_up(token: lark.Token, scope: Scope, wanted: Wanted) -> Typed:
    """Two points run together are their distance or their line, and more are a polygon."""
    name, where = str(token), place_of(token)
    points = _points_in(name, scope) or ()
    if len(points) == 2 and issubclass(float, wanted):
        return Typed(Call("distance", points, where), float)
    if name in scope:
        return Typed(Name(name), scope[name])
    if len(points) == 2:
        return Typed(Call("line", points, where), Straight)
    if points:
        return Typed(Call("polygon", points, where), Polygon)
    raise located(token, f"unknown name {name!r}; {suggestion(name, scope)}")


def _figure(kind: lark.Token, word: lark.Token, scope: Scope) -> Typed:
    if kind.lower() not in _FIGURES:
        raise located(kind, f"unknown figure {str(kind)!r}; {suggestion(kind, _FIGURES)}")
    function, count = _FIGURES[kind.lower()]
    if len(points := _points_in(word, scope) or ()) != count:
        raise located(word, f"name a {kind} by {count} points that are defined")
    result = {"angle_size": float, "polygon": Polygon}.get(function, Straight)
    return Typed(Call(function, points, place_of(kind)), result)


def _arguments(
    name: lark.Token, function: Callable[..., object], nodes: Sequence[lark.Tree], scope: Scope
) -> list[Typed]:
    signature = inspect.signature(function)
    try:
        bound = signature.bind(*nodes).arguments
    except TypeError:
        raise located(name, f"expected {name}({', '.join(signature.parameters)})") from None
    return [
        typed(node, scope, signature.parameters[parameter].annotation)
        for parameter, some in bound.items()
        for node in (some if isinstance(some, tuple) else [some])
    ]


def _call(token: lark.Token, nodes: Sequence[lark.Tree], scope: Scope) -> Typed:
    name = token.lower().replace("centre", "center")
    if name not in FUNCTIONS:
        raise located(token, f"unknown function {str(token)!r}; {suggestion(token, FUNCTIONS)}")
    arguments = tuple(a.expression for a in _arguments(token, FUNCTIONS[name], nodes, scope))
    result = inspect.signature(FUNCTIONS[name]).return_annotation
    return Typed(Call(name, arguments, place_of(token)), result)


def _number(token: lark.Token) -> Fraction:
    if len(token) > MAX_DIGITS:
        raise located(token, f"a number has at most {MAX_DIGITS} digits")
    return Fraction(token.rstrip("°º"))


def _untyped(node: lark.Tree, scope: Scope, wanted: Wanted) -> Typed:
    children: list[Any] = node.children
    match node.data, children:
        case "number", [token]:
            return Typed(_number(token), float)
        case "name", [token]:
            return _looked_up(token, scope, wanted)
        case "figure", [kind, word]:
            return _figure(kind, word, scope)
        case "call", [token, *nodes]:
            return _call(token, nodes, scope)
        case "negative", [sign, operand]:
            value = typed(operand, scope, float).expression
            if isinstance(value, Fraction):
                return Typed(-value, float)
            return Typed(Call("-", (Fraction(0), value), place_of(sign)), float)
    left, sign, right = children
    operands = tuple(typed(side, scope, float).expression for side in (left, right))
    return Typed(Call(_OPERATORS.get(sign, str(sign)), operands, place_of(sign)), float)


def typed(node: lark.Tree, scope: Scope, wanted: Wanted = object) -> Typed:
    """An expression, which must be of a `wanted` kind."""
    result = _untyped(node, scope, wanted)
    if not issubclass(result.kind, wanted):
        kinds = " or ".join(text for kind, text in _KINDS.items() if issubclass(kind, wanted))
        raise located(node, f"expected {kinds}, not {_KINDS[result.kind]}")
    return result


def relation_named(words: str) -> str:
    """The key in RELATIONS of a phrase such as "is parallel to"."""
    named = [_RELATION_WORDS.get(word, word) for word in words.lower().split()]
    return next(word for word in reversed(named) if word in RELATIONS)


def _by_cosines(sides: Sequence[Expression]) -> tuple[Expression, ...]:
    """Equal angles have equal cosines, which unlike their sizes are algebraic in the points."""
    is_angle = [isinstance(side, Call) and side.function == "angle_size" for side in sides]
    is_degrees = [isinstance(side, Fraction) and 0 < side < 180 for side in sides]
    if not any(is_angle) or not all(a or d for a, d in zip(is_angle, is_degrees, strict=True)):
        return tuple(sides)
    return tuple(
        Call("cosine_at", side.arguments, side.where)
        if isinstance(side, Call)
        else Call("cos", (side,))
        for side in sides
    )


def condition(subject: lark.Tree, predicate: lark.Tree, scope: Scope, text: str) -> Condition:
    """What a predicate, such as "on m", says of a subject."""
    children: list[Any] = predicate.children
    words, *nodes = children
    relation = relation_named(words)
    operands = _arguments(words, RELATIONS[relation], [subject, *nodes], scope)
    kinds = [operand.kind for operand in operands]
    if relation == "=" and kinds[0] is not kinds[1]:
        raise located(words, f"{_KINDS[kinds[0]]} cannot equal {_KINDS[kinds[1]]}")
    if relation == "touches" and Circle not in kinds:
        raise located(words, "one of two curves that touch must be a circle")
    sides = tuple(operand.expression for operand in operands)[:: -1 if words == ">" else 1]
    stated = " ".join(text[subject.meta.start_pos : predicate.meta.end_pos].split())
    return Condition(relation, _by_cosines(sides) if relation == "=" else sides, stated)
