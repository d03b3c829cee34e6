"""A figure that is known only roughly, whether it came as pixels, a drawing or rounded numbers."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np

from construct_search.geometry.shapes import Shape

# "implied" belongs to the givens without being one, as a crossing of two of them does.
# A "helper" is neither given nor wanted, and only serves to state relations.
Role = Literal["given", "implied", "goal", "helper"]
# What to make of a lone or hidden coincidence among the givens. Numbers are too precise for it
# to be chance. In a sharp picture it may be, and in a rough one it often is.
Coincidences = Literal["meant", "if needed", "chance"]


class Item(NamedTuple):
    """A point or a curve. Items refer to each other by their place in the diagram's list."""

    name: str
    shape: Shape
    role: Role
    error: float  # one standard deviation of the measurement
    support: Sequence[complex] | np.ndarray = ()  # where a curve was measured
    ends: tuple[int, ...] = ()  # a segment's two, or a ray's origin
    on: tuple[int, ...] = ()  # the curves that a point lies on beyond doubt
    centre_of: tuple[int, ...] = ()
    prominence: float = 1.0  # how much it draws the eye, with 1 for a dot or a stroke

    @property
    def is_known(self) -> bool:
        return self.role in ("given", "implied")


class MarkedLength(NamedTuple):
    """The lengths of one group are in the ratio of their values."""

    ends: tuple[int, int]
    group: str
    value: Fraction = Fraction(1)


class MarkedAngle(NamedTuple):
    """It has so many degrees, or else equals the others of its group."""

    sides: tuple[int, int]
    headings: tuple[complex, complex]  # from the vertex along the sides
    group: str = ""
    degrees: Fraction | None = None


class Accuracy(NamedTuple):
    """How far from its true place the author may have put each object."""

    error: float
    log_odds: float
    measuring: float = 1.0  # the share of the stated errors of measurement that is then real


class Diagram(NamedTuple):
    items: tuple[Item, ...]
    accuracies: tuple[Accuracy, ...]
    slack: float  # a miss that the eye takes for contact
    tolerance: float  # a relation that misses by more is not worth weighing
    lengths: tuple[MarkedLength, ...] = ()
    angles: tuple[MarkedAngle, ...] = ()
    ratios: tuple[Fraction, ...] = ()  # that a caption names, without saying of what
    degrees: tuple[Fraction, ...] = ()  # likewise
    halves_area: bool = False  # whether a caption says that two areas are equal
    has_formula: bool = False  # whether a caption states a relation that was not understood
    highest_bar: float = 50.0  # the most times likelier than chance that a relation need be
    tidiness: float = 1.0  # how much rarer than by chance its author lets things touch unmeant
    coincidences: Coincidences = "meant"
