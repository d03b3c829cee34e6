"""Orders relations into a tower: each finds one more variable, by a quotient or a square root.

An equation of degree 4, 8 or 16 is split inside its root's own field. That field is real
wherever the root is, so no radicand is ever negative there.
"""

import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from construct_search.algebra.consequences import consequences, own_factor, vanishes
from construct_search.algebra.galois import is_power_of_two
from construct_search.algebra.levels import Level
from construct_search.algebra.polynomials import (
    Polynomial,
    coefficients_in,
    degree_in,
    remainder,
    resultant,
    value_at,
    variables_of,
)
from construct_search.algebra.ring import Variable
from construct_search.algebra.system import System
from construct_search.geometry.tolerances import DISTINCT

MAX_SPLIT = 16  # the degree of an equation
MAX_SPLIT_TERMS = 1200  # its terms, times its degree
CANDIDATES = 5  # the shortest equations, whose costs are worked out
NOISE = 0.3


@dataclass
class Relations:
    """All the polynomials that are known to vanish."""

    system: System
    known: frozenset[int]  # the variables that are read from the givens
    found: dict[str, tuple[Polynomial, frozenset[int]]] = field(default_factory=dict)
    _levels: dict[tuple[str, int], Level | None] = field(default_factory=dict)
    _was_split: set[Level] = field(default_factory=set)

    def add(self, p: Polynomial) -> None:
        self.found[str(p)] = p, frozenset(variables_of(p)) - self.known

    def _level(self, v: int, p: Polynomial) -> Level | None:
        """None where the equation doesn't fix the variable."""
        slopes = coefficients_in(p, v)[-1], p.derivative(v)
        return None if any(vanishes(q, self.system.values) for q in slopes) else Level(v, p)

    def _with_one_left(self, solved: Collection[int]) -> Iterator[Level]:
        for text, (p, variables) in self.found.items():
            if len(left := variables.difference(solved)) == 1:
                if (key := (text, min(left))) not in self._levels:
                    self._levels[key] = self._level(min(left), p)
                if level := self._levels[key]:
                    yield level

    def _new(self, name: str, value: float) -> tuple[int, Polynomial]:
        symbol = self.system.ring.add(Variable("unknown", name, value)).top
        return len(self.system.variables) - 1, symbol

    def _split(self, level: Level, max_terms: int) -> Iterator[None]:
        """Pairs the root with another, such that their sum and product have half the degree."""
        v, p, system = level.variable, level.equation, self.system
        x, root = p.context().gen(v), system.values[v]
        coefficients = coefficients_in(p, v)
        if all(c.is_zero() for c in coefficients[1::2]):
            _, square = self._new("square", root**2)
            self.add(x * x - square)
            self.add(sum(c * square**k for k, c in enumerate(coefficients[::2])))
            return
        (s, total), (t, product) = self._new("sum", 0.0), self._new("product", 0.0)
        pair = x * x - total * x + product
        parts = coefficients_in(remainder(p, pair, v), v)
        resolvent = resultant(parts[0], parts[1], t)
        for other in np.roots([value_at(c, system.values) for c in reversed(coefficients)]):
            yield
            if abs(other.imag) > DISTINCT or abs(other - root) < DISTINCT:
                continue
            system.variables[s] = Variable("unknown", "sum", root + other.real)
            system.variables[t] = Variable("unknown", "product", root * other.real)
            factor = own_factor(resolvent, [s], system.values)
            if factor is not None and 2 * degree_in(factor, s) <= degree_in(p, v):
                self.add(factor)
                self.add(pair)
                for relation in consequences(
                    [factor, *parts], (), [t], system.values, max_terms, None
                ):
                    self.add(relation)
                return

    def _splittable(self, levels: Sequence[Level]) -> Level | None:
        def is_fit(level: Level) -> bool:
            degree, terms = level.degree, len(level.equation)
            is_small = degree <= MAX_SPLIT and degree * terms <= MAX_SPLIT_TERMS
            return is_power_of_two(degree) and is_small and level not in self._was_split

        return min(filter(is_fit, levels), key=lambda level: level.cost, default=None)

    def tower(
        self, wanted: Collection[int], max_terms: int, rng: random.Random
    ) -> Iterator[list[Level] | None]:
        """Pauses with None, and at last gives a short tower for the wanted variables, if any."""
        solved: dict[int, Level] = {}
        while not solved.keys() >= set(wanted):
            levels = list(self._with_one_left(solved))
            if plain := [level for level in levels if level.degree <= 2]:
                plain = sorted(plain, key=lambda level: len(level.equation))[:CANDIDATES]
                level = min(plain, key=lambda level: level.cost * rng.lognormvariate(0, NOISE))
                solved[level.variable] = level
            elif high := self._splittable(levels):
                self._was_split.add(high)
                yield from self._split(high, max_terms)
            else:
                return
        needed = set(wanted)
        for v, level in reversed(solved.items()):
            if v in needed:
                needed.update(variables_of(level.equation))
        yield [level for v, level in solved.items() if v in needed]
