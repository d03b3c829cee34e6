"""Decides whether steps solve a problem exactly."""

import cmath
import itertools
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from construct_search.geometry.crossings import carrier_meetings, passes_through
from construct_search.geometry.shapes import Point, Shape, kind_of
from construct_search.geometry.tolerances import DISTINCT, SAME_PLACE
from construct_search.model.construction import (
    Construction,
    carried_out,
    construction_of,
    misses,
    nearest_goal,
)
from construct_search.model.family import members
from construct_search.model.problem import Problem
from construct_search.model.replay import BrokenStep, replay
from construct_search.model.solutions import moved_to
from construct_search.model.statement import Statement, evaluate, statement_of
from construct_search.model.steps import MOVES, Step
from construct_search.verification import digits, generality
from construct_search.verification.applying import on_member
from construct_search.verification.precision import Approximate, require_exact
from construct_search.verification.rules import contradicts
from puzzle_io import InputError

OTHER_FIGURES = 2  # on which an answer for a family is checked at high precision too
PLAY_TRIALS = 32


@dataclass(frozen=True)
class Verdict:
    """`fault` says why the steps fail, and is empty where they hold."""

    fault: str = ""
    goal: int = 0  # which alternative they reach, or come nearest to
    fragile: bool = False  # they may be right, or be made right, though they are not shown to be
    steps: tuple[Step, ...] = ()  # with their rules, where they hold
    members_solved: tuple[int, int] | None = None  # of a family's other figures, and of how many


def _missing(construction: Construction, want: Shape, miss: float) -> str:
    objects, scale = construction.objects, construction.scale
    if isinstance(want, Point) and miss > SAME_PLACE:
        through = [name for name, s in objects.items() if passes_through(s, want.at, scale)]
        for f, g in itertools.combinations(through, 2):
            if carrier_meetings(objects[f], objects[g], scale):  # type: ignore[arg-type]
                return f"the goal point is where {f} meets {g}, but no step marks it"
    wanted = f"the goal {kind_of(want)}"
    return f"{wanted} is " + (
        "never drawn" if miss == cmath.inf else f"missed by {miss * scale:.2g}"
    )


def _against_coordinates(construction: Construction) -> Verdict:
    if missed := digits.missed(construction):
        return Verdict(_missing(construction, *missed), fragile=missed[1] < digits.MISS_OF_SHORT)
    if digits.leans_on_free_points(construction):
        return Verdict("with the free points moved, the goal is missed: they carry the answer")
    if (moves := digits.longest_chain(construction)) > digits.longest_provable(construction):
        return Verdict(
            f"{moves} moves are enough to spell out the goal's digits, so this can't be told from "
            "an approximation; state the problem in words to have it checked exactly",
            fragile=True,
        )
    if digits.is_iteration(construction):
        return Verdict(digits.CLOSING_IN, fragile=True)
    return Verdict(steps=tuple(construction.steps))


def _on_other_figures(statement: Statement, construction: Construction) -> None:
    placings = members(statement, generality.LEARNED_ON + generality.REPORTED).T[:0:-1]
    checked = 0
    for placing in placings[: 4 * OTHER_FIGURES]:
        try:
            steps = on_member(statement, construction, placing, SAME_PLACE)
        except BrokenStep:  # it is among the few that may fail
            continue
        member = replace(
            statement, places=dict(zip(statement.places, placing.tolist(), strict=True))
        )
        figure = evaluate(member, member.places)
        objects = carried_out(figure.given, steps, ()).objects
        unknowns = {name: objects[step] for name, step in construction.found.items()}
        require_exact(construction_of(moved_to(member, {**figure.given, **unknowns}), steps))
        if (checked := checked + 1) == OTHER_FIGURES:
            return


def _against_statement(statement: Statement, construction: Construction, mend: bool) -> Verdict:
    gaps = misses(construction.objects, construction.goal, construction.scale)
    if (miss := max(gaps) / construction.scale) > DISTINCT:
        return Verdict(_missing(construction, construction.goal[gaps.index(max(gaps))], miss))
    if not mend:
        require_exact(construction)
    steps, held, tried, is_general = generality.generalise(statement, construction.steps, mend)
    if not is_general:
        share = f"for only {held} of {tried}" if held < tried else "for nearly all, but not all,"
        return Verdict(f"it is right for this figure, but holds {share} others", fragile=True)
    construction = construction_of(statement, steps)
    if mend:
        require_exact(construction)
    if not statement.is_family:
        return Verdict(steps=steps)
    _on_other_figures(statement, construction)
    return Verdict(steps=steps, members_solved=(held, tried))


def verify(problem: Problem | Statement, steps: Sequence[Step], mend: bool = False) -> Verdict:
    """Replays steps at high precision, with their free points moved, and on other figures.

    With `mend`, steps that a family needs other rules or extended sides for are given them.
    """
    statement = problem if isinstance(problem, Statement) else statement_of(problem)
    for number, step in enumerate(steps, 1):
        if step.op in MOVES and step.op not in statement.instruments:
            return Verdict(f"step {number} ({step.id}): the {step.op} tool is not allowed")
    if statement.flaw:
        return Verdict(f"the problem is ill-posed: {statement.flaw}")
    try:
        construction = construction_of(statement, steps)
        for number, step in enumerate(() if mend else steps, 1):
            if contradicts(step, construction.objects):
                return Verdict(f"step {number} ({step.id}): its rule and its `at` disagree")
        if statement.is_bare:
            verdict = _against_coordinates(construction)
        else:
            verdict = _against_statement(statement, construction, mend)
    except (BrokenStep, Approximate, InputError) as why:
        return Verdict(str(why))
    return replace(verdict, goal=nearest_goal(statement, construction.objects))


def has_play(construction: Construction, play: float) -> bool:
    """Whether the same `at`s serve when each free point is off by a share of the scale."""
    if all(step.op != "free_point" for step in construction.steps):
        return True
    rng, scale = random.Random(0), construction.scale
    allowed = max(digits.MISS_OF_SHORT, digits.MAX_MAGNIFICATION * digits.rounding_of(construction))

    def nudged(step: Step) -> complex:
        return step.at + cmath.rect(play * scale, rng.uniform(0, cmath.tau))

    try:
        for _ in range(PLAY_TRIALS):
            figure = replay(construction.given, construction.steps, scale, nudged)
            reaching = {name: figure[name] for name in construction.reaching}
            if max(misses(reaching, construction.goal, scale)) > allowed * scale:
                return False
    except BrokenStep:
        return False
    return True
