"""Batches of figures on the host: which moves they have, and where those lead."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import jax
import numpy as np
from jaxtyping import Bool, Int

from construct_search.kernel import figure as rules
from construct_search.kernel.encoding import padded
from construct_search.kernel.targets import AIM_CAPACITY, Survey, Targets, aim_points, survey
from construct_search.search import arrays, moves
from construct_search.search.devices import batch_factor, bucket, jitted
from construct_search.search.goal import Goal, outlook
from construct_search.search.instance import MAX_POINTS, FreePoint, Instance

Batch = TypeVar("Batch")

# Shapes come in few sizes, so that few programs are compiled.
CURVE_ROOM = (6, 8, 12, 16, 32, rules.CURVE_CAPACITY)
POINT_ROOM_TO_PLAY = (32, 48, 64, MAX_POINTS)
POINT_ROOM_TO_SCAN = (24, 32, 48, 64, 96, MAX_POINTS)
PAIRS_PER_CALL = 1 << 20  # keeps a call's arrays in a core's own cache
FIGURES_PER_CALL = 1024
FEW_FIGURES = 256  # a second size, or an easy problem would spend its time on padding


class Frontier(NamedTuple):
    """Figures with equally many curves, as NumPy arrays with a leading batch axis."""

    figures: Any  # a Figure
    seen: Any  # a Survey
    root: Int[np.ndarray, "batch"]  # which set of free points it started from

    @property
    def size(self) -> int:
        return len(self.root)


class Options(NamedTuple):
    """Moves that some figures of a frontier allow."""

    parent: Int[np.ndarray, "n"]
    code: moves.Codes


NO_OPTIONS = Options(np.empty(0, np.int32), np.empty(0, np.int32))


def take(batch: Batch, index: Any) -> Batch:
    """Some rows of every array in a batch."""
    if isinstance(index, slice) or index.dtype == bool:
        return jax.tree.map(lambda array: array[index], batch)
    return jax.tree.map(lambda array: array.take(index, 0), batch)  # unlike [], it frees the GIL


def join(batches: Sequence[Batch]) -> Batch:
    """The rows of several batches in one, with figures padded to the largest."""

    def join_arrays(*parts: np.ndarray) -> np.ndarray:
        if parts[0].ndim == 3:
            parts = tuple(padded(part, max(p.shape[-1] for p in parts)) for part in parts)
        return np.concatenate(parts)

    return batches[0] if len(batches) == 1 else jax.tree.map(join_arrays, *batches)


def _resized(figures: Any, points: int, curves: int) -> Any:
    return figures._replace(
        points=padded(figures.points, points), curves=padded(figures.curves, curves)
    )


def _calls(batch: Any, count: int, size: int) -> list[tuple[int, Any]]:
    """A batch in pieces of one padded size, each with the row that it starts at."""
    if count <= FEW_FIGURES and size >= 4 * FEW_FIGURES:
        size = FEW_FIGURES
    return [
        (start, jax.tree.map(lambda a, start=start: padded(a[start:], size, 0, 0), batch))
        for start in range(0, count, size)
    ]


@jitted
def _play(
    figures: rules.Figure, played: jax.Array | None, targets: Targets
) -> tuple[rules.Figure, Survey]:
    figures = figures if played is None else jax.vmap(rules.play)(figures, played)
    return figures, jax.vmap(survey, (0, None))(figures, targets)


@jitted
def _candidates(figures: rules.Figure) -> jax.Array:
    return jax.vmap(rules.candidate_moves)(figures)


@jitted
def _aimed(figures: rules.Figure, points: jax.Array, curves: jax.Array, targets: Targets) -> Any:
    aims, counts = jax.vmap(aim_points, (0, None, 0, 0))(figures, targets, points, curves)
    return jax.vmap(rules.moves_through, (0, 0, None))(figures, aims, counts.max())


def advance(
    goal: Goal, figures: Any, root: np.ndarray, codes: moves.Codes | None = None
) -> Frontier:
    """Each figure after its own move, if any, with a survey of the goal."""
    curves = int(figures.curve_count[0])
    points = int(figures.point_count.max()) + 2 * curves
    figures = _resized(figures, bucket(points, POINT_ROOM_TO_PLAY), bucket(curves + 1, CURVE_ROOM))
    played = None if codes is None else moves.decode(codes)
    calls = _calls((figures, played), len(root), FIGURES_PER_CALL * batch_factor())
    targets = goal.targets()
    figures, seen = take(join([_play(*some, targets) for _, some in calls]), slice(len(root)))
    return Frontier(figures, seen, root)


def start(instance: Instance, goal: Goal, roots: Sequence[Sequence[FreePoint]]) -> Frontier:
    """The instance with each set of free points."""
    points = [
        np.hstack([instance.points, arrays.from_complex(p.at for p in root)]) for root in roots
    ]
    figures = instance.figure._replace(
        points=np.stack([padded(some, MAX_POINTS) for some in points]),
        curves=np.repeat(instance.figure.curves[None], len(roots), 0),
        point_count=instance.figure.point_count + np.array([len(root) for root in roots], np.int32),
        curve_count=np.repeat(instance.figure.curve_count, len(roots)),
    )
    return advance(goal, figures, np.arange(len(roots), dtype=np.int32))


def _scan(
    goal: Goal, figures: Any, rows: np.ndarray, scan: Callable[..., np.ndarray], *extra: np.ndarray
) -> Options:
    """Runs `scan` on some rows, grouped by size, and lists the moves that it marks."""
    found = [NO_OPTIONS]
    room = np.searchsorted(POINT_ROOM_TO_SCAN[:-1], figures.point_count[rows])
    curves = bucket(int(figures.curve_count[0]), CURVE_ROOM)
    for points in (POINT_ROOM_TO_SCAN[k] for k in np.unique(room)):
        group = rows[room == POINT_ROOM_TO_SCAN.index(points)]
        chosen, *masks = take((figures, *extra), group)
        batch = _resized(chosen, points, curves), *masks
        size = min(FIGURES_PER_CALL, PAIRS_PER_CALL // points**2) * batch_factor()
        for first, arguments in _calls(batch, len(group), size):
            marked = np.flatnonzero(scan(*arguments)[: len(group) - first]).astype(np.int32)
            row, move = np.divmod(marked, 2 * points**2)
            tool, pair = np.divmod(move, points**2)
            code = moves.encode(tool, *np.divmod(pair, points))
            allowed = slice(None) if all(goal.tools) else np.array(goal.tools)[tool]
            found.append(take(Options(group[first + row].astype(np.int32), code), allowed))
    return join(found)


def all_moves(goal: Goal, frontier: Frontier, rows: np.ndarray) -> Options:
    """Every candidate move of some figures."""
    return _scan(goal, frontier.figures, rows, _candidates)


def aimed_moves(
    goal: Goal, frontier: Frontier, rows: np.ndarray, points: np.ndarray, curves: np.ndarray
) -> Options:
    """The moves of some figures that gain ground on the targets that the masks pick."""
    targets = goal.targets(with_curves=bool(curves[rows].any()))
    masks = (padded(mask, targets.points.shape[1], fill=0) for mask in (points, curves))
    return _scan(goal, frontier.figures, rows, lambda *some: _aimed(*some, targets), *masks)


class Triage(NamedTuple):
    """What each figure must do next to finish in time. A figure in no group cannot."""

    done: Int[np.ndarray, "done"]
    forced: Options  # a goal curve can be drawn, and waiting gains nothing
    aiming: Int[np.ndarray, "aiming"]  # the next move has to gain ground on these targets:
    points: Bool[np.ndarray, "batch required_points"]
    curves: Bool[np.ndarray, "batch required_curves"]
    free: Int[np.ndarray, "free"]  # any move might do


def triage(goal: Goal, frontier: Frontier, moves_left: int) -> Triage:
    """Works the last moves backwards from the goal. No construction that fits is ruled out."""
    ahead = outlook(goal, frontier.seen)
    spare = moves_left - ahead.missing_curves.sum(1)
    alive = ~ahead.done & (spare >= ahead.fewest_detours)
    forced = alive & (ahead.goal_move != moves.NONE)

    # A point that needs all the spare moves needs this one too. Failing that, the last
    # spare move has to put a new point on a missing curve, or give a circle its centre.
    urgent = ahead.detours_for >= np.maximum(spare, 1)[:, None]
    has_urgent = urgent.any(1, keepdims=True)
    points = np.where(has_urgent, urgent & (urgent.cumsum(1) == 1), ahead.missing_points)
    curves = ahead.missing_curves & ~has_urgent
    most_aims = points.sum(1) + 2 * curves.sum(1) * frontier.figures.curve_count
    last = (spare == 1) & (most_aims <= AIM_CAPACITY) & (not goal.overlaps_given)
    aiming = has_urgent[:, 0] | last

    rows = np.flatnonzero(forced).astype(np.int32)
    return Triage(
        done=np.flatnonzero(ahead.done),
        forced=Options(rows, ahead.goal_move[rows]),
        aiming=np.flatnonzero(alive & ~forced & aiming),
        points=points,
        curves=curves,
        free=np.flatnonzero(alive & ~forced & ~aiming),
    )


def drawn_curves(instance: Instance, frontier: Frontier, row: int) -> arrays.Curves:
    """What one figure has added to the givens."""
    figures = frontier.figures
    return figures.curves[row, :, instance.figure.curve_count : figures.curve_count[row]]
