"""The expressions of a statement in English."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import cast

from construct_search.geometry.shapes import Point, Shape, kind_of
from construct_search.model.expressions import Call, Expression, Handle, Name, rational, value_of
from construct_search.model.statement import Condition, Statement, evaluate
from construct_search.render.words import listed, polygon_noun

# Any other function reads as "the NAME of ARGUMENTS".
_TEMPLATES = {
    "angle": "the ray from {1} that makes {2}° with {1}{0}",
    "angle_bisector": "the bisector of the angle {0}{1}{2}",
    "angle_size": "angle {0}{1}{2}",
    "bisector": "the bisector of the angle between {0} and {1}",
    "cm": "{0} cm",
    "center": "the centre of {0}",
    "circumcircle": "the circumcircle of the triangle {0}{1}{2}",
    "cos": "cos {0}°",
    "distance": "{0}{1}",
    "divide": "the point {2} of the way from {0} to {1}",
    "extend": "{0} extended",
    "foot": "the foot of the perpendicular from {0} to {1}",
    "incircle": "the incircle of the triangle {0}{1}{2}",
    "inscribed_polygon": "the regular polygon of {2} sides with centre {0} and a corner at {1}",
    "intersection": "a point where {0} meets {1}",
    "line": "the line through {0} and {1}",
    "offset": "a parallel to {0} at a distance of {1}",
    "orthocenter": "the orthocentre of {0}, {1} and {2}",
    "parallel": "the parallel to {1} through {0}",
    "perpendicular": "the perpendicular to {1} through {0}",
    "perpendicular_bisector": "the perpendicular bisector of {0}{1}",
    "px": "{0} pixels",
    "ray": "the ray from {0} through {1}",
    "ray_along": "the ray from {0} along {1}",
    "reflect": "the reflection of {0} in {1}",
    "regular_polygon": "the regular polygon of {2} sides on {0}{1}",
    "rotate": "the image of {0} turned by {2}° about {1}",
    "segment": "the segment from {0} to {1}",
    "sin": "sin {0}°",
    "tangent": "a tangent to {1} through {0}",
    "towards": "the point at a distance of {2} from {0} towards {1}",
    "turn": "{0} turned by {1}°",
    "turn_like": "{0} turned by the angle from {1} to {2}",
}
_RELATIONS = {
    "on": "{0} lies on {1}",
    "parallel": "{0} is parallel to {1}",
    "perpendicular": "{0} is perpendicular to {1}",
    "touches": "{0} touches {1}",
    "between": "{0} lies between {1} and {2}",
    "inside": "{0} lies inside {1}",
    "outside": "{0} lies outside {1}",
    "same_side": "{0} and {2} lie on the same side of {1}",
    "other_side": "{0} and {2} lie on opposite sides of {1}",
    "<": "{0} < {1}",
    "=": "{0} = {1}",
}
_RUN_TOGETHER = re.compile(r"\}\{")  # which only the names of points can be
_OPERATORS = {"+": ("+", 0), "-": ("−", 0), "*": ("×", 1), "/": ("/", 1), "^": ("^", 2)}
_REGULAR = {3: "equilateral triangle", 4: "square"}
_TIGHTEST = 3  # of the precedences


class Phraser:
    """Words for the expressions of one statement."""

    def __init__(self, statement: Statement) -> None:
        self._places = statement.places
        self._values = evaluate(statement, statement.places).values

    def __call__(self, expression: Expression, precedence: int = 0) -> str:
        match expression:
            case Fraction():
                return f"{float(expression):.10g}".replace("-", "−")
            case Name(name) | Handle(name):
                return name
            case Call("/") if (ratio := rational(expression, {})) is not None:
                return str(ratio) if precedence <= _OPERATORS["/"][1] else f"({ratio})"
            case Call(function, (left, right)) if function in _OPERATORS:
                sign, own = _OPERATORS[function]
                is_fraction = function == "/" and isinstance(left, Fraction)
                sides = self(left, own), self(right, own + 1)
                text = sign.join(sides) if is_fraction else f" {sign} ".join(sides)
                return f"({text})" if own < precedence else text
            case Call(function, arguments):
                return self._call(function, arguments)
        return f"a {kind_of(expression)}"

    def shape_of(self, expression: Expression) -> Shape:
        return cast(Shape, value_of(expression, self._values, self._places))

    def condition(self, condition: Condition) -> str:
        """As it was typed, where it is about angles, which the statement holds as cosines."""
        relation, operands, text = condition
        calls = [operand.function for operand in operands if isinstance(operand, Call)]
        if relation not in _RELATIONS or "cosine_at" in calls:
            return text
        words = [self(operand) for operand in operands]
        is_wordy = relation == "=" and any(side.startswith(("the ", "a ")) for side in words)
        return " is ".join(words) if is_wordy else _RELATIONS[relation].format(*words)

    def _is_named_point(self, expression: Expression) -> bool:
        return isinstance(expression, Name) and isinstance(self.shape_of(expression), Point)

    def _call(self, function: str, arguments: Sequence[Expression]) -> str:
        words = [self(argument) for argument in arguments]
        numbers = [a for a in arguments if not isinstance(self.shape_of(a), Shape)]
        are_named = all(
            isinstance(argument, Name) for argument in arguments if argument not in numbers
        )
        template = _TEMPLATES.get(function, "")
        match function, arguments:
            case "sqrt", (number,):
                return "√" + self(number, _TIGHTEST)
            case "turn_like", (_, _, _, times) if times != 1:
                template = template.replace("the angle", "{3} times the angle")
            case "distance", _ if not all(map(self._is_named_point, arguments)):
                return f"the distance from {words[0]} to {words[1]}"
            case "circle", (_, size):
                is_through = isinstance(self.shape_of(size), Point)
                how = "that passes through" if is_through else "and radius"
                return f"the circle with centre {words[0]} {how} {words[1]}"
            case "line" | "ray" | "segment" | "polygon", _ if are_named:
                noun = polygon_noun(len(words)) if function == "polygon" else function
                return f"the {noun} {''.join(words)}"
            case "polygon", _:
                return f"the {polygon_noun(len(words))} whose corners are {listed(words)}"
            case "angle", (_, _, Call("angle_size")):
                template = template.replace("{2}°", "an angle equal to {2}")
            case "regular_polygon" | "inscribed_polygon", (_, _, Fraction() as sides):
                template = template.replace("regular polygon of {2} sides", _regular(int(sides)))
        if template and (are_named or not _RUN_TOGETHER.search(template)):
            return template.format(*words)
        return f"the {function.replace('_', ' ')} of {listed(words)}"


def _regular(sides: int) -> str:
    named = f"regular {polygon_noun(sides)}".replace("polygon", f"{sides}-gon")
    return _REGULAR.get(sides, named)
