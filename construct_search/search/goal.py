"""One goal as targets for the kernel, and what a survey of them means for the next move."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Bool, Int

from construct_search.geometry.shapes import Shape
from construct_search.kernel.curves import is_circle
from construct_search.kernel.encoding import padded
from construct_search.kernel.figure import CIRCLE, LINE
from construct_search.kernel.targets import Targets
from construct_search.search import arrays, moves
from construct_search.search.devices import bucket
from construct_search.search.instance import Instance

TARGET_ROOM = (8, 32)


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

    def targets(self, with_curves: bool = True) -> Targets:
        counts = self.points.shape[1], self.curves.shape[1]
        room = bucket(max(counts), TARGET_ROOM)
        points, curves = padded(self.points, room), padded(self.curves, room)
        fields: Any = points, curves, np.int32(counts[0]), np.int32(counts[1] * with_curves)
        return Targets(*fields)


def _joined(required: np.ndarray, optional: np.ndarray, same: np.ndarray) -> tuple[np.ndarray, int]:
    unique = arrays.distinct(same)
    joined = np.hstack([required, optional])[:, unique]
    return joined[:, : TARGET_ROOM[-1]], int(unique[: required.shape[1]].sum())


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


class Outlook(NamedTuple):
    """What each of a batch of figures still needs."""

    missing_points: Bool[np.ndarray, "batch required_points"]
    missing_curves: Bool[np.ndarray, "batch required_curves"]
    detours_for: Int[np.ndarray, "batch required_points"]  # moves that draw no goal curve
    goal_move: Int[np.ndarray, "batch"]  # draws a missing curve now, or is moves.NONE

    @property
    def done(self) -> Bool[np.ndarray, "batch"]:
        return self.missing_points.sum(1) + self.missing_curves.sum(1) == 0

    @property
    def fewest_detours(self) -> Int[np.ndarray, "batch"]:
        stuck = (self.goal_move == moves.NONE) & ~self.done
        return np.maximum(self.detours_for.max(1, initial=0), stuck)


def outlook(goal: Goal, seen: Any) -> Outlook:
    """Reads a `Survey` of NumPy arrays with a leading batch axis."""
    points, curves = goal.required_points, goal.required_curves
    missing_points, missing_curves = seen.point_index[:, :points] < 0, ~seen.drawn[:, :curves]
    still_to_cross = missing_curves.astype(np.int16) @ goal.on[:points, :curves].T
    detours = np.maximum(2 - seen.curves_through[:, :points] - still_to_cross, 0) * missing_points
    goal_move = np.full(len(missing_points), moves.NONE, np.int32)
    for k in range(curves):
        first, last = seen.first_on[:, k], seen.last_on[:, k]
        if is_circle(goal.curves)[k]:
            centre = seen.point_index[:, goal.centre[k]]
            ready, move = (centre >= 0) & (first >= 0), (CIRCLE, centre, first)
        else:
            ready, move = first < last, (LINE, last, first)
        if goal.tools[move[0]]:
            goal_move = np.where(ready & missing_curves[:, k], moves.encode(*move), goal_move)
    return Outlook(missing_points, missing_curves, detours, goal_move)
