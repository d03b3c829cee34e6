"""A problem in words is a family of figures. This works out any one member of it."""

import cmath
import inspect
import math
import operator
import random
import re
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import lark

from construct_search.formats.text.figures import DECLARABLE, LONE_CIRCLE, LONE_POINTS
from construct_search.formats.text.syntax import located, parse
from construct_search.geometry.shapes import Circle, Curve, Point, Shape, Straight
from construct_search.geometry.tracing import Traced
from construct_search.model import vocabulary
from construct_search.model.problem import TOOLS, Problem, suggestion
from construct_search.model.vocabulary import FUNCTIONS, Undefined, Value
from puzzle_io import InputError

TRIES = 200  # for a member in which everything that the text mentions exists
USUAL_SPREAD = 4.0  # pixels; it keeps chance coincidences out of the usual member
LARGEST = 1e6
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_KINDS = {
    float: "a number",
    Point: "a point",
    Straight: "a line",
    Circle: "a circle",
    tuple: "a polygon",
}

# Where each free point goes, given its name and its usual place.
Placer = Callable[[str, complex], complex]


class NoSuchMember(InputError):
    """With the free points placed so, something that the text mentions doesn't exist."""


@dataclass(frozen=True)
class Member:
    problem: Problem
    handles: Mapping[str, complex]  # where its free points were put
    hosts: Mapping[str, Curve]  # the curve that a free point is kept on


@dataclass
class _Reader:
    place: Placer
    values: dict[str, Value] = field(default_factory=dict)
    given: dict[str, Shape] = field(default_factory=dict)
    handles: dict[str, complex] = field(default_factory=dict)
    hosts: dict[str, Curve] = field(default_factory=dict)
    goals: list[tuple[Shape, ...]] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)

    def define(self, token: lark.Token, name: str, value: Value, is_given: bool = True) -> None:
        if name in self.values:
            raise located(token, f"{name} is already defined")
        self.values[str(name)] = value
        if is_given and isinstance(value, float):
            raise located(token, "a number cannot be given; use `let`")
        if is_given and isinstance(value, tuple):
            self.given |= {f"{name}_{k}": side for k, side in enumerate(value, 1)}
        elif is_given:
            self.given[str(name)] = typing.cast(Shape, value)

    def handle(self, name: str, usual: complex) -> complex:
        self.handles[str(name)] = self.place(name, usual)
        return self.handles[name]

    def look_up(self, token: lark.Token, wanted: Any) -> Value:
        """A name. Two points run together are their distance, or their line where one is needed."""
        for cut in range(1, len(token) * (len(token) < 32)):
            a, b = self.values.get(token[:cut]), self.values.get(token[cut:])
            if isinstance(a, Point) and isinstance(b, Point):
                if issubclass(float, wanted):
                    return vocabulary.distance(a, b)
                return self.values.get(token) or self.apply(token, vocabulary.line, [a, b])
        if token not in self.values:
            raise located(token, f"unknown name {str(token)!r}; {suggestion(token, self.values)}")
        return self.values[token]

    def apply(self, where: Any, function: Callable[..., Value], arguments: Sequence[Any]) -> Value:
        try:
            result = function(*arguments)
            if isinstance(result, float) and not abs(result) < LARGEST:
                raise Undefined("the number is too large")
        except ArithmeticError as why:
            raise NoSuchMember(str(located(where, str(why)))) from None
        return result

    def call(self, name: lark.Token, nodes: Sequence[lark.Tree]) -> Value:
        if name not in FUNCTIONS:
            raise located(name, f"unknown function {str(name)!r}; {suggestion(name, FUNCTIONS)}")
        signature = inspect.signature(FUNCTIONS[name])
        try:
            bound = signature.bind(*nodes).arguments
        except TypeError:
            raise located(name, f"expected {name}({', '.join(signature.parameters)})") from None
        arguments = [
            self.value(node, signature.parameters[parameter].annotation)
            for parameter, some in bound.items()
            for node in (some if isinstance(some, tuple) else [some])
        ]
        return self.apply(name, FUNCTIONS[name], arguments)

    def value(self, node: Any, wanted: Any = object) -> Any:
        first, *rest = node.children
        match node.data:
            case "number":
                result = self.apply(first, float, [first])
            case "name":
                result = self.look_up(first, wanted)
            case "call":
                result = self.call(first, rest)
            case "negative":
                result = -self.value(rest[0], float)
            case _:
                operands = [self.value(first, float), self.value(rest[1], float)]
                result = self.apply(rest[0], _OPERATORS[rest[0]], operands)
        if not issubclass(float if isinstance(result, Traced) else type(result), wanted):
            kinds = " or ".join(text for kind, text in _KINDS.items() if issubclass(kind, wanted))
            raise located(node, f"expected {kinds}, not {_KINDS[type(result)]}")
        return result

    def declare_point(self, name: lark.Token, host: Any) -> None:
        usual = LONE_POINTS[len(self.handles) % len(LONE_POINTS)] + 37j * (
            len(self.handles) // len(LONE_POINTS)
        )
        if host is None:
            self.define(name, name, Point(self.handle(name, usual)))
            return
        curve = self.hosts[str(name)] = self.value(host.children[0], Curve)
        share = (0.37 + 0.38 * len(self.handles)) % 1
        if isinstance(curve, Circle):
            usual = curve.center + curve.radius * cmath.rect(1, math.tau * share)
        else:
            usual = curve.a + (0.15 + 0.7 * share) * (curve.b - curve.a)
        self.define(name, name, Point(curve.nearest(self.handle(name, usual))))

    def declare_figure(self, kind: lark.Token, word: lark.Token) -> None:
        """`triangle ABC` names its corners. `line m`, in lower case, has no given point."""
        figure, names = DECLARABLE[kind], re.findall(r"\w[\d']*", word)
        if kind == "line" and word.islower():
            ends = [Point(self.handle(f"{word} {k}", at)) for k, at in enumerate(figure.typical, 1)]
            self.define(word, word, self.apply(word, vocabulary.line, ends))
            return
        if len(names) != (count := len(figure.corners(*figure.typical))):
            raise located(word, f"name a {kind} by its {count} points, as in {'ABCD'[:count]}")
        free = [self.handle(name, at) for name, at in zip(names, figure.typical, strict=False)]
        corners = dict(zip(names, map(Point, self.apply(word, figure.corners, free)), strict=True))  # type: ignore[arg-type]
        for name in names[1:2] if kind == "angle" else names:
            self.define(word, name, corners[name])
        self.values |= corners  # the ends of an angle's arms can be named, but are not given
        pairs, straight = list(zip(names, names[1:] + names[:1], strict=True)), figure.joined_by
        if straight == "angle":
            pairs, straight = [(names[1], names[0]), (names[1], names[2])], "ray"
        for a, b in pairs[: 1 if count == 2 else None]:
            join = FUNCTIONS["segment" if straight == "polygon" else straight]
            self.define(word, a + b, self.apply(word, join, [corners[a], corners[b]]))

    def declare(self, kind: lark.Token, name: lark.Token, host: Any = None) -> None:
        if kind not in (known := ["point", "circle", *DECLARABLE]):
            raise located(kind, f"unknown figure {str(kind)!r}; {suggestion(kind, known)}")
        if kind == "point":
            self.declare_point(name, host)
        elif host is not None:
            raise located(host, "only a point can be on something")
        elif kind == "circle":
            middle, rim = (
                Point(self.handle(f"{name} {k}", at)) for k, at in enumerate(LONE_CIRCLE, 1)
            )
            self.define(name, name, self.apply(name, vocabulary.circle, [middle, rim]))
        else:
            self.declare_figure(kind, name)

    def read(self, statement: Any) -> None:
        parts = statement.children
        match statement.data:
            case "title":
                self.settings["name"] = parts[0][1:-1]
            case "tools":
                if wrong := [tool for tool in parts if tool not in TOOLS]:
                    raise located(
                        wrong[0], f"unknown tool {str(wrong[0])!r}; {suggestion(wrong[0], TOOLS)}"
                    )
                self.settings["tools"] = tuple(map(str, parts))
            case "declare":
                self.declare(*parts)
            case "given" | "let":
                self.define(parts[0], parts[0], self.value(parts[1]), statement.data == "given")
            case "goal":
                wanted = [self.value(node, Point | Straight | Circle | tuple) for node in parts]
                self.goals.append(
                    tuple(s for v in wanted for s in (v if isinstance(v, tuple) else [v]))
                )


class Family:
    """Every figure that a text describes."""

    def __init__(self, text: str) -> None:
        self.text, self._statements = text, parse(text)
        self.usual = self.random_member(random.Random(0), USUAL_SPREAD, widening=1.0)

    def member(self, place: Placer) -> Member:
        """The figure with its free points where `place` puts them."""
        reader = _Reader(place)
        for statement in self._statements:
            reader.read(statement)
        problem = Problem(reader.given, tuple(reader.goals), **reader.settings)
        return Member(problem, reader.handles, reader.hosts)

    def random_member(self, rng: random.Random, spread: float, widening: float = 0.0) -> Member:
        """A figure with each free point up to `spread` pixels from its usual place."""

        def scattered(_: str, usual: complex) -> complex:
            return usual + complex(rng.uniform(-spread, spread), rng.uniform(-spread, spread))

        first_fault = None
        for _ in range(TRIES):
            try:
                return self.member(scattered)
            except NoSuchMember as fault:
                first_fault, spread = first_fault or fault, spread + widening
        raise InputError(str(first_fault))
