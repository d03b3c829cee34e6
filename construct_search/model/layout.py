"""Chooses a statement's usual figure: one that meets the conditions, with room between objects."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from construct_search.geometry.shapes import (
    kind_of,
)
from construct_search.model import family
from construct_search.model.clutter import tidiest
from construct_search.model.expressions import NoSuchFigure
from construct_search.model.formulas import Formulas, Placings, formulas_of
from construct_search.model.newton import solved
from construct_search.model.solutions import (
    NO_FIGURE,
    SOLUTION_STARTS,
    named_places,
    with_solutions,
    with_unknowns,
)
from construct_search.model.statement import Statement, evaluate
from puzzle_io import InputError

TIDY = 0.3  # clutter that is no reason to move anything
SHIFT, JITTER, SHRINKING = 150.0, 12.0, (0.55, 1.1)  # of each declared figure as a whole
TURN = 0.9  # radians
LAYOUTS = 1024
FIRST_TRIES = 200
ROUNDS = 8  # of Newton's method from random starts, before a problem is given up
ENOUGH = 24  # figures that meet the conditions, for telling whether they fix the goal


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


def _flaw(formulas: Formulas, found: Placings, rng: np.random.Generator) -> str:
    faults = []
    if family.givens_are_free(formulas, found, rng).mean() < 0.5:
        faults.append("hold only for specially placed givens")
    if family.goal_is_fixed(formulas, found, rng).mean() < 0.5:
        faults.append("don't fix the goal, which can still move")
    if not faults:
        raise InputError(NO_FIGURE)
    return f"the conditions {', and '.join(faults)}"


def _as_declared(statement: Statement, rng: np.random.Generator) -> Statement | None:
    """The figure at or near its typical places, if that is a sound and tidy one."""
    formulas = formulas_of(statement)
    is_given = formulas.handles(statement.given_handles) & family.movable(formulas)
    givens = solved(formulas, formulas.usual[:, None], is_given, slice(formulas.assumed))
    found = solved(formulas, givens, formulas.handles(statement.unknown_handles))
    if not family.is_proper(formulas, found)[0]:
        return None
    is_forced = len(statement.given_handles) <= 2 and statement.unknowns  # no other is tidier
    if tidiest(formulas, found)[1][0] >= TIDY and not is_forced:
        return None
    if statement.unknowns and not family.is_well_posed(formulas, found, rng)[0]:
        return None
    return with_solutions(statement, found[:, 0], rng)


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
            found = found[:, tidiest(formulas, found)[0]]
        if statement.conditions and found.size:
            found = found[:, family.is_well_posed(formulas, found, rng)]
        if found.size:
            return with_solutions(statement, found[:, 0], rng)
        if turn and sum(some.shape[1] for some in proper) > ENOUGH:
            break
    if not (found := np.hstack(proper)).size:
        if formulas.equalities:
            raise InputError(NO_FIGURE)
        return statement
    places = named_places(statement, found[:, tidiest(formulas, found)[0][0]])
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
        found = with_unknowns(formulas, np.repeat(placing, SOLUTION_STARTS, 1), rng)
    if not found.size:
        raise InputError(NO_FIGURE)
    found = found[:, tidiest(formulas, found)[0]]
    is_fixed = family.goal_is_fixed(formulas, found, rng)
    placed = replace(statement, places=named_places(statement, found[:, is_fixed.argmax()]))
    if not is_fixed.any():
        return replace(placed, flaw=_flaw(formulas, found, rng))
    return placed if is_placed else with_solutions(placed, found[:, is_fixed.argmax()], rng)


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
