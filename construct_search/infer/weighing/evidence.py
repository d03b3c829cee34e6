"""Judges a run of choices by the exact figure that it leads to."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float

from construct_search.infer.equations import RANK_CUTOFF, Equation
from construct_search.infer.weighing.choosing import (
    Chooser,
    Footing,
    Mask,
    Odds,
    Turn,
    log_sum,
    made_exact,
)

DEPENDS = 100 * RANK_CUTOFF  # a smaller coefficient is only the slopes' error


class Dependence(NamedTuple):
    is_fixed: Mask
    needs: Bool[np.ndarray, "parameters equations"]


def dependence(slopes: Float[np.ndarray, "equations parameters"], used: np.ndarray) -> Dependence:
    """Which parameters the `used` equations fix, and which of those each one needs."""
    slopes = np.nan_to_num(slopes) * used[:, None]
    sizes = np.linalg.norm(slopes, axis=1, keepdims=True)
    slopes = slopes / np.where(sizes > RANK_CUTOFF, sizes, np.inf)
    inverse = np.linalg.pinv(slopes, DEPENDS)
    is_fixed = np.linalg.norm(inverse @ slopes - np.eye(len(inverse)), axis=1) < DEPENDS
    return Dependence(is_fixed, np.abs(inverse) > DEPENDS)


class Account(NamedTuple):
    """One way to explain a figure."""

    turns: list[Turn]
    footing: Footing  # with every relation that was picked
    is_exact: bool
    slopes: Float[np.ndarray, "equations parameters"]  # zero for what may not move
    turn_of: np.ndarray  # for each equation, or -1 for those that were assumed before
    holds: Bool[np.ndarray, "relations"]
    supports: Float[np.ndarray, "turns accuracies"]
    is_sound: Bool[np.ndarray, "equations"]  # whether chance is ruled out

    def sound_equations(self) -> tuple[Equation, ...]:
        return tuple(itertools.compress(self.footing.equations, self.is_sound))


def _support(turn: Turn, following: Turn, holds: np.ndarray) -> Odds:
    """The gain of all the relations that came to hold with a turn."""
    live = turn.scores.live
    came = holds[live] & ~np.isin(live, following.scores.live)
    came[turn.pick] = True
    return log_sum(turn.scores.gains[:, came], 1)


def account_of(chooser: Chooser, turns: Sequence[Turn]) -> Account:
    start, picked = chooser.footing, [chooser.equations(turn) for turn in turns[:-1]]
    equations = (*start.equations, *itertools.chain(*picked))
    turn_of = np.repeat(np.arange(-1, len(picked)), [len(start.equations), *map(len, picked)])
    footing = Footing(equations, start.vector, turns[-1].odds)
    exact = made_exact(chooser.layout, footing, chooser.movable)
    holds = chooser.system.holds(exact.vector)
    supports = np.array([_support(*pair, holds) for pair in itertools.pairwise(turns)])
    supports = supports.reshape(len(picked), len(start.odds))
    # Each relation is judged at the accuracy that the others suggest, be they meant or not.
    either_way = np.logaddexp(0, supports)
    odds = start.odds + either_way.sum(0)
    others = odds - either_way
    is_sound = log_sum(others + supports - chooser.bars, 1) > log_sum(others, 1)
    return Account(
        list(turns),
        Footing(equations, exact.vector, odds),
        exact.is_exact,
        exact.slopes * chooser.movable,
        turn_of,
        holds,
        supports,
        np.append(is_sound, True)[turn_of],
    )


def fixes(account: Account, wanted: Mask) -> bool:
    """Whether relations that are beyond chance fix some parameters."""
    return account.is_exact and dependence(account.slopes, account.is_sound).is_fixed[wanted].all()


def needed_turns(account: Account, wanted: Mask) -> np.ndarray | None:
    """The turns that fix some parameters, sound or not, or None where they stay loose."""
    is_fixed, needs = dependence(account.slopes, np.ones(len(account.slopes), bool))
    turns = np.unique(account.turn_of[needs[wanted].any(0)])
    return turns[turns >= 0] if account.is_exact and is_fixed[wanted].all() else None


def evidence(account: Account, start: Odds, wanted: Mask) -> float:
    """The log of how much likelier the figure is by this account than by chance."""
    if (needed := needed_turns(account, wanted)) is None:
        return -np.inf
    supports = np.logaddexp(0, account.supports)
    supports[needed] = account.supports[needed]
    return float(log_sum(start + supports.sum(0)))
