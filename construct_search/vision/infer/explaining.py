"""Chooses the simplest relations that explain a figure, and makes them hold exactly.

A relation's gain is the log of how much likelier its near fit is by intent than by chance.
The best is assumed, which sharpens the rest, until the givens alone fix the goal.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float

from construct_search.vision.infer.equations import System, made_exact
from construct_search.vision.infer.quantities import (
    Model,
    Vector,
    goal_parameters,
    measurements,
)
from construct_search.vision.infer.scene import HIDDEN, MEASURED, PARALLEL, PLAIN, Relation

# How true to its geometry the program or hand that drew it was, in pixels, with the log odds.
FLOORS = ((0.03, 0.0), (0.1, -0.5), (0.25, -1.5), (0.6, -3.0))
ERROR_MIXTURE = ((0.85, 1), (0.15, 3.5))  # how often a miss is how many times the usual
SETTLED = 0.04  # of the floor: a sum with less freedom than this has none
GIVEN_GAIN = 1.5  # needed to assume a relation among the givens
GOAL_GAIN = -3.0  # for one relation; those that say the same must together reach SUPPORT
SUPPORT = 1.2
MARGIN = 2.3  # by which an explanation must beat its rival: ten to one
SAME_SUM = 0.9995  # the cosine between two sums whose errors are one and the same
TRUST = 6.0  # by which a reading that leaves the goal loose must win to rule out one that fixes it


@dataclass(frozen=True)
class Explanation:
    vector: Vector
    assumed: list[Relation]
    evidence: float
    holds: Bool[np.ndarray, "relations"]
    of_goal: list[int]  # the relations that fix the goal, as indices
    fixes_goal: bool
    rivals: tuple[Relation, Relation] | None  # one that was assumed, and one that fits as well


class _Belief(NamedTuple):
    """The linearised state: what the assumed relations leave of each candidate's doubt."""

    residuals: Float[np.ndarray, "relations 2"]
    spread: Float[np.ndarray, "relations 2 n"]  # of each sum, over independent unit errors
    play: Float[np.ndarray, "relations 2 n"]  # the same, with the givens held still
    goal_play: Float[np.ndarray, "parameters n"]

    def assuming(self, relation: int, axis: np.ndarray, settled: float) -> "_Belief":
        def without(rows: np.ndarray, direction: np.ndarray) -> np.ndarray:
            return rows - (rows @ direction)[..., None] * direction / (direction @ direction)

        along, free = axis @ self.spread[relation], axis @ self.play[relation]
        residuals = self.residuals - self.spread @ along * (axis @ self.residuals[relation]) / (
            along @ along
        )
        if free @ free < settled**2:
            return self._replace(residuals=residuals, spread=without(self.spread, along))
        return _Belief(
            residuals,
            without(self.spread, along),
            without(self.play, free),
            without(self.goal_play, free),
        )


def _axes(spread: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    variances, axes = np.linalg.eigh(spread @ spread.mT)
    return np.sqrt(variances.clip(0)), axes.mT


def _fit(belief: _Belief, settled: float, span: float) -> tuple[np.ndarray, np.ndarray]:
    """Each relation's log likelihood against chance, and how many of its sums are still free."""
    errors, axes = _axes(belief.spread)
    misses, is_free = (axes @ belief.residuals[..., None])[..., 0], errors > settled
    errors = np.maximum(errors, settled)
    usual, slipped = (
        np.log(share * span / (2.5 * errors * times)) - 0.5 * (misses / errors / times) ** 2
        for share, times in ERROR_MIXTURE
    )
    by_axis = np.where(is_free, np.logaddexp(usual, slipped), 0)
    is_broken = (~is_free & (np.abs(misses) > 3 * settled)).any(1)
    return np.where(is_broken, -np.inf, by_axis.sum(1)), is_free.sum(1)


def _pooled(belief: _Belief, gain: np.ndarray, free: np.ndarray) -> np.ndarray:
    """Each relation's gain together with that of the others that now say the same thing."""
    some = np.flatnonzero((gain > 3 * GOAL_GAIN) & (free == 1))
    errors, axes = (part[:, -1] for part in _axes(belief.spread[some]))
    directions = np.einsum("ra,ran->rn", axes / errors[:, None], belief.spread[some])
    misses = (axes * belief.residuals[some]).sum(1) / errors
    cosines = directions @ directions.T
    is_same = (np.abs(cosines) > SAME_SUM) & (np.abs(cosines * misses - misses[:, None]) < 0.1)
    pooled = gain.copy()
    pooled[some] = np.logaddexp.reduce(np.where(is_same, gain[some], -np.inf), 1, initial=-np.inf)
    return pooled


class _Inquiry:
    """One greedy pass, at one assumed accuracy."""

    def __init__(
        self,
        model: Model,
        relations: Sequence[Relation],
        system: System,
        linear: tuple,
        floor: float,
    ) -> None:
        self.relations, self.system, self.span = relations, system, 2 * model.size
        self.vector, covariance = measurements(model, floor)
        self.root, self.settled = np.linalg.cholesky(covariance), SETTLED * floor
        is_open, matters = goal_parameters(model)
        held = np.diag(is_open * floor)
        origin, residuals, slopes = linear
        self.of_goal = np.abs(slopes[..., is_open]).sum((1, 2)) > 0
        self.odds = np.log([relation.odds for relation in relations])
        self.belief = _Belief(
            residuals + slopes @ (self.vector - origin),
            slopes @ self.root,
            slopes @ held,
            held[matters],
        )
        self.chosen: list[tuple[int, np.ndarray]] = []
        self.evidence = 0.0
        # The gain that each relation had when the goal lost its freedom in it, and at which step.
        self.last_gain, self.last_pooled = np.full((2, len(relations)), -np.inf)
        self.last_step = np.full(len(relations), -1)

    def assume(self, relation: int) -> None:
        for error, axis in zip(*_axes(self.belief.spread[relation]), strict=True):
            if error > self.settled:
                self.chosen.append((relation, axis))
                self.belief = self.belief.assuming(relation, axis, self.settled)

    def gains(self) -> tuple[np.ndarray, np.ndarray]:
        fit, free = _fit(self.belief, self.settled, self.span)
        return np.where(free > 0, fit + np.minimum(self.odds, 0), -np.inf), free

    def join(self) -> None:
        for relation in np.flatnonzero(np.isinf(self.odds)).tolist():
            one = self.belief._replace(
                residuals=self.belief.residuals[[relation]], spread=self.belief.spread[[relation]]
            )
            self.evidence += max(_fit(one, self.settled, self.span)[0][0], -50)
            self.assume(relation)

    def explain_givens(self, allowed: np.ndarray) -> list[int]:
        assumed = []
        while (
            gain := np.where(allowed & ~self.of_goal, self.gains()[0], -np.inf)
        ).max() > GIVEN_GAIN:
            assumed.append(int(gain.argmax()))
            self.evidence += gain.max()
            self.assume(assumed[-1])
        return assumed

    def fixes_goal(self) -> bool:
        return bool(np.abs(self.belief.goal_play).max(initial=0) < self.settled)

    def explain_goal(self) -> list[int]:
        assumed: list[int] = []
        while not self.fixes_goal():
            gain, free = self.gains()
            # A goal's relation may move the goal, never the givens.
            is_live = (free > 0) & ((_axes(self.belief.play)[0] > self.settled).sum(1) >= free)
            gain = np.where(is_live, gain, -np.inf)
            if gain.max() < GOAL_GAIN:
                break
            pooled = _pooled(self.belief, gain, free)
            self.last_gain[is_live], self.last_step[is_live] = gain[is_live], len(assumed)
            self.last_pooled[is_live] = pooled[is_live]
            assumed.append(int(np.where(pooled > pooled.max() - 0.01, gain, -np.inf).argmax()))
            self.assume(assumed[-1])
        return assumed

    def conclude(self) -> Explanation:
        of_goal = self.explain_goal()
        vector, holds = made_exact(self.system, self.vector, self.root, self.chosen)
        assumed = list(dict.fromkeys(relation for relation, _ in self.chosen))
        is_sound, rivals = self.fixes_goal() and holds[assumed].all(), None
        for step, relation in enumerate(of_goal):
            gains, pooled = np.where(
                self.last_step == step, [self.last_gain, self.last_pooled], -np.inf
            )
            support = np.logaddexp.reduce(gains[holds])
            is_sound &= support > SUPPORT
            self.evidence += max(support, GOAL_GAIN)
            if (rival := np.where(holds, -np.inf, pooled)).max() > support - MARGIN:
                rivals = self.relations[relation], self.relations[int(rival.argmax())]
        return Explanation(
            vector,
            [self.relations[k] for k in assumed],
            self.evidence,
            holds,
            of_goal,
            bool(is_sound),
            rivals,
        )


def explain(model: Model, relations: Sequence[Relation], vector: Vector) -> Explanation:
    """The best explanation of a figure, given the candidates that were found at `vector`."""
    if not relations:
        return Explanation(
            vector, [], 0.0, np.zeros(0, bool), [], not goal_parameters(model)[1].any(), None
        )
    system = System(model, relations, vector)
    linear = vector, *system.linearised(vector)
    salience = np.array([relation.salience for relation in relations])

    def inquire(floor: float, faintest: int) -> tuple[list[int], Explanation]:
        inquiry = _Inquiry(model, relations, system, linear, floor)
        inquiry.join()
        return inquiry.explain_givens(salience >= faintest), inquiry.conclude()

    def agree_in(explanation: Explanation, rivals: Sequence[Relation] | None) -> bool:
        return all(explanation.holds[relations.index(rival)] for rival in rivals or ())

    def at_floor(floor: float, odds: float) -> Explanation:
        # A coincidence among the givens may be chance, and a construction that leant on it would
        # be wrong. So a lone or hidden one is assumed only if the goal is unexplained without it.
        of_givens, usual = inquire(floor, MEASURED)
        is_lone = [salience[k] for k in of_givens if salience[k] != PLAIN] == [MEASURED]
        for faintest in (PARALLEL, MEASURED, HIDDEN)[not is_lone :]:
            chosen = usual if faintest == MEASURED else inquire(floor, faintest)[1]
            # Rivals that the coincidence would make one are no reason to assume it.
            if faintest == PARALLEL and agree_in(usual, chosen.rivals):
                chosen = replace(chosen, rivals=None)
            if chosen.fixes_goal and not chosen.rivals:
                break
        else:
            chosen = usual
        return replace(chosen, evidence=usual.evidence + odds)

    readings = [at_floor(floor, odds) for floor, odds in FLOORS]
    best, *others = sorted(readings, key=lambda e: -e.evidence - TRUST * e.fixes_goal)
    # The drawing's accuracy is itself uncertain, so a rival at a nearly as likely one counts too.
    for other in (o for o in others if o.fixes_goal and o.evidence > best.evidence - MARGIN):
        mine = [k for k in best.of_goal if not other.holds[k]]
        theirs = [k for k in other.of_goal if not best.holds[k]]
        rivals = (relations[mine[0]], relations[theirs[0]]) if mine and theirs else other.rivals
        if not agree_in(best, rivals):
            return replace(best, rivals=rivals)
    return best
