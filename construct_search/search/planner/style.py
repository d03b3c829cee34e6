"""How attempts and rounds are varied, since no one setting suits every problem."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from construct_search.search.planner.candidates import MAX_CURVES
from construct_search.search.planner.library import Settings

RISKS = (np.inf, np.inf, 5.0, 2.0)  # in turn, for a family
PATIENCES = (3, 6, 12)
EAGERNESS, NOISE = 2.0, 0.5  # at most, in uses of a typical tool
THRIFTS = (0.0, 0.3, 1.0)
FOCI = (6, 8, 10, 12)
LANDMARK_CURVES, LANDMARK_POINTS = 80, 2600
FILLED = 0.3  # the share of unusual rounds that fill their focus
FAVOURED = 0.25  # the share of the tools that an unusual round ranks as if they were cheap
CHEAP, DEAR = (1.0, 2.0), 3.0  # the appeal of those, and the best of the others'


class Style(NamedTuple):
    """How one attempt goes about it."""

    prices: Mapping[str, float]
    free_points: int
    limit: int  # on the cost of the whole construction
    is_hasty: bool  # it takes the first way to the goal, and analyses only when it is stuck
    eagerness: float  # moves by which a way to the goal is preferred to one to a subgoal
    patience: int  # rounds in a row that may gain nothing
    risk: float
    noise: float

    def usual_round(self, has_subgoals: bool, rng: np.random.Generator) -> Settings:
        """The cheapest things first. A subgoal is worth building on even if it was dear."""
        thrift = rng.choice(THRIFTS[1:]) if has_subgoals else THRIFTS[-1]
        return Settings(self.prices, self.prices, noise=self.noise, thrift=thrift, risk=self.risk)

    def landmark_round(self, focus: int, rng: np.random.Generator) -> Settings:
        """Every crossing of their lines and polars, however dear the points were."""
        appeals = {name: max(price, DEAR) + self.noise for name, price in self.prices.items()}
        return self.usual_round(False, rng)._replace(
            appeals=appeals | dict.fromkeys(("line", "polar"), CHEAP[0]),
            crossed=(LANDMARK_CURVES, LANDMARK_CURVES),
            points=LANDMARK_POINTS,
            thrift=0.0,
            focus=focus,
        )

    def unusual_round(self, least_focus: int, rng: np.random.Generator) -> Settings:
        """A few tools on a few points, so that their dear curves get crossed too."""
        appeals = {
            name: rng.uniform(*CHEAP) if rng.random() < FAVOURED else max(price, DEAR)
            for name, price in self.prices.items()
        }
        return self.usual_round(False, rng)._replace(
            appeals=appeals | {"line": CHEAP[0]},
            thrift=rng.choice(THRIFTS),
            focus=max(int(rng.choice(FOCI)), least_focus),
            fills_focus=rng.random() < FILLED,
        )


def style_of(
    turn: int,
    prices: Mapping[str, float],
    is_family: bool,
    limit: int,
    free_points: int,
    rng: np.random.Generator,
) -> Style:
    """The first attempt is in haste for any answer. The others look for a short one."""
    typical = prices.get("perpendicular", DEAR)
    return Style(
        prices=prices,
        free_points=free_points,
        limit=min(limit, MAX_CURVES),
        is_hasty=not turn,
        eagerness=rng.uniform(0, EAGERNESS * typical) if turn else MAX_CURVES,
        patience=int(rng.choice(PATIENCES)) if turn else PATIENCES[1],
        risk=RISKS[turn % len(RISKS)] if is_family else 0.0,
        noise=NOISE * typical,
    )
