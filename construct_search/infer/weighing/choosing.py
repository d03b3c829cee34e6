"""Assumes relations one at a time, the best first, which sharpens the judgement of the rest."""

import itertools
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float

from construct_search.infer.equations import Equation, Relation, Solved, System, solved
from construct_search.infer.layout import Layout, Vector
from construct_search.infer.weighing.belief import (
    SPAN,
    Belief,
    Candidates,
    Scores,
    leverage_needed,
    log_density,
    unassuming,
)

Odds = Float[np.ndarray, "accuracies"]
Mask = Bool[np.ndarray, "parameters"]

LEAST_GAIN = -3.0  # worth trying, since the relations that say the same may make up for it
TIE = 0.01
POOLED_FROM = -9.0
SAME_BEARING = 0.9995  # the cosine between two relations that say the same
SAME_SHIFT = 0.15  # of the error: how closely they then agree
WORST_JOINT = -3.0  # one badly measured end says only so much about the drawing's accuracy
# A relation must be this many times likelier than chance. A sharp figure offers many more
# near fits than a blurred one, so the bar rises with the number of places it can tell apart.
LOWEST_BAR, PLACES_PER_BAR = 3.0, 250.0


def log_sum(values: np.ndarray, axis: int = 0) -> np.ndarray:
    return np.logaddexp.reduce(values, axis, initial=-np.inf)


class Footing(NamedTuple):
    """What is assumed so far, a figure in which it holds exactly, and the accuracies' log odds."""

    equations: tuple[Equation, ...]
    vector: Vector
    odds: Odds

    @property
    def relations(self) -> list[Relation]:
        return list(dict.fromkeys(equation.relation for equation in self.equations))


def made_exact(layout: Layout, footing: Footing, movable: Mask) -> Solved:
    root = layout.roots[footing.odds.argmax()] * movable
    return solved(layout, footing.equations, footing.vector, root)


def settled(layout: Layout, footing: Footing, movable: Mask) -> Footing:
    """With its figure moved until its equations hold."""
    return footing._replace(vector=made_exact(layout, footing, movable).vector)


def _candidates(
    system: System, layout: Layout, relations: Sequence[Relation], at: Vector
) -> Candidates:
    return Candidates(layout, relations, *system.linearised(at))


def belief_on(layout: Layout, footing: Footing, movable: Mask) -> Belief:
    relations = [equation.relation for equation in footing.equations]
    assumed = _candidates(System(layout, relations), layout, relations, footing.vector)
    belief = unassuming(layout, footing.vector, movable)
    for k, equation in enumerate(footing.equations):
        belief = belief.assuming(*assumed.equation(k, equation.axis))
    return belief


def joined(layout: Layout, footing: Footing, joints: Sequence[Relation], movable: Mask) -> Footing:
    """Assumes the joints that say something new. One that is badly drawn tells of the accuracy."""
    belief = belief_on(layout, footing, movable)
    candidates = _candidates(System(layout, joints), layout, joints, footing.vector)
    equations, odds, needed = list(footing.equations), footing.odds, leverage_needed(layout)
    for (k, joint), axis in itertools.product(enumerate(joints), (1, 1j)):
        residual, slope = candidates.equation(k, axis)
        if np.linalg.norm(slope @ belief.play) > needed:
            miss, error = belief.misses(np.array(residual), slope)
            odds = odds + np.maximum(
                log_density(miss, error) - log_density(0 * miss, error), WORST_JOINT
            )
            belief = belief.assuming(residual, slope)
            equations.append(Equation(joint, axis))
    return settled(layout, Footing(tuple(equations), footing.vector, odds), movable)


class Turn(NamedTuple):
    """The state before one relation is assumed. The arrays follow `scores.live`."""

    belief: Belief
    odds: Odds
    scores: Scores
    gains: Float[np.ndarray, "live"]  # over all accuracies
    pooled: Float[np.ndarray, "live"]  # with those of the relations that say the same
    pick: int = -1

    @property
    def merits(self) -> Float[np.ndarray, "live"]:
        """For each freedom that a relation takes away."""
        return self.pooled / (1 + self.scores.is_double)

    def picking(self, merits: np.ndarray) -> "Turn":
        """Of the relations that say the best thing, the one that says it most simply."""
        is_best = merits > merits.max() - TIE
        return self._replace(pick=int(np.where(is_best, self.gains, -np.inf).argmax()))

    @property
    def relation(self) -> int:
        return int(self.scores.live[self.pick])

    @property
    def axes(self) -> tuple[complex, ...]:
        axis = self.scores.axes[self.pick]
        return (axis, 1j * axis) if self.scores.is_double[self.pick] else (axis,)


class Chooser:
    """Chooses among some relations, which may move the `movable` parameters only."""

    def __init__(
        self, layout: Layout, footing: Footing, relations: Sequence[Relation], movable: Mask
    ) -> None:
        self.layout, self.footing, self.relations = layout, footing, relations
        self.movable, self.system = movable, System(layout, relations)
        self._candidates = _candidates(self.system, layout, relations, footing.vector)

    @cached_property
    def bars(self) -> Odds:
        places = SPAN / self.layout.errors
        return np.log(np.clip(places / PLACES_PER_BAR, LOWEST_BAR, self.layout.diagram.highest_bar))

    def _turn(self, belief: Belief, odds: Odds, live: np.ndarray) -> Turn:
        scores = self._candidates.scores(belief, live)
        gains = log_sum(odds[:, None] + scores.gains) - log_sum(odds)
        some = np.flatnonzero((gains > POOLED_FROM) & ~scores.is_double)
        cosines = scores.bearings[some] @ scores.bearings[some].T
        likeliest = (odds[:, None] + scores.gains[:, some]).argmax(0)
        shifts = scores.shifts[likeliest[:, None], some]
        apart = np.abs(np.sign(cosines) * shifts - shifts.diagonal()[:, None])
        is_same = np.abs(cosines) > SAME_BEARING
        is_same &= apart < SAME_SHIFT * self.layout.errors[likeliest, None]
        pooled, highest = gains.copy(), gains.max(initial=0)
        pooled[some] = highest + np.log(is_same @ np.exp(gains[some] - highest))
        return Turn(belief, odds, scores, gains, pooled)

    def _after(self, turn: Turn) -> Turn:
        belief = turn.belief
        for axis in turn.axes:
            belief = belief.assuming(*self._candidates.equation(turn.relation, axis))
        return self._turn(belief, turn.odds + turn.scores.gains[:, turn.pick], turn.scores.live)

    def run(self, belief: Belief, forced: Sequence[Turn] = ()) -> list[Turn]:
        """The turns after some that are forced. The last one picks nothing."""
        turns = list(forced)
        everything = np.arange(len(self.relations))
        turn = (
            self._after(turns[-1]) if turns else self._turn(belief, self.footing.odds, everything)
        )
        while turn.gains.max(initial=-np.inf) > LEAST_GAIN:
            turns.append(turn.picking(turn.merits))
            turn = self._after(turns[-1])
        return [*turns, turn]

    def equations(self, turn: Turn) -> list[Equation]:
        return [Equation(self.relations[turn.relation], axis) for axis in turn.axes]
