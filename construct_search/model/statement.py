"""One statement of a problem, whether it came as text, as JSON or as a picture.

It says how every object follows from a few movable positions, the handles. So it can be worked
out in floats, at any precision, as formulas, and for other figures.
"""

import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, cast

from construct_search.geometry.shapes import Circle, Curve, Point, Shape, Straight
from construct_search.model.expressions import (
    Call,
    Expression,
    Handle,
    Lift,
    Name,
    NoSuchFigure,
    Places,
    has_centimetres,
    parts,
    shapes_in,
    value_of,
)
from construct_search.model.problem import TOOLS, Problem
from construct_search.model.relations import RELATIONS, Measure
from construct_search.model.vocabulary import Value

Role = Literal["given", "let", "unknown"]


class Definition(NamedTuple):
    name: str
    role: Role
    expression: Expression


class Condition(NamedTuple):
    relation: str  # a key of RELATIONS
    operands: tuple[Expression, ...]
    text: str = ""


class Figure(NamedTuple):
    """A statement worked out for one set of places."""

    values: Mapping[str, Value]
    given: Mapping[str, Shape]
    goals: tuple[tuple[Shape, ...], ...]
    conditions: tuple[Measure, ...]
    assumptions: tuple[Measure, ...]


@dataclass(frozen=True, eq=False)
class Statement:
    """Construct all the objects of any one of `goals`, where the unknowns meet `conditions`."""

    definitions: tuple[Definition, ...]
    goals: tuple[tuple[Expression, ...], ...]
    conditions: tuple[Condition, ...] = ()
    assumptions: tuple[Condition, ...] = ()  # which the givens meet among themselves
    places: Places = field(default_factory=dict)  # in the usual figure
    other_solutions: tuple[Places, ...] = ()  # the same givens, with the unknowns elsewhere
    pinned: frozenset[str] = frozenset()  # the handles whose places were stated
    tools: tuple[str, ...] = TOOLS
    title: str = ""
    text: str = ""
    assumed: tuple[str, ...] = ()  # of a picture or of rounded numbers, in words
    has_stated_angle: bool = False  # in so many degrees, for which a protractor will do
    flaw: str = ""  # why the problem is ill-posed, if it is

    @functools.cached_property
    def unknowns(self) -> tuple[str, ...]:
        return tuple(name for name, role, _ in self.definitions if role == "unknown")

    @functools.cached_property
    def lets(self) -> dict[str, Expression]:
        return {name: expression for name, role, expression in self.definitions if role == "let"}

    @functools.cached_property
    def needs_ruler(self) -> bool:
        """Whether a length in centimetres has to be made, and is not only said of the givens."""
        wanted = [*itertools.chain(*self.goals, *(c.operands for c in self.conditions))]
        wanted += [self.lets[name] for name in names_in(self, wanted) & self.lets.keys()]
        return has_centimetres(wanted)

    @property
    def is_to_scale(self) -> bool:
        """Whether it states any length in centimetres."""
        said = [e for _, _, e in self.definitions] + [
            o for c in self.assumptions for o in c.operands
        ]
        return self.needs_ruler or has_centimetres(said)

    @property
    def instruments(self) -> tuple[str, ...]:
        """The kinds of move that an answer may make."""
        return *self.tools, *["ruler"] * self.needs_ruler, *["protractor"] * self.has_stated_angle

    @functools.cached_property
    def unknown_handles(self) -> tuple[str, ...]:
        sought = (expression for _, role, expression in self.definitions if role == "unknown")
        return tuple(part.name for e in sought for part in parts(e) if isinstance(part, Handle))

    @functools.cached_property
    def given_handles(self) -> tuple[str, ...]:
        return tuple(name for name in self.places if name not in self.unknown_handles)

    @property
    def is_family(self) -> bool:
        """Whether the givens can move, so that an answer must be general."""
        return not self.pinned.issuperset(self.given_handles)

    @property
    def is_bare(self) -> bool:
        """Whether it is only coordinates, which are known to no more than their digits."""
        return not self.places

    def solution(self, number: int) -> "Statement":
        """The statement with only one of the usual figure's solutions."""
        if not self.other_solutions:
            return self
        return replace(
            self, places=(self.places, *self.other_solutions)[number], other_solutions=()
        )

    @functools.cached_property
    def problem(self) -> Problem:
        """The usual figure in floats, with an alternative for each goal and each solution."""
        figures = [evaluate(self, places) for places in (self.places, *self.other_solutions)]
        goals = tuple(goal for figure in figures for goal in figure.goals)
        return Problem(figures[0].given, goals, self.tools, self.title)


def statement_of(problem: Problem) -> Statement:
    """A problem that is only coordinates."""
    given = tuple(Definition(name, "given", shape) for name, shape in problem.given.items())
    return Statement(given, problem.goals, tools=problem.tools, title=problem.name)


def names_in(statement: Statement, expressions: Iterable[Expression]) -> set[str]:
    """The names that some expressions use, with those that their `let`s use."""
    names = {part.name for e in expressions for part in parts(e) if isinstance(part, Name)}
    for name, expression in reversed(statement.lets.items()):
        if name in names:
            names |= {part.name for part in parts(expression) if isinstance(part, Name)}
    return names


def evaluate(
    statement: Statement,
    places: Places,
    number: Lift = float,
    bound: Mapping[str, Value] | None = None,
) -> Figure:
    """Works a statement out. `bound` replaces the definitions of some names."""
    values: dict[str, Value] = dict(bound or {})
    given: dict[str, Shape] = {}

    def values_of(expressions: Sequence[Expression]) -> list[Value]:
        return [value_of(expression, values, places, number) for expression in expressions]

    def measures(conditions: Sequence[Condition]) -> tuple[Measure, ...]:
        try:
            return tuple(RELATIONS[c.relation](*values_of(c.operands)) for c in conditions)
        except ArithmeticError as why:
            raise NoSuchFigure(str(why)) from None

    for name, role, expression in statement.definitions:
        if name not in values:
            values[name] = value_of(expression, values, places, number)
        if role == "given" and isinstance(sides := values[name], tuple):
            given |= {f"{name}_{k}": side for k, side in enumerate(sides, 1)}
        elif role == "given":
            given[name] = cast(Shape, values[name])
    # An answer for a family shows that it meets the conditions by making every unknown.
    sought = [Name(name) for name in statement.unknowns if statement.is_family]
    goals = tuple(
        shapes_in(values_of([*goal, *(name for name in sought if name not in goal)]))
        for goal in statement.goals
    )
    return Figure(
        values, given, goals, measures(statement.conditions), measures(statement.assumptions)
    )


def hosts_of(statement: Statement, figure: Figure, places: Places) -> dict[str, Curve]:
    """The curve that each point declared on one is kept on, by its handle."""
    return {
        name: cast(Curve, value_of(expression.arguments[0], figure.values, places))
        for name, _, expression in statement.definitions
        if isinstance(expression, Call) and expression.function == "nearest"
    }


def places_of(statement: Statement, shapes: Mapping[str, Shape]) -> dict[str, complex]:
    """Where the handles must lie for some givens or unknowns to be these shapes."""
    expressions = {name: expression for name, _, expression in statement.definitions}
    places: dict[str, complex] = {}

    def match(expression: Expression, shape: Shape) -> None:
        match expression, shape:
            case Name(name), _ if name not in shapes:
                match(expressions[name], shape)
            case (Handle(name), Point(at)) | (Call(arguments=(*_, Handle(name))), Point(at)):
                places[name] = at
            case Call("line" | "ray" | "segment", (a, b)), Straight():
                match(a, Point(shape.a))
                match(b, Point(shape.b))
            case Call("circle", (Handle(centre), Handle(rim))), Circle():
                places.update({centre: shape.center, rim: shape.center + shape.radius})

    for name, shape in reversed([*shapes.items()]):  # the earliest definition has the last word
        if name in expressions:
            match(expressions[name], shape)
    return places
