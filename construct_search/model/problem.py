"""A construction problem on one figure."""

from collections.abc import Mapping
from dataclasses import dataclass

from construct_search.geometry.frame import frame_of
from construct_search.geometry.shapes import Point, Shape
from construct_search.model.suggestions import require_known
from puzzle_io import InputError

TOOLS = ("line", "circle")
MAX_GIVEN_POINTS = 64
MAX_GIVEN_CURVES = 32
MAX_GOAL_OBJECTS = 24
MAX_ALTERNATIVES = 16
SMALLEST = 1e-30  # figure, since products of four of its lengths must not underflow


@dataclass(frozen=True)
class Problem:
    """Construct all the objects of any one of `goals` from `given`, with `tools`."""

    given: Mapping[str, Shape]
    goals: tuple[tuple[Shape, ...], ...]
    tools: tuple[str, ...] = TOOLS
    name: str = ""

    def __post_init__(self) -> None:
        if not self.tools:
            raise InputError("tools: at least one is needed")
        require_known("tools", "tool", self.tools, TOOLS)
        if not self.given:
            raise InputError("given: at least one object is needed")
        if not self.goals or not all(self.goals):
            raise InputError("goals: at least one goal is needed, and each needs an object")
        points = sum(isinstance(shape, Point) for shape in self.given.values())
        for where, what, count, limit in (
            ("given", "points", points, MAX_GIVEN_POINTS),
            ("given", "curves", len(self.given) - points, MAX_GIVEN_CURVES),
            ("goals", "alternatives", len(self.goals), MAX_ALTERNATIVES),
            ("goals", "objects in one goal", max(map(len, self.goals)), MAX_GOAL_OBJECTS),
        ):
            if count > limit:
                raise InputError(f"{where}: {count} {what} are past the limit of {limit}")
        if self.scale < SMALLEST:
            raise InputError(f"the figure is smaller than the limit of {SMALLEST:g}; scale it up")

    @property
    def scale(self) -> float:
        """About how far the figure reaches from its middle."""
        return frame_of([*self.given.values()], self.goals[0]).scale
