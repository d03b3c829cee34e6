"""Looks for short formulas for a goal, by eliminating in one order after another."""

import contextlib
import itertools
import random
from collections.abc import Iterator, Sequence
from typing import Any

from construct_search.algebra.compiling import Compiler, defining_numbers
from construct_search.algebra.consequences import consequences
from construct_search.algebra.exact import Exact
from construct_search.algebra.frames import Frame, pen_for
from construct_search.algebra.levels import Level, cost_of
from construct_search.algebra.polynomials import OutOfReach, Polynomial, TooLarge
from construct_search.algebra.ring import Variable
from construct_search.algebra.system import system_of
from construct_search.algebra.towers import Relations
from construct_search.geometry.shapes import Point
from construct_search.geometry.tolerances import DISTINCT
from construct_search.model.statement import Statement
from construct_search.model.steps import Step

FIRST_TERMS, GROWTH, MAX_TERMS = 250, 1.7, 4000  # of a polynomial, while no tower is found
MAX_JOINED = 3  # unknown points
MAX_COST = 400  # of a tower; any more would make too many steps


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
        self.slopes = list(self._slopes())
        self.tower: Sequence[Level] | None = None
        self.is_new, self.max_terms = True, FIRST_TERMS

    def _slopes(self) -> Iterator[tuple[int, Polynomial]]:
        """Of the lines that join unknown points. One often has a simpler equation than they do."""
        shapes = (self.system.figure.values[name] for name in self.statement.unknowns)
        points: list[Any] = [shape.at for shape in shapes if isinstance(shape, Point)]
        for p, q in itertools.combinations(points[:MAX_JOINED], 2):
            if min(abs((way := q - p).value.real), abs(way.value.imag)) > DISTINCT:
                variable = Variable("unknown", "slope", way.value.imag / way.value.real)
                slope = Exact.symbol(self.system.ring, variable)
                yield len(self.system.variables) - 1, (way.imag - slope * way.real).parts[0].top

    def _eliminate(
        self, sought: set[int], slope: tuple[int, Polynomial] | None, rng: random.Random | None
    ) -> Iterator[None]:
        """With a slope, it ends in the slope's own equation."""
        equations, last, values = self.equations, None, self.system.values
        if slope:
            equations, sought, last = [*equations, slope[1]], {*sought, slope[0]}, slope[0]
        found = consequences(equations, self.nonzero, sought, values, self.max_terms, rng, last)
        with contextlib.suppress(TooLarge):
            for relation in found:
                self.relations.add(relation)
                yield

    def _choose(self, rng: random.Random) -> Iterator[None]:
        with contextlib.suppress(OutOfReach):
            for tower in self.relations.tower(self.wanted, self.max_terms, rng):
                if tower is not None and cost_of(tower) < self.cost:
                    self.tower = tower
                yield

    def improve(self, rng: random.Random) -> Iterator[None]:
        """Eliminates in new orders. Then the levels before the tower's dearest count as known."""
        order, self.is_new = None if self.is_new else rng, False
        for slope in (None, *self.slopes):
            yield from self._eliminate(self.sought, slope, order)
        yield from self._choose(rng)
        if self.tower is None:
            self.max_terms = min(int(GROWTH * self.max_terms), MAX_TERMS)
        elif len(self.tower) > 1:
            costs = [level.cost for level in self.tower]
            before = {level.variable for level in self.tower[: costs.index(max(costs[1:]), 1)]}
            yield from self._eliminate(self.sought - before, None, rng)
            yield from self._choose(rng)

    @property
    def cost(self) -> float:
        return MAX_COST if self.tower is None else cost_of(self.tower)

    def steps(self) -> tuple[Step, ...]:
        assert self.tower is not None
        compiler = Compiler(self.statement, self.frame, self.system, self.tower)
        return compiler.steps(self.system.figure.goals[self.goal])
