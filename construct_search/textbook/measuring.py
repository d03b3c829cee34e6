"""Lets the search take a problem with stated lengths, by marking each one out first."""

import cmath
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from construct_search.model.expressions import Call, Expression, Handle, Name, rational
from construct_search.model.family import MIDDLE, REACH
from construct_search.model.statement import Condition, Definition, Statement
from construct_search.model.steps import Part, Step, fresh_names
from construct_search.model.vocabulary import CENTIMETRE
from construct_search.textbook.lesson import Lesson

CORNER = MIDDLE + REACH * (-1 + 0.9j)  # where the lengths are marked out from
FAN = -0.21  # radians from one to the next


class MarkedOut:
    """A statement with a pair of given points for each stated length, and the steps to those."""

    def __init__(self, statement: Statement) -> None:
        self._lets = statement.lets
        self._names = fresh_names("Z", [name for name, _, _ in statement.definitions])
        self._origin, self._ends = next(self._names), dict[Fraction, str]()
        definitions = [
            d if d.role == "given" else d._replace(expression=self._by_points(d.expression))
            for d in statement.definitions
        ]
        goals = tuple(tuple(map(self._by_points, goal)) for goal in statement.goals)
        conditions = tuple(
            Condition(relation, tuple(map(self._by_points, operands)), text)
            for relation, operands, text in statement.conditions
        )
        self._places = {self._origin: CORNER} | {
            name: CORNER + cmath.rect(CENTIMETRE * length, FAN * (k + 1))
            for k, (length, name) in enumerate(self._ends.items())
        }
        self.statement = replace(
            statement,
            definitions=(*(Definition(n, "given", Handle(n)) for n in self._places), *definitions),
            goals=goals,
            conditions=conditions,
            places={**self._places, **statement.places},
            other_solutions=tuple({**self._places, **other} for other in statement.other_solutions),
        )

    def _by_points(self, expression: Expression) -> Expression:
        if not isinstance(expression, Call):
            return expression
        if expression.function != "cm":
            return replace(expression, arguments=tuple(map(self._by_points, expression.arguments)))
        length = rational(expression.arguments[0], self._lets)
        if length is None or length <= 0:
            return Call("*", (expression.arguments[0], self._by_points(Call("cm", (Fraction(1),)))))
        if length not in self._ends:
            self._ends[length] = next(self._names)
        return Call("distance", (Name(self._origin), Name(self._ends[length])))

    def before(self, steps: Sequence[Step], parts: Sequence[Part]) -> Lesson:
        """Steps for the marked-out statement, as steps for the original."""
        first, named = [Step(self._origin, "free_point", (), CORNER)], []
        for length, end in self._ends.items():
            first.append(Step(arc := f"arc {end}", "ruler", (self._origin,), measure=length))
            first.append(Step(end, "free_point", (arc,), self._places[end]))
            named.append(Part("ruler", (self._origin,), arc))
        return Lesson((*first, *steps), (*named, *parts) if parts else ())
