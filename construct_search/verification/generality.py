"""Whether a construction that solves one member of a family solves the others."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from construct_search.formats.text.family import Family, Member, NoSuchMember
from construct_search.geometry.shapes import Circle, Point, Shape
from construct_search.model.replay import BrokenStep, distance_to_cover, meeting_points, replay
from construct_search.model.steps import Step
from construct_search.model.vocabulary import SCALE

MEMBERS = 100
SPREAD = 90.0  # pixels that each free point may stray, in a figure some 300 across
WAYPOINTS = 8
HIT = 1e-7 * SCALE


def _drift(before: Member, after: Member) -> Callable[[complex], complex]:
    """The similarity that best follows the handles, to carry a construction's own free points."""
    old, new = (np.array(list(member.handles.values())) for member in (before, after))
    factor = np.linalg.lstsq((old - old.mean())[:, None], new - new.mean())[0][0] or 1
    return lambda p: complex(new.mean() + factor * (p - old.mean()))


def _carried(at: complex, old: Any, new: Any) -> complex:
    """A free point keeps its place along its curve."""
    if isinstance(old, Circle):
        return new.center + at - old.center
    return new.a + (at - old.a) / (old.b - old.a) * (new.b - new.a)


def _meetings(step: Step, objects: Mapping[str, Any]) -> list[complex]:
    return meeting_points(objects[step.inputs[0]], objects[step.inputs[1]], SCALE)


def _followed(
    steps: Sequence[Step],
    before: dict[str, Shape],
    given: dict[str, Shape],
    drift: Callable[[complex], complex],
) -> Iterator[Step]:
    """The steps for givens that have moved a little, each intersection keeping to its side."""
    figure = dict(given)
    for step in steps:
        if step.op == "intersect":
            old, new = (_meetings(step, objects) for objects in (before, figure))
            if len(old) == len(new) == 2:
                step = replace(step, at=new[abs(old[1] - step.at) < abs(old[0] - step.at)])
        elif step.op == "free_point":
            hosts = [objects[name] for name in step.inputs for objects in (before, figure)]
            step = replace(step, at=_carried(step.at, *hosts) if hosts else drift(step.at))
        figure = replay(figure, [step], SCALE)
        made = figure[step.id]
        yield replace(step, at=made.at) if isinstance(made, Point) else step


def holds_for(family: Family, steps: Sequence[Step], member: Member) -> bool:
    """Drags the usual member to another in a few stages, and tests the goal there."""
    start, reached = family.usual.handles, family.usual
    try:
        figure = replay(reached.problem.given, steps, SCALE)
    except BrokenStep:
        return False
    for stage in range(1, WAYPOINTS + 1):
        share = stage / WAYPOINTS
        try:
            ahead = family.member(
                {n: (1 - share) * at + share * member.handles[n] for n, at in start.items()}.get
            )  # type: ignore[arg-type]
            steps = list(
                _followed(steps, figure, dict(ahead.problem.given), _drift(reached, ahead))
            )
            figure, reached = replay(ahead.problem.given, steps, SCALE), ahead
        except (BrokenStep, NoSuchMember):
            if stage == WAYPOINTS:
                return False
    return any(
        all(
            min(distance_to_cover(have, want, SCALE) for have in figure.values()) < HIT
            for want in goal
        )
        for goal in reached.problem.goals
    )


def members_solved(family: Family, steps: Sequence[Step]) -> int:
    """For how many of MEMBERS random members the steps reach the goal."""
    rng = random.Random(1)
    return sum(holds_for(family, steps, family.random_member(rng, SPREAD)) for _ in range(MEMBERS))
