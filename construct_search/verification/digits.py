"""Checks steps against bare coordinates, which are known to no more than a float's digits."""

import cmath
import itertools
import math
import random
from collections.abc import Callable, Sequence

import mpmath

from construct_search.geometry.crossings import distance_to_cover
from construct_search.geometry.frame import frame_of
from construct_search.geometry.shapes import Point, Shape, anchors, mapped, position_of
from construct_search.geometry.tolerances import DISTINCT, ROUNDING
from construct_search.model.construction import Construction, misses
from construct_search.model.replay import BrokenStep, Objects, replay
from construct_search.model.steps import Step, ancestry, count_moves

DIGITS = 40
# Misses are shares of the figure's scale. Each move multiplies the near misses that a search
# can find, so the allowance shrinks with the length, down to what rounding of the input explains.
MISS_OF_SHORT = 1e-10
SHORT = 4
MISS_PER_ROUNDING = 30
SENSITIVITY_TRIALS = 3
MAX_MAGNIFICATION = 300  # of the input's rounding; a shakier construction proves nothing
MOVES_PER_DIGIT = 2  # in which a construction can spell out any number
# A free point is moved by these shares of the way to its nearest neighbour. The goal must then
# move by less than DEPENDENCE times as much, which is what rounding of the givens explains.
NUDGES = (1e-2, 1e-3, 1e-4)
DEPENDENCE = 1e-11
# Two points this far apart are too far for rounding, and too close for chance.
TRAIL = (1e-11, 3e-6)
CLOSING_IN = "its points close in on each other, so it can't be told from an approximation"

_precise = mpmath.MPContext()
_precise.dps = DIGITS


def rounding_of(construction: Construction) -> float:
    """The error of a coordinate, as a share of the scale. It grows away from (0, 0)."""
    frame = frame_of([*construction.given.values()], construction.goal)
    return ROUNDING * (1 + abs(frame.origin) / frame.scale)


def _precisely(
    construction: Construction,
    noise: Callable[[], complex] = complex,
    shift: Callable[[Step], complex] = lambda _: 0j,
) -> Objects:
    def place(step: Step) -> complex:
        return _precise.mpc(position_of(construction.objects[step.id])) + shift(step)

    given = {
        name: mapped(shape, lambda p: _precise.mpc(p) + noise())
        for name, shape in construction.given.items()
    }
    return replay(given, construction.steps, construction.scale, place)


def _moved_by(construction: Construction, before: Objects, after: Objects) -> float:
    scale = construction.scale
    gaps = (distance_to_cover(after[name], before[name], scale) for name in construction.reaching)
    return float(max(gaps)) / scale


def _rooms(construction: Construction) -> dict[str, float]:
    """How far each free point is from the nearest other point."""
    spots = [at for shape in construction.objects.values() for at in anchors(shape)]
    rooms = {}
    for step in (step for step in construction.steps if step.op == "free_point"):
        gaps = (abs(at - position_of(construction.objects[step.id])) for at in spots)
        least = DISTINCT * construction.scale
        rooms[step.id] = min((gap for gap in gaps if gap > least), default=construction.scale)
    return rooms


def _allowance(construction: Construction, figure: Objects) -> float:
    """The largest miss that the rounding of the problem's numbers can explain."""
    rng, rounding, scale = random.Random(0), rounding_of(construction), construction.scale
    shaken = (
        _precisely(construction, lambda: cmath.rect(rounding * scale, rng.uniform(0, math.tau)))
        for _ in range(SENSITIVITY_TRIALS)
    )
    shift = max(rounding, *(_moved_by(construction, figure, other) for other in shaken))
    cramping = scale / min([scale, *_rooms(construction).values()])
    return MISS_PER_ROUNDING * min(shift, MAX_MAGNIFICATION * cramping * rounding)


def missed(construction: Construction) -> tuple[Shape, float] | None:
    """A goal object that is missed by more than rounding explains, and by what share."""
    figure, goal = _precisely(construction), construction.goal
    gaps = [float(gap) / construction.scale for gap in misses(figure, goal, construction.scale)]
    by_length = MISS_OF_SHORT * 0.1 ** max(0, count_moves(construction.steps) - SHORT)
    if max(gaps) <= by_length or max(gaps) <= _allowance(construction, figure):
        return None
    return goal[gaps.index(max(gaps))], max(gaps)


def free_point_shifts(construction: Construction, share: float) -> list[Callable[[Step], complex]]:
    """Two opposite ways to move the free points, so that one leads off the end of a segment."""
    rng = random.Random(0)
    shifts = {
        name: cmath.rect(share * room, rng.uniform(0, math.tau))
        for name, room in _rooms(construction).items()
    }
    return [lambda step: shifts[step.id], lambda step: -shifts[step.id]]


def leans_on_free_points(construction: Construction) -> bool:
    """Whether the goal moves when the free points do."""
    if not _rooms(construction):
        return False
    figure, allowed = _precisely(construction), DEPENDENCE * rounding_of(construction) / ROUNDING

    def stays(share: float) -> bool:
        try:
            moved = [
                _precisely(construction, shift=s) for s in free_point_shifts(construction, share)
            ]
        except BrokenStep:
            return False
        return all(_moved_by(construction, figure, other) < allowed * share for other in moved)

    return not any(map(stays, NUDGES))


def closes_in(figure: Objects, least: float, most: float) -> bool:
    """An iteration can gain digits very fast, but leaves a trail of all but equal points."""
    points = sorted((s.at for s in figure.values() if isinstance(s, Point)), key=lambda p: p.real)
    for k, p in enumerate(points):
        for q in points[k + 1 :]:
            if q.real - p.real > most:
                break
            if least < abs(p - q) < most:
                return True
    return False


def is_iteration(construction: Construction) -> bool:
    """Whether steps seem to close in on their goal."""
    least = TRAIL[0] * construction.scale * rounding_of(construction) / ROUNDING
    room = min([construction.scale, *_rooms(construction).values()])
    made = {step.id: construction.objects[step.id] for step in construction.steps}
    return closes_in(made, least * construction.scale / room, TRAIL[1] * room)


def longest_provable(construction: Construction) -> int:
    """The most moves for one goal object that are too few to spell out its digits."""
    return int(-MOVES_PER_DIGIT * math.log10(rounding_of(construction)))


def longest_chain(construction: Construction) -> int:
    """The most moves that one goal object takes, beyond those of the goal objects before it."""
    order, counts = list(construction.objects), [0]
    reaching: Sequence[str] = sorted(construction.reaching, key=order.index)
    for k in range(len(reaching)):
        counts.append(count_moves(ancestry(construction.steps, reaching[: k + 1])))
    return max(later - earlier for earlier, later in itertools.pairwise(counts))
