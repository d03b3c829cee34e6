"""General constructions from formulas, for problems where the search finds none."""

import contextlib
import itertools
import random
from collections.abc import Callable, Iterator, Sequence

from construct_search.algebra.compiling import Compiler, defining_numbers
from construct_search.algebra.consequences import consequences
from construct_search.algebra.frames import Frame, frames_of, pen_for
from construct_search.algebra.levels import Level, cost_of
from construct_search.algebra.polynomials import OutOfReach, TooLarge
from construct_search.algebra.system import system_of
from construct_search.algebra.towers import Relations
from construct_search.model.replay import BrokenStep
from construct_search.model.statement import Statement
from construct_search.model.steps import Step

PASSES = 24  # over the frames
LEADERS = 2  # the frames that get every other pass to themselves
ROUNDS = 2  # of elimination in one frame, in each pass
FIRST_TERMS, GROWTH, MAX_TERMS = 200, 1.4, 4000  # of a polynomial, while no tower is found
MAX_COST = 400  # of a tower; any more would make too many steps
GAIN = 0.9  # a tower is compiled if it is this much shorter than the last that served

Steps = tuple[Step, ...]


class Derivation:
    """The formulas of one goal in one frame, and the shortest tower among them so far."""

    def __init__(self, statement: Statement, frame: Frame, goal: int) -> None:
        self.statement, self.frame, self.goal = statement, frame, goal
        origin, one = frame.points(statement, pen_for(statement))
        self.system = system = system_of(statement, frame.axes, (origin.at, one.at))
        numbers = (n for shape in system.figure.goals[goal] for n in defining_numbers(shape))
        outputs = [p for n in numbers for part in n.parts for p in (part.top, part.bottom)]
        system.free_lengths([*system.equations, *outputs])
        stated = [system.with_constants(p) for p in system.equations]
        reached = system.reached_from([*stated, *outputs]).difference(system.of_kind("sign"))
        gen, hard = system.ring.context.gen, set(system.of_kind("unknown", "cosine"))
        self.sought = {v for v in reached if hard & system.reached_from([gen(v)])}
        self.wanted = {v for v in self.sought if any(p.degrees()[v] > 0 for p in outputs)}
        defining = (system.variables[v].equation for v in sorted(self.sought))
        self.equations = [*stated, *(system.with_constants(p) for p in defining if p is not None)]
        nonzero = (system.with_constants(p) for p in system.nonzero)
        self.nonzero = [p for p in nonzero if not p.is_constant()]
        self.relations = Relations(system, frozenset(reached - self.sought))
        self.tower: Sequence[Level] | None = None
        self.rounds, self.max_terms = 0, FIRST_TERMS

    def improve(self, rng: random.Random) -> Iterator[None]:
        """Eliminates in another order. Every other time, the first levels count as known."""
        sought, max_terms = self.sought, self.max_terms
        if self.tower and self.rounds % 2:
            costs = [level.cost + rng.random() for level in self.tower]
            dearest = max(range(len(costs)), key=lambda k: costs[k] * (k > 0))
            sought = sought.difference(level.variable for level in self.tower[:dearest])
        order, self.rounds = rng if self.rounds else None, self.rounds + 1
        with contextlib.suppress(TooLarge):
            for relation in consequences(
                self.equations, self.nonzero, sought, self.system.values, max_terms, order
            ):
                self.relations.add(relation)
                yield
        with contextlib.suppress(OutOfReach):
            for tower in self.relations.tower(self.wanted, max_terms, rng):
                if tower is not None and cost_of(tower) < self.cost:
                    self.tower = tower
                yield
        if self.tower is None:
            self.max_terms = min(int(GROWTH * max_terms), MAX_TERMS)

    @property
    def cost(self) -> float:
        return MAX_COST if self.tower is None else cost_of(self.tower)

    def steps(self) -> Steps:
        assert self.tower is not None
        compiler = Compiler(self.statement, self.frame, self.system, self.tower)
        return compiler.steps(self.system.figure.goals[self.goal])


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
    frames = frames_of(statement)
    for turn in range(PASSES):
        for derivation in _derivations(statement, frames):
            derivations.append(derivation)
            yield
        frames = []
        for derivation in sorted(derivations, key=lambda d: d.cost)[
            : LEADERS if turn % 2 else None
        ]:
            for _ in range(ROUNDS):
                yield from derivation.improve(rng)
        fresh = [d for d in derivations if d.cost < bound and (d, d.cost) not in tried]
        if not fresh:
            continue
        best = min(fresh, key=lambda derivation: derivation.cost)
        tried.add((best, best.cost))
        if _is_served(best, serves):
            bound = GAIN * best.cost
        elif not (best.frame.segment or best.frame.is_by_spread):  # its numbers may range too far
            derivations.remove(best)
            frames = [best.frame._replace(is_by_spread=True)]
            tried.update((d, d.cost) for d in derivations if not d.frame.is_by_spread)
