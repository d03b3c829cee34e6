"""Decides whether steps solve a problem exactly."""

import cmath
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import mpmath

from construct_search.geometry.frame import frame_of
from construct_search.geometry.shapes import Circle, Shape, kind_of, moved
from construct_search.model.problem import TOOLS, Problem
from construct_search.model.replay import BrokenStep, distance_to_cover, replay
from construct_search.model.steps import Step, count_moves

DIGITS = 40
FREE_POINT_PLAY = 0.03  # of the figure's scale: how far a free point must be able to move
FREE_POINT_TRIALS = 32
ROUNDING = 2.0**-52

# Misses, as shares of the figure's scale. Each move multiplies the near misses that a search
# can find, so the allowance shrinks with the length, down to what rounding of the input explains.
MISS_OF_SHORT = 1e-10
SHORT = 4
MISS_PER_ROUNDING = 30
SENSITIVITY_TRIALS = 3
MAX_MAGNIFICATION = 300  # of the input's rounding; a shakier construction proves nothing

_precise = mpmath.MPContext()
_precise.dps = DIGITS


@dataclass(frozen=True)
class Verdict:
    """`fault` says why the steps fail, and is empty where they hold."""

    fault: str = ""
    goal: int = 0  # which alternative they reach, or come nearest to
    fragile: bool = False  # they may be right, but too shaky or too cramped to be sure of


def _miss(figure: Mapping[str, Shape], want: Shape, scale: float) -> float:
    return float(min(distance_to_cover(have, want, scale) for have in figure.values())) / scale


def _in_high_precision(shape: Shape, noise: Callable[[], complex] = complex) -> Shape:
    one: Any = _precise.mpf(1)
    lifted = moved(shape, lambda p: _precise.mpc(p) + noise(), one)
    if isinstance(lifted, Circle):
        return Circle(lifted.center, lifted.radius + noise().real)
    return lifted


def _allowance(
    problem: Problem, steps: Sequence[Step], goal: Sequence[Shape], scale: float, rounding: float
) -> float:
    """The largest miss that the rounding of the problem's numbers can explain."""
    rng = random.Random(0)
    exact = {name: _in_high_precision(shape) for name, shape in problem.given.items()}
    figure = replay(exact, steps, scale, _precise.mpc)
    reached = [min(figure.values(), key=lambda s: distance_to_cover(s, w, scale)) for w in goal]
    shift = rounding
    for _ in range(SENSITIVITY_TRIALS):
        shaken = {
            name: _in_high_precision(shape, lambda: cmath.rect(rounding * scale, rng.random() * 7))
            for name, shape in problem.given.items()
        }
        figure = replay(shaken, steps, scale, _precise.mpc)
        shift = max(shift, *(_miss(figure, want, scale) for want in reached))
    return MISS_PER_ROUNDING * min(shift, MAX_MAGNIFICATION * rounding)


def _check_as_placed(problem: Problem, steps: Sequence[Step], scale: float, far: float) -> Verdict:
    exact = {name: _in_high_precision(shape) for name, shape in problem.given.items()}
    figure = replay(exact, steps, scale, _precise.mpc)
    misses = [[_miss(figure, want, scale) for want in goal] for goal in problem.goals]
    best = min(range(len(misses)), key=lambda k: max(misses[k]))
    miss, goal = max(misses[best]), problem.goals[best]
    by_length = MISS_OF_SHORT * 0.1 ** max(0, count_moves(steps) - SHORT)
    if miss <= by_length or miss <= _allowance(problem, steps, goal, scale, ROUNDING * far):
        return Verdict(goal=best)
    wanted = f"the goal {kind_of(goal[misses[best].index(miss)])}"
    if miss == float("inf"):
        return Verdict(f"{wanted} is never drawn", best)
    return Verdict(f"{wanted} is missed by {miss * scale:.2g}", best, miss < MISS_OF_SHORT)


def _check_free_points(
    problem: Problem, steps: Sequence[Step], goal: Sequence[Shape], scale: float, far: float
) -> None:
    rng = random.Random(0)

    def nudge(at: complex) -> complex:
        return at + cmath.rect(FREE_POINT_PLAY * scale, rng.uniform(0, cmath.tau))

    allowed = max(MISS_OF_SHORT, MAX_MAGNIFICATION * ROUNDING * far)
    for _ in range(FREE_POINT_TRIALS if any(step.op == "free_point" for step in steps) else 1):
        figure = replay(problem.given, steps, scale, nudge)
        if (miss := max(_miss(figure, want, scale) for want in goal)) > allowed:
            raise BrokenStep(f"the goal is missed by {miss * scale:.2g}")


def verify(problem: Problem, steps: Sequence[Step]) -> Verdict:
    """Replays `steps` at 40 digits, and again with their free points moved."""
    for number, step in enumerate(steps, 1):
        if step.op in TOOLS and step.op not in problem.tools:
            return Verdict(f"step {number} ({step.id}): the {step.op} tool is not allowed")
    frame = frame_of([*problem.given.values()], problem.goals[0])
    far = 1 + abs(frame.origin) / frame.scale  # a figure far from (0, 0) has fewer good digits
    try:
        verdict = _check_as_placed(problem, steps, frame.scale, far)
    except BrokenStep as why:
        return Verdict(str(why))
    if not verdict.fault:
        try:
            _check_free_points(problem, steps, problem.goals[verdict.goal], frame.scale, far)
        except BrokenStep as why:
            return Verdict(f"with the free points moved, {why}", verdict.goal, fragile=True)
    return verdict
