"""Chooses a statement's usual figure: one that meets the conditions, with room between objects."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from jaxtyping import Float

from construct_search.geometry.crossings import covers, distance_to_cover
from construct_search.geometry.frame import frame_of
from construct_search.geometry.shapes import (
    Circle,
    Point,
    Shape,
    Straight,
    anchors,
    cross,
    dot,
    kind_of,
    whole,
)
from construct_search.geometry.tolerances import DISTINCT, NEAR, SAME_PLACE, SCALE
from construct_search.model import family
from construct_search.model.formulas import Figures, Formulas, Placings, formulas_of
from construct_search.model.newton import solved, steepness
from construct_search.model.problem import MAX_ALTERNATIVES
from construct_search.model.statement import NoSuchFigure, Places, Statement, evaluate, places_of
from puzzle_io import InputError

# Lengths are in pixels.
ROOM = 36.0  # between two objects, for both to be legible
IN_VIEW = 300.0  # from the middle of the page
NEARLY_EQUAL = 0.03  # the ratio of two lengths, or the angle between lines, that looks intended
SLANT = 0.7  # the sine of the angle at which two lines cross clearly
FLAT = 0.25  # the height of a triangle over its longest side, below which it is nearly a line
FEW = 5  # points and centres; among more, some three are always nearly in line
TIDY = 0.3  # clutter that is no reason to move anything
SHIFT, JITTER, SHRINKING = 150.0, 12.0, (0.55, 1.1)  # of each declared figure as a whole
TURN = 0.9  # radians
LAYOUTS = 1024
FIRST_TRIES = 200
ROUNDS = 8  # of Newton's method from random starts, before a problem is given up
ENOUGH = 24  # figures that meet the conditions, for telling whether they fix the goal
SOLUTION_STARTS = 512
ZOOMS = (1, 1, 3, 10)  # of the region that those starts are drawn from
NO_FIGURE = "no figure was found in which all the conditions hold"

Scores = Float[np.ndarray, "figures"]


def _samples(shape: Shape) -> Sequence[complex]:
    match shape:
        case Point(at):
            return [at]
        case Circle(center, radius):
            return [center + radius * 1j ** (k / 3) for k in range(12)]
    count = {"segment": 7, "ray": 13, "line": 0}[shape.kind]
    return [shape.a + (shape.b - shape.a) * k / 6 for k in range(count)]


def _near_misses(gaps: Sequence[family.Gaps], room: float) -> Scores:
    """What is small by definition is exactly zero, and costs nothing."""
    return sum((gap > DISTINCT) * (1 - np.minimum(gap / room, 1)) ** 2 for gap in gaps)  # type: ignore[return-value]


def _gap(f: Shape, g: Shape) -> np.ndarray:
    nearest = [abs((g.at if isinstance(g, Point) else g.nearest(p)) - p) for p in _samples(f)]
    return np.min(nearest, 0) if nearest else np.zeros(1)


def _flatnesses(given: Sequence[Shape]) -> list[family.Gaps]:
    spots = [anchors(shape)[0] for shape in given if not isinstance(shape, Straight)]
    return [
        np.nan_to_num(abs(cross(b - a, c - a)) / np.abs([b - a, c - b, a - c]).max(0) ** 2)
        for a, b, c in itertools.combinations(spots if len(spots) <= FEW else (), 3)
    ]


def clutter(figures: Figures) -> Scores:
    """How much objects crowd each other, leave the page, or seem related by chance."""
    given = [*figures.given.values()]
    points = [s for s in (*figures.unknowns.values(), *figures.goals[0]) if isinstance(s, Point)]
    pairs = [*itertools.combinations(given, 2), *itertools.product(points, [*points, *given])]
    gaps = [_gap(f, g) if _samples(f) else _gap(g, f) for f, g in pairs]
    lines = [shape for shape in given if isinstance(shape, Straight)]
    lengths = [abs(line.b - line.a) for line in lines if line.kind == "segment"]
    lengths += [shape.radius for shape in given if isinstance(shape, Circle)]
    likenesses = [abs(x / y - 1) for x, y in itertools.combinations(lengths, 2)]
    for f, g in itertools.combinations(lines, 2):
        likenesses.append(abs(cross(f.direction, g.direction) * dot(f.direction, g.direction)))
    endless = [line for line in lines if line.kind == "line"]
    slants = [abs(cross(f.direction, g.direction)) for f, g in itertools.combinations(endless, 2)]
    reaches = [
        abs(at - family.MIDDLE) + getattr(shape, "radius", 0)
        for shape in (*given, *figures.unknowns.values(), *figures.goals[0])
        for at in anchors(shape)
    ]
    sizes = [s.radius for s in (*given, *figures.goals[0]) if isinstance(s, Circle)]
    beyond = sum(np.maximum(reach / IN_VIEW - 1, 0) for reach in reaches)
    crowding = _near_misses([*gaps, *sizes], ROOM) + _near_misses(likenesses, NEARLY_EQUAL)
    crowding += _near_misses(slants, SLANT) + _near_misses(_flatnesses(given), FLAT)
    return crowding + beyond + np.zeros(figures.margins.shape[1:])


def _rearranged(
    formulas: Formulas, groups: Sequence[Sequence[str]], rng: np.random.Generator, count: int
) -> Placings:
    """Each declared figure shifted and shrunk as a whole, so that a polygon stays upright."""
    placings = np.repeat(formulas.usual[:, None], count, 1)
    has_lines = [*map(kind_of, formulas.figure.given.values())].count("line") > 1
    for group in (formulas.handles(names) & family.movable(formulas) for names in groups):
        if group.any():
            middle = placings[group].mean(0)
            offsets = (placings[group] - middle) * rng.uniform(*SHRINKING, count)
            if group.argmax() and group.sum() == 2 and has_lines:  # so that two can cross clearly
                offsets *= np.exp(1j * TURN * rng.normal(size=count) * rng.random(count))
            shift = SHIFT * family.normal_shifts(rng, (count,)) * (len(groups) > 1)
            jitter = JITTER * family.normal_shifts(rng, offsets.shape)
            placings[group] = family.MIDDLE + shift + offsets + jitter
    return placings


def _tidiest(formulas: Formulas, placings: Placings) -> tuple[np.ndarray, Scores]:
    """The indices of some figures, least cluttered first, and their clutter."""
    with np.errstate(all="ignore"):
        scores = np.nan_to_num(clutter(formulas.figures(placings)), nan=np.inf)
    return np.argsort(scores, kind="stable"), scores


def _places(statement: Statement, placing: Placings) -> Places:
    return dict(zip(statement.places, placing.tolist(), strict=True))


def _existing(statement: Statement, rng: np.random.Generator) -> Statement:
    """The statement at its places, or as near to them as all of its objects exist."""
    first_fault, typical = None, statement.places
    for attempt in range(FIRST_TRIES):
        shifts = attempt * family.normal_shifts(rng, (len(typical),))
        places = {
            name: at if name in statement.pinned else at + complex(shift)
            for (name, at), shift in zip(typical.items(), shifts, strict=True)
        }
        try:
            evaluate(statement, places)
        except NoSuchFigure as fault:
            first_fault = first_fault or fault
        else:
            return replace(statement, places=places)
    raise InputError(str(first_fault))


def _with_unknowns(formulas: Formulas, givens: Placings, rng: np.random.Generator) -> Placings:
    """The proper figures that have these givens, from random starts for the unknowns."""
    is_unknown = formulas.handles(formulas.statement.unknown_handles)
    zoom = rng.choice(ZOOMS, givens.shape[1])
    anywhere = (family.scattered(formulas, rng, len(zoom)) - family.MIDDLE) * zoom + family.MIDDLE
    starts = np.where(is_unknown[:, None], anywhere, givens)
    found = solved(formulas, starts, is_unknown)
    return found[:, family.is_proper(formulas, found, family.NUDGE, np.inf)]


def _solutions(formulas: Formulas, placing: Placings, rng: np.random.Generator) -> Placings:
    """A figure, then each other solution for its givens, once. Some may be missed."""
    found = _with_unknowns(formulas, np.repeat(placing[:, None], SOLUTION_STARTS, 1), rng)
    found = np.hstack([placing[:, None], found[:, _tidiest(formulas, found)[0]]])
    found = found[:, family.goal_is_fixed(formulas, found, rng) | (np.arange(found.shape[1]) == 0)]
    kept = []
    while found.size:
        kept.append(found[:, 0])
        first, rest = (formulas.figures(some).unknowns for some in (found[:, :1], found))
        apart = [distance_to_cover(first[name], rest[name], SCALE) for name in first]
        found = found[:, np.max(apart, 0) > family.NUDGE]
    return np.stack(kept, 1)


def _flaw(formulas: Formulas, found: Placings, rng: np.random.Generator) -> str:
    faults = []
    if family.givens_are_free(formulas, found, rng).mean() < 0.5:
        faults.append("hold only for specially placed givens")
    if family.goal_is_fixed(formulas, found, rng).mean() < 0.5:
        faults.append("don't fix the goal, which can still move")
    if not faults:
        raise InputError(NO_FIGURE)
    return f"the conditions {', and '.join(faults)}"


def _with_solutions(statement: Statement, placing: Placings, rng: np.random.Generator) -> Statement:
    solutions = [placing]
    if statement.unknowns:
        solutions = [*_solutions(formulas_of(statement), placing, rng).T]
    first, *others = (_places(statement, solution) for solution in solutions)
    room = MAX_ALTERNATIVES // len(statement.goals) - 1
    return replace(statement, places=first, other_solutions=tuple(others[:room]))


def _as_declared(statement: Statement, rng: np.random.Generator) -> Statement | None:
    """The figure at or near its typical places, if that is a sound and tidy one."""
    formulas = formulas_of(statement)
    is_given = formulas.handles(statement.given_handles) & family.movable(formulas)
    givens = solved(formulas, formulas.usual[:, None], is_given, slice(formulas.assumed))
    found = solved(formulas, givens, formulas.handles(statement.unknown_handles))
    if not family.is_proper(formulas, found)[0]:
        return None
    is_forced = len(statement.given_handles) <= 2 and statement.unknowns  # no other is tidier
    if _tidiest(formulas, found)[1][0] >= TIDY and not is_forced:
        return None
    if statement.unknowns and not family.is_well_posed(formulas, found, rng)[0]:
        return None
    return _with_solutions(statement, found[:, 0], rng)


def _family_member(
    statement: Statement, groups: Sequence[Sequence[str]], rng: np.random.Generator
) -> Statement:
    formulas, proper = formulas_of(statement), []
    count = family.STARTS if formulas.equalities else LAYOUTS
    for turn in range(ROUNDS):
        starts = _rearranged(formulas, groups, rng, count)
        is_unknown = formulas.handles(statement.unknown_handles)[:, None]
        anywhere = family.scattered(formulas, rng, count)
        proper.append(
            found := family.proper_figures(
                formulas, np.where(is_unknown | turn % 2, anywhere, starts)
            )
        )
        if found.size:
            found = found[:, _tidiest(formulas, found)[0]]
        if statement.conditions and found.size:
            found = found[:, family.is_well_posed(formulas, found, rng)]
        if found.size:
            return _with_solutions(statement, found[:, 0], rng)
        if turn and sum(some.shape[1] for some in proper) > ENOUGH:
            break
    if not (found := np.hstack(proper)).size:
        if formulas.equalities:
            raise InputError(NO_FIGURE)
        return statement
    places = _places(statement, found[:, _tidiest(formulas, found)[0][0]])
    return replace(statement, places=places, flaw=_flaw(formulas, found, rng))


def _one_figure(statement: Statement, rng: np.random.Generator) -> Statement:
    """The pinned givens, moved only as far as the assumptions need, and their unknowns."""
    formulas = formulas_of(statement)
    is_given = formulas.handles(statement.given_handles)
    placing = solved(formulas, formulas.usual[:, None], is_given, slice(formulas.assumed))
    if np.isnan(placing).any():
        raise InputError("no figure was found in which all the assumptions hold")
    is_placed = statement.pinned.issuperset(statement.unknown_handles)
    if is_placed:
        found = solved(formulas, placing, ~is_given)
        found = found[:, family.exists(formulas.figures(found))]
    else:
        found = _with_unknowns(formulas, np.repeat(placing, SOLUTION_STARTS, 1), rng)
    if not found.size:
        raise InputError(NO_FIGURE)
    found = found[:, _tidiest(formulas, found)[0]]
    is_fixed = family.goal_is_fixed(formulas, found, rng)
    placed = replace(statement, places=_places(statement, found[:, is_fixed.argmax()]))
    if not is_fixed.any():
        return replace(placed, flaw=_flaw(formulas, found, rng))
    return placed if is_placed else _with_solutions(placed, found[:, is_fixed.argmax()], rng)


def laid_out(statement: Statement, groups: Sequence[Sequence[str]]) -> Statement:
    """A statement whose places are only typical, with its usual figure and that one's solutions.

    `groups` lists the handles of each declared figure.
    """
    rng = np.random.default_rng(0)
    statement = _existing(statement, rng)
    statement.problem  # noqa: B018  (refuses what is past a problem's limits, before any work)
    is_explicit = not (statement.conditions or statement.assumptions or statement.unknowns)
    if not statement.is_family:
        return statement if is_explicit else _one_figure(statement, rng)
    return _as_declared(statement, rng) or _family_member(statement, groups, rng)


def given_places(statement: Statement, shapes: Mapping[str, Shape]) -> Places:
    """The places for some givens. Raises `InputError` where they are not what is stated."""
    places = {**statement.places, **places_of(statement, shapes)}
    formulas, wanted = formulas_of(statement), statement.problem.given
    if shapes.keys() - statement.unknowns != wanted.keys():
        raise InputError(f"it states other givens: {', '.join(wanted)}")
    figures = formulas.figures(np.array([*places.values()]))
    scale = frame_of([shapes[name] for name in wanted]).scale
    for name, shape in figures.given.items():
        if not covers(whole(shape), shapes[name], scale):
            raise InputError(f"given.{name} is not where the problem's other givens put it")
    errors = np.abs(figures.equalities / steepness(formulas))[: formulas.assumed]
    if not (errors < SAME_PLACE * scale).all():
        assumed = "; ".join(condition.text for condition in statement.assumptions if condition.text)
        raise InputError(f"the givens are not as the problem assumes: {assumed}")
    return places


def moved_to(statement: Statement, shapes: Mapping[str, Shape]) -> Statement:
    """The statement with these givens as its usual figure. Unknowns among them are kept."""
    places = given_places(statement, shapes)
    if shapes.keys() >= {*statement.unknowns}:
        return replace(statement, places=places, other_solutions=())
    formulas, rng = formulas_of(statement), np.random.default_rng(0)
    placing = np.array([*places.values()])
    is_given = formulas.handles(statement.given_handles)
    if np.abs(placing - formulas.usual)[is_given].max() < NEAR:
        return statement
    found = _with_unknowns(formulas, np.repeat(placing[:, None], SOLUTION_STARTS, 1), rng)
    if not found.size:
        raise NoSuchFigure(NO_FIGURE)
    return _with_solutions(statement, found[:, 0], rng)
