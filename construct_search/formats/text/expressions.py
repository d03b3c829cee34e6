"""Turns the parse trees of expressions and conditions into the model's, and checks their types."""

import contextlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from types import UnionType
from typing import NamedTuple

import lark

from construct_search.formats.text.shorthands import SHORTHAND_NAMES, shorthands_named
from construct_search.formats.text.syntax import children_of, located, name_node, place_of
from construct_search.geometry.shapes import Circle, Point, Straight
from construct_search.model.expressions import Call, Expression, Name
from construct_search.model.relations import RELATIONS
from construct_search.model.statement import Condition
from construct_search.model.suggestions import suggestion
from construct_search.model.vocabulary import FUNCTIONS, Polygon
from puzzle_io import InputError

Wanted = type | UnionType
Scope = Mapping[str, type]  # the kind of each name that is defined so far

MAX_DIGITS = 40
LONGEST = 40  # centimetres
MAX_RUN_TOGETHER = 32  # characters of a name such as ABC
_KINDS = {
    float: "a number",
    Point: "a point",
    Straight: "a line",
    Circle: "a circle",
    Polygon: "a polygon",
}
_OPERATORS = {"−": "-", "–": "-", "×": "*", "·": "*", ":": "/", "÷": "/"}
_UNITS = {"cm": ("cm", Fraction(1)), "mm": ("cm", Fraction(1, 10)), "px": ("px", Fraction(1))}
_SIGNS = {"∠": "angle", "△": "triangle"}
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


def figure_kind(word: lark.Token) -> str:
    """The kind of figure that a word or a sign before some corners names."""
    if (kind := _SIGNS.get(word, word.lower())) not in _FIGURES:
        raise located(word, f"unknown figure {str(word)!r}; {suggestion(word, _FIGURES)}")
    return kind


def _figure(kind: lark.Token, word: lark.Token, scope: Scope) -> Typed:
    function, count = _FIGURES[figure_kind(kind)]
    if len(points := _points_in(word, scope) or ()) != count:
        raise located(word, f"name the {figure_kind(kind)} by {count} points that are defined")
    result = {"angle_size": float, "polygon": Polygon}.get(function, Straight)
    return Typed(Call(function, points, place_of(kind)), result)


class _Argument(NamedTuple):
    """Only a name depends on what is wanted of it, so anything else is read once."""

    node: lark.Tree
    known: Typed | None

    def as_kind(self, scope: Scope, wanted: Wanted) -> Typed:
        return _checked(self.node, self.known or _untyped(self.node, scope, wanted), wanted)


def _read_once(nodes: Sequence[lark.Tree], scope: Scope) -> list[_Argument]:
    return [_Argument(node, None if node.data == "name" else typed(node, scope)) for node in nodes]


def _spread(arguments: Sequence[_Argument], scope: Scope) -> list[_Argument]:
    """With each word such as ABC taken apart into its points."""
    spread = []
    for argument in arguments:
        word = children_of(argument.node)[-1]
        points = _points_in(word, scope) if argument.node.data in ("name", "figure") else None
        names = [_Argument(name_node(word.update(value=p.name)), None) for p in points or ()]
        spread += names or [argument]
    return spread


def _bound(
    name: lark.Token, function: Callable[..., object], arguments: Sequence[_Argument], scope: Scope
) -> list[Typed]:
    signature = inspect.signature(function)
    try:
        bound = signature.bind(*arguments).arguments
    except TypeError:
        raise located(name, f"expected {name}({', '.join(signature.parameters)})") from None
    return [
        argument.as_kind(scope, signature.parameters[parameter].annotation)
        for parameter, some in bound.items()
        for argument in ([some] if isinstance(some, _Argument) else some)
    ]


def _share(argument: _Argument, ratio: Expression) -> Expression:
    """Cutting in the ratio m : n goes m of m + n parts along."""
    if (
        isinstance(ratio, Call)
        and argument.node.data == "arithmetic"
        and ":" in children_of(argument.node)
    ):
        return replace(ratio, arguments=(ratio.arguments[0], Call("+", ratio.arguments)))
    return ratio


def _applied(token: lark.Token, name: str, arguments: Sequence[_Argument], scope: Scope) -> Typed:
    forms, where = shorthands_named(name), place_of(token)
    for form in (form for form in forms if len(form.kinds) == len(arguments)):
        with contextlib.suppress(InputError):
            values = [a.as_kind(scope, k)[0] for a, k in zip(arguments, form.kinds, strict=True)]
            return Typed(replace(form.expansion(*values), where=where), form.result)  # type: ignore[type-var]
    if name not in FUNCTIONS:
        for argument in arguments:
            argument.as_kind(scope, object)  # an unknown name is the likelier fault
        raise located(token, f"expected {' or '.join(form.usage for form in forms)}")
    values = [value for value, _ in _bound(token, FUNCTIONS[name], arguments, scope)]
    if name == "divide":
        values[-1] = _share(arguments[-1], values[-1])
    result = inspect.signature(FUNCTIONS[name]).return_annotation
    return Typed(Call(name, tuple(values), where), result)


def _call(token: lark.Token, nodes: Sequence[lark.Tree], scope: Scope) -> Typed:
    name, known = token.lower().replace("centre", "center"), [*FUNCTIONS, *SHORTHAND_NAMES]
    if name not in known:
        raise located(token, f"unknown function {str(token)!r}; {suggestion(token, known)}")
    arguments = _read_once(nodes, scope)
    try:
        return _applied(token, name, arguments, scope)
    except InputError:
        with contextlib.suppress(InputError):
            return _applied(token, name, _spread(arguments, scope), scope)
        raise


def _number(token: lark.Token, unit: lark.Token | None) -> Expression:
    if len(token) > MAX_DIGITS:
        raise located(token, f"a number has at most {MAX_DIGITS} digits")
    if not unit or unit[:2].lower() not in _UNITS:  # an angle is always in degrees
        return Fraction(token)
    function, size = _UNITS[unit[:2].lower()]
    if function == "cm" and len(unit) == 2 and Fraction(token) * size > LONGEST:
        raise located(token, f"a length is at most {LONGEST} cm; choose a scale")
    length = Call(function, (Fraction(token) * size,))
    return length if len(unit) == 2 else Call("*", (length, Call(function, (size,))))


def _untyped(node: lark.Tree, scope: Scope, wanted: Wanted) -> Typed:
    children = children_of(node)
    match node.data, children:
        case "number", [token, unit]:
            return Typed(_number(token, unit), float)
        case "root", [sign, operand]:
            value = typed(operand, scope, float).expression
            return Typed(Call("sqrt", (value,), place_of(sign)), float)
        case "pair", _:
            raise located(node, "coordinates can only place a point, as in `given A = (1, 2)`")
        case "name", [token]:
            return _looked_up(token, scope, wanted)
        case "figure", [_, kind, word]:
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


def _checked(node: lark.Tree, result: Typed, wanted: Wanted) -> Typed:
    if not issubclass(result.kind, wanted):
        kinds = " or ".join(text for kind, text in _KINDS.items() if issubclass(kind, wanted))
        raise located(node, f"expected {kinds}, not {_KINDS[result.kind]}")
    return result


def typed(node: lark.Tree, scope: Scope, wanted: Wanted = object) -> Typed:
    """An expression, which must be of a `wanted` kind."""
    return _checked(node, _untyped(node, scope, wanted), wanted)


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
    children = children_of(predicate)
    words, *nodes = children
    relation = relation_named(words)
    operands = _bound(words, RELATIONS[relation], _read_once([subject, *nodes], scope), scope)
    kinds = [operand.kind for operand in operands]
    if relation == "=" and kinds[0] is not kinds[1]:
        raise located(words, f"{_KINDS[kinds[0]]} cannot equal {_KINDS[kinds[1]]}")
    if relation == "touches" and Circle not in kinds:
        raise located(words, "one of two curves that touch must be a circle")
    sides = tuple(operand.expression for operand in operands)[:: -1 if words == ">" else 1]
    stated = " ".join(text[subject.meta.start_pos : predicate.meta.end_pos].split())
    if subject.data == "figure" and subject.meta.start_pos == children_of(subject)[-1].start_pos:
        stated = f"angle {stated}"
    return Condition(relation, _by_cosines(sides) if relation == "=" else sides, stated)
