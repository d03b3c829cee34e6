"""Finds the unknowns for the givens of one figure, and moves a statement to other givens."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from construct_search.geometry.crossings import covers, distance_to_cover
from construct_search.geometry.frame import frame_of
from construct_search.geometry.shapes import (
    Shape,
    whole,
)
from construct_search.geometry.tolerances import NEAR, SAME_PLACE, SCALE
from construct_search.model import family
from construct_search.model.clutter import tidiest
from construct_search.model.formulas import Formulas, Placings, formulas_of
from construct_search.model.newton import solved, steepness
from construct_search.model.problem import MAX_ALTERNATIVES
from construct_search.model.statement import NoSuchFigure, Places, Statement, places_of
from puzzle_io import InputError

SOLUTION_STARTS = 512
ZOOMS = (1, 1, 3, 10)  # of the region that those starts are drawn from
NO_FIGURE = "no figure was found in which all the conditions hold"


def named_places(statement: Statement, placing: Placings) -> Places:
    return dict(zip(statement.places, placing.tolist(), strict=True))


def with_unknowns(formulas: Formulas, givens: Placings, rng: np.random.Generator) -> Placings:
    """The proper figures that have these givens, from random starts for the unknowns."""
    is_unknown = formulas.handles(formulas.statement.unknown_handles)
    zoom = rng.choice(ZOOMS, count := int(givens.shape[1]))
    anywhere = (family.scattered(formulas, rng, count) - family.MIDDLE) * zoom + family.MIDDLE
    starts = np.where(is_unknown[:, None], anywhere, givens)
    found = solved(formulas, starts, is_unknown)
    return found[:, family.is_proper(formulas, found, family.NUDGE, np.inf)]


def _solutions(formulas: Formulas, placing: Placings, rng: np.random.Generator) -> Placings:
    """A figure, then each other solution for its givens, once. Some may be missed."""
    found = with_unknowns(formulas, np.repeat(placing[:, None], SOLUTION_STARTS, 1), rng)
    found = np.hstack([placing[:, None], found[:, tidiest(formulas, found)[0]]])
    found = found[:, family.goal_is_fixed(formulas, found, rng) | (np.arange(found.shape[1]) == 0)]
    kept = []
    while found.size:
        kept.append(found[:, 0])
        first, rest = (formulas.figures(some).unknowns for some in (found[:, :1], found))
        apart = [distance_to_cover(first[name], rest[name], SCALE) for name in first]
        found = found[:, np.max(apart, 0) > family.NUDGE]
    return np.stack(kept, 1)


def with_solutions(statement: Statement, placing: Placings, rng: np.random.Generator) -> Statement:
    solutions = [placing]
    if statement.unknowns:
        solutions = [*_solutions(formulas_of(statement), placing, rng).T]
    first, *others = (named_places(statement, solution) for solution in solutions)
    room = MAX_ALTERNATIVES // len(statement.goals) - 1
    return replace(statement, places=first, other_solutions=tuple(others[:room]))


def given_places(statement: Statement, shapes: Mapping[str, Shape]) -> Places:
    """The places for some givens. Raises `InputError` where they are not what is stated."""
    places = {**statement.places, **places_of(statement, shapes)}
    formulas, wanted = formulas_of(statement), statement.problem.given
    if shapes.keys() - statement.unknowns != wanted.keys():
        raise NoSuchFigure(f"the problem has other givens: {', '.join(wanted)}")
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
    found = with_unknowns(formulas, np.repeat(placing[:, None], SOLUTION_STARTS, 1), rng)
    if not found.size:
        raise NoSuchFigure(NO_FIGURE)
    return with_solutions(statement, found[:, 0], rng)
