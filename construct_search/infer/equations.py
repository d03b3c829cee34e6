"""Relations as equations in the figure's vector: linearised for weighing, and solved exactly."""

import enum
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Complex

from construct_search.infer.layout import Layout, Matrix, Vector
from construct_search.infer.terms import Program, Term, item, items_in, term

EXACT = 1e-11  # of the figure's size: what Newton's method leaves of a relation that holds
STEP = 1e-7  # for differences: about the square root of a float's rounding
NEWTON_STEPS = 12
RANK_CUTOFF = 1e-6  # ten times the differences' own error
WEAKEST = 1e-3  # the least singular value of relations that say different things
WIDTH = 4  # terms in the longest sum

Residuals = Complex[np.ndarray, "relations"]
Slopes = Complex[np.ndarray, "relations parameters"]


class Salience(enum.IntEnum):
    """How a relation shows."""

    HIDDEN = 0  # only to someone who looks for it
    MEASURED = 1  # on measuring what is drawn
    PLAIN = 2  # at a glance, as contact does
    MARKED = 3  # the diagram states it
    JOINED = 4  # by the way that the figure is put together


class Relation(NamedTuple):
    """A weighted sum of measures, or of positions, that equals `value`."""

    form: str  # how it is said and written, with `operands`
    operands: tuple[Term | str, ...]
    terms: tuple[Term, ...]
    weights: tuple[complex, ...]
    value: float = 0.0
    power: int = 1  # that each measure is raised to, with 0 for its logarithm
    odds: float = 1.0  # that a diagram with these objects would intend it
    salience: Salience = Salience.HIDDEN


class Equation(NamedTuple):
    """One real equation: a relation's residual has nothing along `axis`."""

    relation: Relation
    axis: complex = 1


def mentioned(relation: Relation) -> set[int]:
    """The items that a relation speaks of."""
    return set().union(*map(items_in, relation.terms))


def incidence(point: Term, curve: Term, is_circle: bool) -> Relation:
    """That a point is on a circle or on a whole line."""
    if is_circle:
        terms = term("length", point, term("center", curve)), term("radius", curve)
        return Relation("on", (point, curve), terms, (1, -1))
    return Relation("on", (point, curve), (term("offset", point, curve),), (1,))


def coincidence(first: Term, second: Term) -> Relation:
    """That two points are one."""
    return Relation("same", (first, second), (first, second), (1, -1))


def joints(layout: Layout) -> list[Relation]:
    """The incidences that are beyond doubt, with the curves' ends first."""
    pairs = [(end, k) for k, thing in enumerate(layout.items) for end in thing.ends]
    pairs += [(k, curve) for k, thing in enumerate(layout.items) for curve in thing.on]
    found = [incidence(item(p), item(c), layout.is_circle[c]) for p, c in dict.fromkeys(pairs)]
    for k, thing in enumerate(layout.items):
        found += [coincidence(item(k), term("center", item(c))) for c in thing.centre_of]
    return [relation._replace(salience=Salience.JOINED) for relation in found]


class System:
    """Some relations' residuals, as functions of the vector."""

    def __init__(self, layout: Layout, relations: Sequence[Relation]) -> None:
        self._layout = layout
        terms = [t for r in relations for t in (r.terms * WIDTH)[:WIDTH]]
        self._program = Program(terms, len(layout.items))
        padded = [(*r.weights, *[0] * WIDTH)[:WIDTH] for r in relations]
        self._weights = np.array(padded, complex).reshape(-1, WIDTH)
        self._wanted = np.array([r.value for r in relations])
        self._powers = np.array([r.power for r in relations], int)
        self._is_angle = np.array([r.terms[0].kind == "heading" for r in relations], bool)

    def residuals(self, vectors: Vector) -> Complex[np.ndarray, "figures relations"]:
        values = self._program(self._layout.figures(vectors)).at.reshape(len(vectors), -1, WIDTH)
        for power in set(self._powers.tolist()) - {1}:
            rows = self._powers == power
            values[:, rows] = raised(values[:, rows].real, power)
        sums = np.einsum("frw,rw->fr", values, self._weights) - self._wanted
        sums[:, self._is_angle] = within_half_turn(sums[:, self._is_angle].real)
        return sums

    def linearised(self, vector: Vector) -> tuple[Residuals, Slopes]:
        here, *ahead = self.residuals(np.vstack([vector, vector + STEP * np.eye(len(vector))]))
        return here, (np.array(ahead) - here).T / STEP

    def holds(self, vector: Vector) -> Bool[np.ndarray, "relations"]:
        return np.abs(self.residuals(vector[None])[0]) < EXACT


def raised(lengths: np.ndarray, power: int) -> np.ndarray:
    """A power of some lengths, with 0 for the logarithm."""
    with np.errstate(divide="ignore"):
        return lengths**power if power else np.log(lengths)


def within_half_turn(angles: np.ndarray) -> np.ndarray:
    """Lines have no sense of direction, so their angles count only up to half turns."""
    return (angles + np.pi / 2) % np.pi - np.pi / 2


class Solved(NamedTuple):
    vector: Vector
    slopes: np.ndarray  # of each equation, there
    is_exact: bool


def solved(layout: Layout, equations: Sequence[Equation], vector: Vector, root: Matrix) -> Solved:
    """The nearest figure in which the equations hold, by moves in the span of `root`."""
    system = System(layout, [equation.relation for equation in equations])
    turns = np.array([equation.axis for equation in equations], complex).conj()
    root = root / (np.abs(root).max() or 1)
    for _ in range(NEWTON_STEPS):
        residuals, slopes = system.linearised(vector)
        misses, slopes = (turns * residuals).real, (turns[:, None] * slopes).real
        if not (equations and np.isfinite(slopes).all()):
            break
        vector = vector - root @ np.linalg.lstsq(slopes @ root, misses)[0]
        if np.abs(misses).max() < EXACT:
            break
    return Solved(vector, slopes, bool((np.abs(residuals) < EXACT).all()))
