"""General constructions from formulas, for problems where the search finds none."""

import contextlib
import itertools
import random
from collections.abc import Callable, Iterator, Sequence

from construct_search.algebra.derivation import MAX_COST, Derivation
from construct_search.algebra.frames import Frame, frames_of
from construct_search.algebra.polynomials import OutOfReach
from construct_search.model.replay import BrokenStep
from construct_search.model.statement import Statement
from construct_search.model.steps import Step

PASSES = 24  # over the frames
LEADERS = 2  # the frames that get every other pass to themselves
CHEAP = 80  # a tower of this cost is tried before the other frames have had their turn
GAIN = 0.9  # a tower is compiled if it is this much shorter than the last that served

Steps = tuple[Step, ...]


def _derivations(statement: Statement, frames: Sequence[Frame]) -> Iterator[Derivation]:
    for frame, goal in itertools.product(frames, range(len(statement.goals))):
        with contextlib.suppress(BrokenStep):
            yield Derivation(statement, frame, goal)


def _is_served(derivation: Derivation, serves: Callable[[Steps], bool]) -> bool:
    try:
        return serves(derivation.steps())
    except (BrokenStep, OutOfReach):
        return False


def by_formulas(statement: Statement, serves: Callable[[Steps], bool]) -> Iterator[None]:
    """Hands ever shorter constructions, with both tools, to `serves`, which verifies them.

    It pauses often. Raises `OutOfReach` for a problem that is past the algebra's limits.
    """
    rng, bound, tried = random.Random(0), float(MAX_COST), set[tuple[Derivation, float]]()
    derivations: list[Derivation] = []
    unopened = _derivations(statement, frames_of(statement))
    for turn in range(PASSES):
        for derivation in sorted(derivations, key=lambda d: d.cost)[
            : LEADERS if turn % 2 else None
        ]:
            yield from derivation.improve(rng)
        for derivation in unopened:
            derivations.append(derivation)
            yield from derivation.improve(rng)
            if derivation.cost < min(CHEAP, bound):
                break
        fresh = [d for d in derivations if d.cost < bound and (d, d.cost) not in tried]
        if not fresh:
            continue
        best = min(fresh, key=lambda derivation: derivation.cost)
        tried.add((best, best.cost))
        if _is_served(best, serves):
            bound = GAIN * best.cost
        elif not (best.frame.segment or best.frame.is_by_spread):  # its numbers may range too far
            derivations.remove(best)
            spread = _derivations(statement, [best.frame._replace(is_by_spread=True)])
            unopened = itertools.chain(spread, unopened)
            tried.update((d, d.cost) for d in derivations if not d.frame.is_by_spread)
        yield
