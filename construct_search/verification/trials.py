"""Carries steps out on many figures at once, with their free points all over the place."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Complex, Float, Int

from construct_search.geometry.crossings import distance_to_cover
from construct_search.geometry.shapes import Circle, Curve, Shape, Straight
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.model import family
from construct_search.model.construction import Construction
from construct_search.model.formulas import Figures, Formulas, Placings
from construct_search.model.newton import steepness
from construct_search.model.replay import carry_out, curves_of
from construct_search.model.statement import places_of
from construct_search.model.steps import Choice, Step

# Shares of a figure's size.
REACHED = 1e-5  # far above rounding, since a wrong crossing misses by far more still
MISSED = 1e-2  # between the two, the figure was too nearly degenerate to tell
COLLAPSED = 3e-4  # an unknown this close to another object is no solution
DISTANCES = (0.08, 4.0)  # of a free point from the figure's middle, or from a ray's origin
INSET = 0.03  # of a segment, at each end

# A trial is one figure with one placement of the free points. A pattern flips some crossings.
Flips = Mapping[str, Float[np.ndarray, "patterns 1"]]
Marks = Bool[np.ndarray, "patterns trials"]


class Outcome(NamedTuple):
    objects: Mapping[str, Shape]  # of arrays
    broken: Int[np.ndarray, "patterns trials"]  # the first step that fails on whole lines, or -1
    overruns: Mapping[tuple[int, str], Marks]  # where a step's point is past an end of a curve
    miss: Float[np.ndarray, "patterns trials"]  # as a share of the figure's size

    def is_made(self, extended: Sequence[str] = ()) -> Marks:
        """Where every step can be carried out, if some segments and rays are extended."""
        past = [marks for (_, name), marks in self.overruns.items() if name not in extended]
        return functools.reduce(np.logical_and, map(np.logical_not, past), self.broken < 0)

    @property
    def is_reached(self) -> Marks:
        """Where the goal is met, if every segment and ray is extended."""
        return (self.broken < 0) & (self.miss < REACHED)


def _spots(shape: Shape) -> list[complex]:
    if isinstance(shape, Circle):
        return [shape.center + shape.radius * 1j**k for k in range(4)]
    return [shape.a, shape.b] if isinstance(shape, Straight) else [shape.at]


@dataclass(frozen=True)
class Trials:
    """Some figures of a statement, each `placements` times in a row."""

    formulas: Formulas
    placings: Placings
    placements: int
    reaching: Sequence[str]  # the objects that are to meet the goal
    found: Mapping[str, str]  # and the unknowns; empty if the goal is known without them
    starts_as_placed: bool = True  # in the first trial the free points are at their `at`

    @functools.cached_property
    def figures(self) -> Figures:
        return self.formulas.figures(np.repeat(self.placings, self.placements, 1))

    @functools.cached_property
    def extent(self) -> tuple[Complex[np.ndarray, "trials"], Float[np.ndarray, "trials"]]:
        """The middle and the size of each figure."""
        spots = np.array([p for shape in self.figures.given.values() for p in _spots(shape)])
        size = np.abs(spots - spots.mean(0)).max(0)
        return spots.mean(0), np.where(size > 0, size, 1)

    def _somewhere(self, host: Curve | None, number: int) -> Complex[np.ndarray, "trials"]:
        (middle, size), rng = self.extent, np.random.default_rng(number)
        share = rng.random(len(size))
        distance = size * family.log_uniform(rng, DISTANCES, len(size))
        heading = np.exp(2j * np.pi * share)
        match host:
            case None:
                return middle + distance * heading
            case Circle(center, radius):
                return center + radius * heading
            case Straight("segment", a, b):
                return a + (INSET + (1 - 2 * INSET) * share) * (b - a)
            case Straight("ray", a, _):
                return a + distance * host.direction
        return host.foot(middle) + np.sign(share - 0.5) * distance * host.direction

    def _judged(self, objects: Mapping[str, Shape]) -> tuple[Figures, np.ndarray]:
        """The figures with the unknowns as constructed, and how far off their conditions are."""
        size = self.extent[1]
        if not self.found:
            return self.figures, np.zeros_like(size)
        statement = self.formulas.statement
        places = dict(
            zip(statement.places, np.repeat(self.placings, self.placements, 1), strict=True)
        )
        places |= places_of(statement, {name: objects[step] for name, step in self.found.items()})
        figures = self.formulas.figures(np.array(np.broadcast_arrays(*places.values())))
        errors = np.abs(np.moveaxis(figures.equalities, 0, -1)) / steepness(self.formulas)
        is_proper = (figures.margins > -SAME_PLACE * size).all(0)
        for gap in family.unknown_gaps(figures):
            is_proper &= gap > COLLAPSED * size
        return figures, np.where(is_proper, errors.max(-1, initial=0), np.inf)

    def _miss(self, objects: Mapping[str, Shape]) -> np.ndarray:
        (figures, error), size = self._judged(objects), self.extent[1]

        def miss_of(want: Shape) -> np.ndarray:
            gaps = (distance_to_cover(objects[name], want, size) for name in self.reaching)
            return functools.reduce(np.fmin, gaps)

        by_goal = (
            functools.reduce(np.maximum, map(miss_of, goal), error) for goal in figures.goals
        )
        return functools.reduce(np.minimum, by_goal) / size

    def run(self, steps: Sequence[Step], flips: Flips | None = None, nudge: complex = 0) -> Outcome:
        """Follows the steps' rules, but for `flips`. `nudge` moves every free point."""
        flips, objects, size = flips or {}, dict(self.figures.given), self.extent[1]
        shape = (max(map(len, flips.values()), default=1), len(size))
        broken, overruns, picked = np.full(shape, -1), dict[tuple[int, str], Marks](), 0
        with np.errstate(all="ignore"):
            for number, step in enumerate(steps):
                place = np.zeros(())
                if step.op == "free_point":
                    place = self._somewhere(next(iter(curves_of(step, objects)), None), picked)
                    is_first = (np.arange(len(size)) == 0) & self.starts_as_placed
                    place = np.where(is_first, step.at, place) + nudge * size * 1j**picked
                    picked += 1
                made = carry_out(step, objects, size, place, flips.get(step.id, 1))
                objects[step.id] = made.shape
                broken = np.where((broken < 0) & ~(np.asarray(made.margin) > 0), number, broken)
                for name, room in made.clearances:
                    overruns[number, name] = overruns.get((number, name), False) | (room < 0)
            return Outcome(objects, broken, overruns, np.broadcast_to(self._miss(objects), shape))


def trials_for(
    construction: Construction, formulas: Formulas, placings: Placings, placements: int
) -> Trials:
    """Trials for a construction. With no free point, one placement is all there is."""
    statement = formulas.statement
    has_free_points = any(step.op == "free_point" for step in construction.steps)
    is_complete = len(construction.found) == len(statement.unknowns)
    return Trials(
        formulas,
        placings,
        placements if has_free_points else 1,
        list(dict.fromkeys(construction.reaching)),
        construction.found if is_complete else {},
    )


def flip_patterns(names: Sequence[str], most: int) -> Flips:
    """Ways to flip some crossings, the fewest flips first. The first way flips none."""
    subsets = (s for n in range(len(names) + 1) for s in itertools.combinations(names, n))
    chosen = list(itertools.islice(subsets, most))
    return {name: np.array([[-1.0 if name in s else 1.0] for s in chosen]) for name in names}


def tentative(steps: Sequence[Step]) -> list[str]:
    """The steps where the other crossing may have to be tried."""
    return [s.id for s in steps if isinstance(s.rule, Choice) and s.rule.firmness == "tentative"]
