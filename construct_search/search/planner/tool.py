"""A tool of the planner: a formula for many uses at once, and a method for the pen."""

from collections.abc import Callable
from inspect import signature
from typing import NamedTuple

import numpy as np

from construct_search.drafting.pen import Node
from construct_search.geometry.shapes import Numeric
from construct_search.geometry.tolerances import DISTINCT
from construct_search.search.planner.candidates import Costs, Places

Ends = tuple[Places, Places]  # two points of a line, or a circle's centre and a point on it


class Tool(NamedTuple):
    """`formula` takes each input as its `Ends`. A point's are both the point."""

    kind: int
    formula: Callable[..., Ends]
    draw: Callable[..., Node]
    parts: tuple[str, ...]  # the named tools that it takes
    lengths: int = 0  # pairs of points, after a centre, whose distances it carries there
    radius: Callable[..., Costs] | None = None  # from those distances

    @property
    def arity(self) -> int:
        return 1 + 2 * self.lengths if self.lengths else len(signature(self.formula).parameters)


def through(at: Numeric, direction: Numeric) -> Ends:
    """The line through a place in a direction, or NaN where that is only rounding."""
    size = np.abs(direction)
    return at, at + direction / np.where(size > DISTINCT, size, np.nan)


def plain(method: Callable[..., Node]) -> Callable[..., Node]:
    """A method that needs no sight of its result."""
    return lambda pen, _, *inputs: method(pen, *inputs)
