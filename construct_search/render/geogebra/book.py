"""Labels, formulas and GeoGebra's commands for points, curves and steps.

Shapes are in our own coordinates. In GeoGebra y runs up, so every formula negates it.
"""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, cast

import numpy as np

from construct_search.geometry.crossings import chord
from construct_search.geometry.shapes import Circle, Curve, Point, Shape, Straight, kind_of
from construct_search.geometry.tracing import Real, Row, Tape
from construct_search.model.replay import pointer
from construct_search.model.steps import Choice, Step

# Names that GeoGebra takes as they are: not x, y, z, e or i, nor anything like a function's.
_PLAIN = re.compile(r"[A-Z]{1,2}\d{0,3}|[a-df-hj-w]\d{0,3}")
LONGEST_FORMULA = 160  # characters, past which a part of one becomes a hidden number


class Defined(NamedTuple):
    """One object. With neither a command nor a formula, it is free."""

    label: str
    shape: Shape | bool | None  # a checkbox's state, or None for a number
    command: str = ""
    inputs: tuple[str, ...] = ()
    formula: str = ""
    name: str | None = None  # in the construction, or beside a checkbox; None for a helper


def decimal(number: float) -> str:
    """A number with all its digits and no exponent."""
    return np.format_float_positional(number + 0.0, trim="-")


@dataclass
class Book:
    """The objects in the order of their definition."""

    entries: dict[str, Defined] = field(default_factory=dict)  # by label
    labels: dict[str, str] = field(default_factory=dict)  # by name
    tape: Tape = field(default_factory=Tape)
    formulas: dict[Real, str] = field(default_factory=dict)  # of the tape's rows
    numbers: Iterator[int] = field(default_factory=lambda: itertools.count(1))

    def add(
        self,
        name: str | None,
        shape: Shape | bool | None,
        command: str = "",
        *inputs: str,
        formula: str = "",
    ) -> str:
        label = name or ""
        if not _PLAIN.fullmatch(label):
            label = f"{'P' if isinstance(shape, Point) else 'h'}_{{{next(self.numbers)}}}"
        self.entries[label] = Defined(label, shape, command, inputs, formula, name)
        self.labels |= {name: label} if name else {}
        return label

    def formula(self, real: Real) -> str:
        """A row of the tape, in terms of the rows whose formulas are known."""
        if not isinstance(real, Row):
            return f"({decimal(real)})"
        if real not in self.formulas:
            if isinstance(row := self.tape.rows[real.place], float):
                return self.formula(row)
            name, operands = row[0], [self.formula(Row(place)) for place in row[1:]]
            is_function = name.isalnum()
            text = f"{name}({', '.join(operands)})" if is_function else f"({name.join(operands)})"
            is_long = len(text) > LONGEST_FORMULA
            self.formulas[real] = self.add(None, None, formula=text) if is_long else text
        return self.formulas[real]

    def point_formula(self, at: complex) -> str:
        x, y = map(self.formula, self.tape.parts_of(at))
        return f"({x}, -{y})"

    def stand_for(self, at: complex, point: str) -> complex:
        """From now on, formulas spell a traced place as one of GeoGebra's points."""
        rows = self.tape.parts_of(at)
        self.formulas.update(zip(rows, (f"x({point})", f"(-y({point}))"), strict=True))
        return at

    def _number(self, value: float, formula: str) -> float:
        number = self.tape.variable(value).real
        self.formulas[self.tape.parts_of(number)[0]] = formula
        return cast(float, number)

    def _traced(self, label: str) -> Shape:
        """An object as new variables, which formulas spell by its label."""
        entry, variable = self.entries[label], self.tape.variable
        match entry.shape:
            case Circle(center, radius):
                middle = self.stand_for(variable(center), f"Center[{label}]")
                return Circle(middle, self._number(radius, f"Radius[{label}]"))
            case Straight(kind, a, b):
                return Straight(kind, *map(self.stand_for, map(variable, (a, b)), entry.inputs))
        return Point(self.stand_for(variable(cast(Point, entry.shape).at), label))

    def _beacon(self, name: str | None, choice: Choice | None, labels: Sequence[str]) -> str:
        """A point that is always nearer to the crossing that a rule takes than to the other."""
        curves = [cast(Curve, self._traced(label)) for label in labels]
        centre = next(curve.center for curve in curves if isinstance(curve, Circle))
        if choice is None:  # they touch
            return self.point_formula(centre)
        references = {n: self._traced(self.labels[n]) for n in [choice.reference] if n}
        # A centre lies square to the chord from its middle, and has the shorter formula.
        way = pointer(choice, curves, chord(*curves)._replace(middle=centre), references)
        if choice.firmness == "tentative":
            checkbox = self.add(f"The other crossing for {name}", False)
            way *= self._number(1, f"If[{checkbox}, -1, 1]")
        return self.point_formula(centre + way)

    def meeting(self, name: str | None, at: complex, choice: Choice | None, *labels: str) -> str:
        """GeoGebra's own numbering of two crossings depends on its version and on their past."""
        inputs = list(labels)
        if any(isinstance(self.entries[label].shape, Circle) for label in labels):
            beacon = self._beacon(name, choice, labels)
            inputs.append(self.add(None, Point(at), formula=beacon))
        return self.add(name, Point(at), "Intersect", *inputs)

    def step(self, step: Step, shape: Shape) -> None:
        labels = [self.labels[name] for name in step.inputs]
        if step.op == "intersect":
            choice = step.rule if isinstance(step.rule, Choice) else None
            self.meeting(step.id, cast(Point, shape).at, choice, *labels)
        elif step.op == "ruler":
            self.add(step.id, shape, "Circle", *labels, decimal(cast(Circle, shape).radius))
        elif step.op == "protractor":
            turn = decimal(math.radians(step.measure))
            self.add(step.id, shape, "Line", labels[0], f"Rotate[{labels[1]}, {turn}, {labels[0]}]")
        else:
            self.add(step.id, shape, kind_of(shape).title() if labels else "", *labels)
