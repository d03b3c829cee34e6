"""Follows a statement's expressions with the methods that a class is taught."""

import itertools
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from construct_search.geometry.crossings import passes_through
from construct_search.geometry.shapes import Point, Straight
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.model.expressions import Call, Expression, Handle, Name, rational, value_of
from construct_search.model.replay import BrokenStep
from construct_search.model.statement import Statement, evaluate
from construct_search.textbook import angles, methods, polygons
from construct_search.textbook.exercise import Exercise

LARGEST_SQUARE = 17  # of a root that is made by a spiral of right triangles
NEAR_VERTEX = 0.45  # of an arm's own length: where a point is picked on it
_DIRECT: dict[str, Callable[..., str]] = {
    "midpoint": methods.midpoint,
    "perpendicular_bisector": methods.perpendicular_bisector,
    "perpendicular": methods.perpendicular,
    "parallel": methods.parallel,
    "foot": methods.foot,
    "reflect": methods.reflection,
    "circumcircle": methods.circumcircle,
    "incircle": methods.incircle,
    "orthocenter": methods.orthocenter,
    "center": methods.center,
}


class Classroom:
    """Raises `BrokenStep` for an expression that no taught method makes."""

    def __init__(self, statement: Statement) -> None:
        self.statement, self.figure = statement, evaluate(statement, statement.places)
        self.work = Exercise(self.figure.given, statement.problem.scale)
        self.expressions = {name: e for name, role, e in statement.definitions if role != "given"}
        self.divided: dict[tuple[str, Fraction], tuple[str, str]] = {}

    def value(self, expression: Expression) -> Any:
        return value_of(expression, self.figure.values, self.statement.places)

    def spelled_out(self, expression: Expression) -> Expression:
        while isinstance(expression, Name) and expression.name in self.statement.lets:
            expression = self.statement.lets[expression.name]
        return expression

    def centimetres(self, length: Expression) -> Fraction | None:
        """A stated length, or a rational multiple or sum of some."""
        return rational(length, self.statement.lets, unit="cm")

    def made(self, expression: Expression) -> str:
        """The name of an object. For a line, a given segment or ray along it will do."""
        value, work = self.value(expression), self.work
        if isinstance(expression, Name) and expression.name in self.figure.given:
            return expression.name
        if (
            name := work.line_along(value)
            if isinstance(value, Straight)
            else work.page.name_of(value)
        ):
            return name
        match expression:
            case Name(name) if name in self.statement.lets or isinstance(
                self.expressions[name], Call
            ):
                return self.made(self.expressions[name])
            case Handle() | Call("nearest", _):
                return self._on_arm(value)
            case Call(function, arguments):
                return self._called(function, arguments, value)
        raise BrokenStep("it is known only by conditions")

    def _on_arm(self, point: Point) -> str:
        """A point that is named but not given, such as the end of an angle's arm."""
        for name, arm in self.figure.given.items():
            if isinstance(arm, Straight) and passes_through(arm, point.at, self.work.scale):
                return self.work.pick(point.at, name)
        raise BrokenStep("the point is not given")

    def _called(self, function: str, arguments: Sequence[Expression], value: Any) -> str:
        work, made = self.work, self.made
        match function, [self.spelled_out(argument) for argument in arguments]:
            case "center", [Call("circumcircle", corners)]:
                return methods.circumcenter(work, *map(made, corners))
            case "center", [Call("incircle", corners)]:
                return methods.incenter(work, *map(made, corners))
            case "reflect", [b, Call("midpoint", (a, c))]:
                return methods.fourth_corner(work, made(a), made(b), made(c))
            case "centroid", [_, _, _]:
                return methods.centroid(work, *map(made, arguments))
            case "line" | "ray" | "segment", _:
                return work.straight(*map(made, arguments))
            case "circle", [centre, size] if isinstance(self.value(size), Point):
                return work.circle(made(centre), made(size))
            case "circle", [centre, size]:
                return self.arc(made(centre), size)
            case "intersection", [f, g, *_]:
                return work.mark(made(f), made(g), value.at)
            case "tangent", [p, circle, *_]:
                return methods.tangent(work, made(p), made(circle), value)
            case "angle_bisector", [a, vertex, b]:
                arms = [made(Call("line", (vertex, end))) for end in (a, b)]
                return methods.bisector(work, arms[0], arms[1], value)
            case "bisector", [f, g, *_]:
                return methods.bisector(work, made(f), made(g), value)
            case "offset", [base, length, *_]:
                return self.offset(made(base), length, value)
            case "divide", [a, b, share]:
                return self._share(made(a), made(b), share, self.value(share))
            case "towards", [a, b, length]:
                return self.laid_off(made(a), made(b), length, value.at)
            case "angle", [start, vertex, degrees]:
                return self.arm(made(start), made(vertex), degrees, value)
            case "rotate", [point, pivot, degrees]:
                return self._turned(made(point), made(pivot), degrees, value.at)
        if function not in _DIRECT:
            raise BrokenStep(f"no method is taught for {function}")
        return _DIRECT[function](work, *map(made, arguments))

    def _share(self, a: str, b: str, share: Expression, size: float) -> str:
        """The point that lies a share of the way from a to b."""
        if (exact := rational(share, self.statement.lets)) is not None:
            if (a, exact) in self.divided:
                end, cut = self.divided[a, exact]
                return methods.scaled_like(self.work, a, end, b, cut)
            self.divided[a, exact] = b, (cut := methods.divide(self.work, a, b, exact))
            return cut
        if abs(size * (size + 1) - 1) < SAME_PLACE and size > 0:
            return methods.golden_section(self.work, a, b)
        if (
            abs(size**2 - (square := round(size**2))) < SAME_PLACE
            and size > 0
            and square <= LARGEST_SQUARE
        ):
            return methods.square_root(self.work, a, b, square)
        raise BrokenStep("no method is taught for this share")

    def _ends(self, length: Expression) -> tuple[str, str]:
        """Two points that are a length apart."""
        match self.spelled_out(length):
            case Call("distance", (a, b)) if isinstance(self.value(a), Point):
                start, end = self.made(a), self.made(b)
                is_point = isinstance(self.work[end], Point)
                return start, end if is_point else methods.foot(self.work, start, end)
            case Call("radius", (circle,)):
                name = self.made(circle)
                return methods.center(self.work, name), methods.any_point_on(self.work, name)
            case Call("*", (factor, part)) if self.is_constant(factor):
                start, end = self._ends(part)
                return start, self._share(start, end, factor, self.value(factor))
            case Call("*", (part, factor)) if self.is_constant(factor):
                return self._ends(Call("*", (factor, part)))
            case Call("/", (part, divisor)):
                return self._ends(Call("*", (Call("/", (Fraction(1), divisor)), part)))
            case Call("+" | "-", (first, second)):
                start, end = self._ends(first)
                at = self.value(Call("towards", (self.work[start], self.work[end], length))).at
                line = self.work.straight(start, end)
                return start, self.work.mark(line, self.arc(end, second), at)
        raise BrokenStep("no method is taught for this length")

    def is_constant(self, number: Expression) -> bool:
        number = self.spelled_out(number)
        if isinstance(number, Call):
            is_arithmetic = number.function in ("+", "-", "*", "/", "^", "sqrt")
            return is_arithmetic and all(map(self.is_constant, number.arguments))
        return isinstance(number, Fraction)

    def arc(self, centre: str, length: Expression) -> str:
        """The circle about a point, with a radius from the ruler or from the figure."""
        if stated := self.centimetres(length):
            return self.work.ruler(centre, stated)
        return self.work.compass(*self._ends(length), centre)

    def laid_off(self, start: str, ahead: str, length: Expression, at: complex) -> str:
        """The point at a length from `start`, along the line to a point or along a line."""
        work = self.work
        line = ahead if isinstance(work[ahead], Straight) else work.straight(start, ahead)
        if stated := self.centimetres(length):
            return work.measure_along(start, line, stated, at)
        self._ends(length)  # finding those may make the point itself
        if point := work.point_at(at):
            return point
        point = work.mark(line, self.arc(start, length), at)
        return work.because(
            point,
            f"{{{start}}}{{{point}}} is a radius, so it is as long as the compass is wide.",
        )

    def offset(self, base: str, length: Expression, result: Straight) -> str:
        work = self.work
        start = methods.any_point_on(work, base)
        upright = methods.perpendicular(work, start, base)
        point = self.laid_off(start, upright, length, result.foot(work.at(start)))
        line = methods.perpendicular(work, point, upright)
        return work.because(
            line,
            f"{{{line}}} and {{{base}}} are both at right angles to {{{upright}}}, "
            "so they stay the same distance apart.",
        )

    def arm(self, start: str, vertex: str, degrees: Expression, result: Straight) -> str:
        """The line from a vertex at an angle to the way to `start`, as a ray along `result`."""
        work = self.work
        if (size := rational(degrees, self.statement.lets)) is not None:
            return angles.arm(work, start, vertex, size, self.statement.has_stated_angle)
        match self.spelled_out(degrees):
            case Call("angle_size", (a, apex, b)) | Call(
                "-", (0, Call("angle_size", (a, apex, b)))
            ):
                corner, near_arm = self.made(apex), self.made(Call("line", (apex, a)))
                end, origin = self.value(a).at, work.at(corner)
                near = work.pick(origin + NEAR_VERTEX * (end - origin), near_arm)
                far_arm = self.made(Call("line", (apex, b)))
                return angles.copied(work, start, vertex, [near, corner, far_arm], result)
        raise BrokenStep("no method is taught for this angle")

    def _turned(self, point: str, pivot: str, degrees: Expression, at: complex) -> str:
        size = rational(degrees, self.statement.lets)
        if size is not None and angles.is_constructible(size):
            return angles.turned_point(self.work, point, pivot, size)
        line = self.arm(point, pivot, degrees, Straight("ray", self.work.at(pivot), at))
        return self.work.mark(line, self.work.circle(pivot, point), at)

    def corners(self, polygon: Expression) -> list[str]:
        count = len(self.value(polygon))
        match self.spelled_out(polygon):
            case Call("polygon", corners):
                return [*map(self.made, corners)]
            case Call("regular_polygon", (a, b, _)):
                return polygons.on_side(self.work, self.made(a), self.made(b), count)
            case Call("inscribed_polygon", (centre, corner, _)):
                return polygons.inscribed(self.work, self.made(centre), self.made(corner), count)
        raise BrokenStep("no method is taught for this polygon")

    def drawn(self, item: Expression) -> list[str]:
        """Draws one item of a goal, and returns the objects that its reason may hang on."""
        work, value = self.work, self.value(item)
        if isinstance(value, tuple):
            corners = self.corners(item)
            for side, ends in zip(value, itertools.pairwise([*corners, corners[0]]), strict=True):
                if not work.page.name_of(side):
                    work.line(*ends)
            return corners
        name = self.made(item)
        if not isinstance(value, Straight):
            return [name]
        if not work.page.name_of(value):  # a given side is along it, but too short
            work.extended(name)
        return [*filter(None, map(work.point_at, value.ends)), name]
