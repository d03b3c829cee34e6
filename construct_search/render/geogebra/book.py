"""Labels and GeoGebra's commands for points, curves and steps."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from construct_search.geometry.crossings import carrier_meetings
from construct_search.geometry.shapes import Circle, Point, Shape
from construct_search.geometry.tolerances import NEAR, SCALE
from construct_search.model.steps import Step

# Names that GeoGebra takes as they are: not x, y, z, e or i, nor anything like a function's.
_PLAIN = re.compile(r"[A-Z]{1,2}\d{0,3}|[a-df-hj-w]\d{0,3}")


class Defined(NamedTuple):
    """One object. With neither a command nor a formula, it is a free point."""

    label: str
    shape: Any  # None for a number
    command: str = ""
    inputs: tuple[str, ...] = ()
    formula: str = ""
    name: str | None = None  # in the construction; None for a helper


def decimal(number: float) -> str:
    """A number with all its digits and no exponent."""
    return np.format_float_positional(number + 0.0, trim="-")


@dataclass
class Book:
    """The objects in the order of their definition."""

    entries: list[Defined] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)  # by name
    numbers: Iterator[int] = field(default_factory=lambda: itertools.count(1))

    def _label_for(self, name: str | None, shape: Shape | None) -> str:
        if name and _PLAIN.fullmatch(name):
            return name
        return f"{'P' if isinstance(shape, Point) else 'h'}_{{{next(self.numbers)}}}"

    def add(
        self, name: str | None, shape: Any, command: str = "", *inputs: str, **more: Any
    ) -> str:
        label = self._label_for(name, shape)
        self.entries.append(Defined(label, shape, command, inputs, name=name, **more))
        self.labels |= {name: label} if name else {}
        return label

    def _beacon(self, at: complex, other: complex, circle: Any, curve: Any) -> str:
        """A point that stays nearer to one crossing than to the other, as the figure moves."""
        centre = f"Center[{circle.label}]"
        for known in (entry for entry in self.entries if isinstance(entry.shape, Point)):
            if abs(known.shape.at - other) < NEAR < abs(at - other):
                return f"2 {centre} - {known.label}"
        if isinstance(curve.shape, Circle):
            is_left = ((at - other) / (curve.shape.center - circle.shape.center)).imag < 0
            return f"Rotate[Center[{curve.label}], {1.5 if is_left else -1.5}, {centre}]"
        start, end = curve.inputs[:: 1 if ((at - other) / curve.shape.direction).real > 0 else -1]
        return f"{centre} + {end} - {start}"

    def meeting(self, name: str | None, at: complex, *curves: Defined) -> str:
        """GeoGebra's own numbering of two crossings depends on its version and on their past."""
        f, g = sorted(curves, key=lambda curve: not isinstance(curve.shape, Circle))
        inputs = [f.label, g.label]
        if isinstance(f.shape, Circle):
            other = max(carrier_meetings(f.shape, g.shape, SCALE), key=lambda p: abs(p - at))
            inputs.append(self._beacon(at, other, f, g))
        return self.add(name, Point(at), "Intersect", *inputs)

    def _entry(self, name: str) -> Defined:
        return next(entry for entry in self.entries if entry.name == name)

    def step(self, step: Step, shape: Any) -> None:
        if step.op == "intersect":
            self.meeting(step.id, shape.at, *map(self._entry, step.inputs))
            return
        command = {"line": "Line", "circle": "Circle"}.get(step.op, "Point" * len(step.inputs))
        self.add(step.id, shape, command, *(self.labels[name] for name in step.inputs))
