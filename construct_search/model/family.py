"""Widely varied figures of one statement: acute and obtuse, near and far, turned either way."""

import functools
import itertools
from collections.abc import Iterator

import numpy as np
from jaxtyping import Bool, Float

from construct_search.geometry.crossings import distance_to_cover
from construct_search.geometry.shapes import Circle, Shape, Straight, anchors, unit, whole
from construct_search.geometry.tolerances import DISTINCT, NEAR, SCALE
from construct_search.model.formulas import Figures, Formulas, Placings, formulas_of
from construct_search.model.newton import solved
from construct_search.model.statement import Statement

# Lengths are in pixels.
MIDDLE, REACH = 320 + 240j, 260  # of the region that figures are drawn in
APART = 8.0  # objects any closer make a figure that nobody would draw
FARTHEST = 2500.0
STRIDES = (25.0, 400.0)  # from one handle to the next, in a figure of mixed sizes
WANDER = (15.0, 120.0)  # from a figure that meets the conditions, in search of another
NUDGE = 0.3
NUDGES = 4  # since any one may happen to leave a loose goal where it was
UNMOVED = 1e-3  # a double root is found to only half the digits
STARTS = 384
RARE = 0.15  # the share of random starts that give a figure
MAX_ROUNDS = 24

Marks = Bool[np.ndarray, "figures"]
Gaps = Float[np.ndarray, "*figures"] | float


def normal_shifts(rng: np.random.Generator, shape: tuple[int, ...]) -> Placings:
    """Random moves of about one unit."""
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


def log_uniform(rng: np.random.Generator, bounds: tuple[float, float], *shape: int) -> np.ndarray:
    """Random lengths, with small ones as common as large ones."""
    return np.exp(rng.uniform(np.log(bounds[0]), np.log(bounds[1]), shape))


def scattered(formulas: Formulas, rng: np.random.Generator, count: int) -> Placings:
    """Handles anywhere in the region, or each at a very short or long stride from the last."""
    shape = (len(formulas.usual), count)
    anywhere = MIDDLE + REACH * (rng.uniform(-1, 1, shape) + 1j * rng.uniform(-1, 1, shape))
    strides = log_uniform(rng, STRIDES, *shape) * unit(normal_shifts(rng, shape))
    walked = strides.cumsum(0)
    placings = np.where(np.arange(count) % 2, anywhere, MIDDLE + walked - walked.mean(0))
    is_pinned = formulas.handles(formulas.statement.pinned)
    is_pinned &= formulas.handles(formulas.statement.given_handles)
    return np.where(is_pinned[:, None], formulas.usual[:, None], placings)


def _gap(f: Shape, g: Shape) -> Gaps:
    return distance_to_cover(whole(f), g, SCALE)


def _given_gaps(figures: Figures) -> list[Gaps]:
    """The sizes of the given curves, and how far apart every two givens of one kind are."""
    shapes = figures.given.values()
    gaps: list[Gaps] = [shape.radius for shape in shapes if isinstance(shape, Circle)]
    gaps += [abs(shape.b - shape.a) for shape in shapes if isinstance(shape, Straight)]
    return gaps + [_gap(f, g) for f, g in itertools.combinations(shapes, 2) if type(f) is type(g)]


def unknown_gaps(figures: Figures) -> Iterator[Gaps]:
    """The unknown circles' radii, and how far each unknown is from the objects of its kind."""
    others = [*figures.given.values()]
    for shape in figures.unknowns.values():
        yield from (_gap(shape, other) for other in others if type(other) is type(shape))
        yield from [shape.radius] if isinstance(shape, Circle) else []
        others.append(shape)


def exists(figures: Figures) -> Marks:
    """Which figures have all their objects, with every inequality met."""
    return (figures.margins > -NEAR).all(0) & np.isfinite(figures.equalities).all(0)


def is_proper(
    formulas: Formulas, placings: Placings, apart: float = APART, farthest: float = FARTHEST
) -> Marks:
    """Which figures exist, keep within bounds, and have no two objects collapsed into one.

    Givens that coincide in the usual figure do so by definition, and may.
    """
    with np.errstate(all="ignore"):
        figures, usual = formulas.figures(placings), formulas.figures(formulas.usual[:, None])
        proper = exists(figures)
        for gap in unknown_gaps(figures):
            proper &= gap > apart
        for gap, usual_gap in zip(_given_gaps(figures), _given_gaps(usual), strict=True):
            proper &= (gap > apart) | (usual_gap < DISTINCT * SCALE)
    for shape in (*figures.given.values(), *itertools.chain(*figures.goals)):
        for at in anchors(shape) or (shape.foot(MIDDLE),):  # type: ignore[union-attr]
            proper &= abs(at - MIDDLE) < farthest
    return proper


def movable(formulas: Formulas) -> np.ndarray:
    """The handles that differ from figure to figure."""
    statement = formulas.statement
    return ~formulas.handles(statement.pinned) | formulas.handles(statement.unknown_handles)


def givens_are_free(formulas: Formulas, placings: Placings, rng: np.random.Generator) -> Marks:
    """In which figures the unknowns can follow when the givens move a little."""
    is_unknown = formulas.handles(formulas.statement.unknown_handles)
    is_given = movable(formulas) & ~is_unknown
    nudged = placings + NUDGE * is_given[:, None] * normal_shifts(rng, placings.shape)
    nudged = solved(formulas, nudged, is_given, slice(formulas.assumed))
    moves = np.abs(solved(formulas, nudged, is_unknown) - nudged).max(0)
    return moves < SCALE * NUDGE


def goal_is_fixed(formulas: Formulas, placings: Placings, rng: np.random.Generator) -> Marks:
    """In which figures the goal comes back when the unknowns are moved a little."""
    is_unknown = formulas.handles(formulas.statement.unknown_handles)
    placings = np.repeat(placings, NUDGES, 1)
    nudged = placings + NUDGE * is_unknown[:, None] * normal_shifts(rng, placings.shape)
    before, after = (formulas.figures(p) for p in (placings, solved(formulas, nudged, is_unknown)))
    with np.errstate(all="ignore"):
        moves = [_gap(s, t) for s, t in zip(before.goals[0], after.goals[0], strict=True)]
    return (np.max(np.array(moves), 0) < UNMOVED).reshape(-1, NUDGES).all(1)


def is_well_posed(formulas: Formulas, placings: Placings, rng: np.random.Generator) -> Marks:
    """Which figures have givens in general position that fix the goal."""
    return givens_are_free(formulas, placings, rng) & goal_is_fixed(formulas, placings, rng)


def proper_figures(formulas: Formulas, starts: Placings) -> Placings:
    """The proper figures that Newton's method reaches when every handle may move."""
    if formulas.equalities:
        starts = solved(formulas, starts, movable(formulas))
    return starts[:, is_proper(formulas, starts)]


@functools.lru_cache(maxsize=4)
def members(statement: Statement, count: int) -> Placings:
    """The usual figure and seeded others: `count` in all, or fewer where they are rare."""
    formulas, rng = formulas_of(statement), np.random.default_rng(1)
    found = formulas.usual[:, None]
    for turn in range(MAX_ROUNDS):
        starts = scattered(formulas, rng, STARTS)
        if turn and found.shape[1] < turn * STARTS * RARE:  # look near those that are known
            known = rng.choice(found, STARTS, axis=1)
            reach = log_uniform(rng, WANDER, STARTS) * movable(formulas)[:, None]
            starts = known + reach * normal_shifts(rng, known.shape)
        more = proper_figures(formulas, starts)
        if statement.conditions and more.size:
            more = more[:, is_well_posed(formulas, more, rng)]
        found = np.hstack([found, rng.permutation(more, axis=1)])
        if found.shape[1] >= count:
            break
    return found[:, :count]
