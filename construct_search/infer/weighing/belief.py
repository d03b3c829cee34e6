"""What is believed of the figure once some relations are assumed, and what the rest then gain.

A relation's gain is the log of how much likelier its near fit is by intent than by chance. The
drawing's accuracy is itself unknown, so everything is worked out for each accuracy at once.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Complex, Float, Int

from construct_search.infer.equations import WEAKEST, Relation, Residuals, Salience, Slopes
from construct_search.infer.layout import Layout, Matrix, Vector

SPAN = 2.0  # the figure's width, over which chance spreads an object
SLIP_SHARE, SLIP_SIZE = 0.05, 3.0  # how often a miss is how many times the usual
SLACK_SHARE = 0.4  # how often a plain or marked relation is drawn only well enough for the eye
MARK_SLACK = 0.08  # of the figure's size: a mark excuses the drawing from being to scale
# The share of its slope that a relation must keep to say something new. What errors alone
# leave of an implied relation's slope is a few times those errors.
LEVERAGE_PER_ERROR, LEAST_LEVERAGE, MOST_LEVERAGE = 10.0, 0.002, 0.04

Gains = Float[np.ndarray, "accuracies relations"]


def _without(projector: Matrix, slope: Vector) -> Matrix:
    along = slope @ projector
    return projector - np.outer(along, along) / (along @ along)


class Belief(NamedTuple):
    """A Gaussian about the vector at which the relations were linearised."""

    mean: Float[np.ndarray, "accuracies parameters"]
    root: Float[np.ndarray, "accuracies parameters parameters"]
    free: Matrix  # projects onto the moves that keep what is assumed
    play: Matrix  # the same, for the moves that a further relation may make

    def assuming(self, residual: float, slope: Vector) -> "Belief":
        along = slope @ self.root
        pull = (self.root @ along[..., None])[..., 0] / (along**2).sum(1, keepdims=True)
        is_in_play = np.linalg.norm(slope @ self.play) > LEAST_LEVERAGE * np.linalg.norm(slope)
        return Belief(
            self.mean - pull * (residual + self.mean @ slope)[:, None],
            self.root - pull[:, :, None] * along[:, None],
            _without(self.free, slope),
            _without(self.play, slope) if is_in_play else self.play,
        )

    def misses(self, residuals: np.ndarray, slopes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each accuracy, what some equations miss by, and what errors would explain."""
        return residuals + self.mean @ slopes.T, np.linalg.norm(slopes @ self.root, axis=-1)


def unassuming(layout: Layout, vector: Vector, movable: Bool[np.ndarray, "parameters"]) -> Belief:
    """The belief in the measurements alone."""
    mean = np.tile(-vector, (len(layout.roots), 1))
    return Belief(mean, layout.roots, np.eye(layout.count), np.diag(movable * 1.0))


def leverage_needed(layout: Layout) -> float:
    return float(np.clip(LEVERAGE_PER_ERROR * layout.errors.max(), LEAST_LEVERAGE, MOST_LEVERAGE))


def _normal(miss: np.ndarray, error: np.ndarray) -> np.ndarray:
    return -0.5 * (miss / error) ** 2 - np.log(np.sqrt(2 * np.pi) * error)


def log_density(miss: np.ndarray, error: np.ndarray) -> np.ndarray:
    """Of a miss, where the relation is intended."""
    slip = np.log(SLIP_SHARE) + _normal(miss, SLIP_SIZE * error)
    return np.logaddexp(np.log1p(-SLIP_SHARE) + _normal(miss, error), slip)


class Scores(NamedTuple):
    """The candidates that could still be assumed."""

    live: Int[np.ndarray, "relations"]
    gains: Gains
    axes: Complex[np.ndarray, "relations"]  # along which a relation of positions says most
    is_double: Bool[np.ndarray, "relations"]  # whether it says something across that, too
    bearings: Float[np.ndarray, "relations parameters"]  # the unit move that changes it most
    shifts: Float[np.ndarray, "accuracies relations"]  # how far that move must go


class Candidates:
    """Relations, linearised at one vector and scaled so that each slope is one."""

    def __init__(
        self, layout: Layout, relations: Sequence[Relation], residuals: Residuals, slopes: Slopes
    ) -> None:
        sizes = np.linalg.norm(slopes, axis=1)
        sizes[~(sizes > WEAKEST)] = np.inf  # it holds in every figure, or is undefined in this
        self.relations = relations
        self.residuals = np.nan_to_num(residuals) / sizes
        self.slopes = np.nan_to_num(slopes) / sizes[:, None]
        self._log_odds = np.log([relation.odds for relation in relations])
        slack = {Salience.PLAIN: layout.diagram.slack / layout.size, Salience.MARKED: MARK_SLACK}
        self._slack = np.array([slack.get(relation.salience, 0) for relation in relations])
        self._needed = leverage_needed(layout)

    def equation(self, index: int, axis: complex) -> tuple[float, Vector]:
        """The residual and the slope along an axis."""
        return (self.residuals[index] / axis).real, (self.slopes[index] / axis).real

    def _fit(self, belief: Belief, some: np.ndarray, axes: np.ndarray) -> tuple[Gains, Gains]:
        """The log likelihood against chance along some axes, and the misses."""
        slopes = (self.slopes[some] / axes[:, None]).real
        miss, error = belief.misses((self.residuals[some] / axes).real, slopes)
        leverage = np.linalg.norm(slopes @ belief.play, axis=1)
        loose = np.log(SLACK_SHARE) + log_density(miss, np.hypot(error, self._slack[some]))
        fit = np.logaddexp(np.log1p(-SLACK_SHARE) + log_density(miss, error), loose)
        return fit + np.log(SPAN * leverage), miss

    def scores(self, belief: Belief, live: np.ndarray) -> Scores:
        slopes = self.slopes[live]
        free, play = (slopes.real @ p + 1j * (slopes.imag @ p) for p in (belief.free, belief.play))
        axes = np.exp(0.5j * np.angle((free**2).sum(1)))
        free, play = free / axes[:, None], play / axes[:, None]
        is_double = np.linalg.norm(free.imag, axis=1) > self._needed
        # A relation counts only if the moves in play can meet all that it says.
        least = np.abs(play) ** 2, np.abs((play**2).sum(1))
        across = np.sqrt(np.maximum(least[0].sum(1) - least[1], 0) / 2)
        kept = np.where(is_double, across, np.linalg.norm(play.real, axis=1)) > self._needed
        live, axes, is_double, free = live[kept], axes[kept], is_double[kept], free[kept].real
        gains, misses = self._fit(belief, live, axes)
        gains[:, is_double] += self._fit(belief, live[is_double], 1j * axes[is_double])[0]
        sizes = np.linalg.norm(free, axis=1)
        bearings = free / sizes[:, None]
        return Scores(live, gains + self._log_odds[live], axes, is_double, bearings, misses / sizes)
