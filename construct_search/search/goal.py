"""One goal as targets for the kernel."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from jaxtyping import Bool, Int

from construct_search.geometry.shapes import Shape
from construct_search.kernel.curves import is_circle
from construct_search.kernel.encoding import padded_targets
from construct_search.kernel.state import Targets
from construct_search.search import arrays
from construct_search.search.instance import Instance

MAX_TARGETS = 32
TARGET_STEP = 8  # capacities are multiples, since each shape costs a compilation


@dataclass(frozen=True)
class Goal:
    """The first targets of each kind are required. The rest are waypoints, which may help."""

    shapes: tuple[Shape, ...]
    tools: tuple[bool, bool]  # whether LINE and CIRCLE may be used
    points: arrays.Points  # required: the goal's points, and its circles' centres
    curves: arrays.Curves
    required_points: int
    required_curves: int
    on: Bool[np.ndarray, "points curves"]
    centre: Int[np.ndarray, "curves"]  # which target point a required circle is about
    overlaps_given: bool  # a required line extends a given one, so any crossing of it helps

    def targets(self) -> Targets:
        """The required ones, for the kernel."""
        points, curves = self.required_points, self.required_curves
        room = TARGET_STEP * (max(points, curves) // TARGET_STEP + 1)
        return padded_targets(self.points[:, :points], self.curves[:, :curves], room)


def _joined(required: np.ndarray, optional: np.ndarray, same: np.ndarray) -> tuple[np.ndarray, int]:
    unique = arrays.distinct(same)
    joined = np.hstack([required, optional])[:, unique]
    return joined[:, :MAX_TARGETS], int(unique[: required.shape[1]].sum())


def goal_on(
    instance: Instance,
    shapes: Sequence[Shape],
    waypoints: arrays.Points | None = None,
    waycurves: arrays.Curves | None = None,
) -> Goal:
    """The targets for one of the instance's goals, less the curves that are given already."""
    wanted = arrays.curves_of(shapes)
    wanted = arrays.carriers(wanted[:, ~arrays.coverage(instance.curves, wanted).any(0)])
    waypoints = np.empty((2, 0)) if waypoints is None else waypoints
    waycurves = np.empty((6, 0)) if waycurves is None else waycurves
    every = np.hstack([wanted, waycurves])
    curves, required_curves = _joined(wanted, waycurves, arrays.coverage(every, every))
    needed = np.hstack([arrays.points_of(shapes), wanted[:2, is_circle(wanted)]])
    every = np.hstack([needed, waypoints])
    points, required_points = _joined(needed, waypoints, arrays.coincidence(every, every))
    about = arrays.coincidence(points, curves[:2])
    return Goal(
        shapes=tuple(shapes),
        tools=("line" in instance.problem.tools, "circle" in instance.problem.tools),
        points=points,
        curves=curves,
        required_points=required_points,
        required_curves=required_curves,
        on=arrays.incidence(points, curves),
        centre=about.argmax(0) if len(about) else np.zeros(curves.shape[1], int),
        overlaps_given=bool(arrays.coverage(wanted, instance.curves).any()),
    )
