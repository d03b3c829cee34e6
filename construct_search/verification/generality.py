"""Makes a construction for one figure into a method for the whole family, where it can be."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool

from construct_search.geometry.crossings import covers, passes_through
from construct_search.geometry.shapes import Point, Straight
from construct_search.model.construction import Construction, carried_out, construction_of
from construct_search.model.family import members
from construct_search.model.formulas import formulas_of
from construct_search.model.statement import Statement
from construct_search.model.steps import Choice, Step, name_supply, reserved_names
from construct_search.verification import rules
from construct_search.verification.trials import (
    MISSED,
    Outcome,
    Trials,
    flip_patterns,
    tentative,
    trials_for,
)

FIRST_LOOK, LEARNED_ON, REPORTED = 24, 200, 100  # figures; those reported teach no rule
PLACEMENTS, MORE_PLACEMENTS = 4, 96  # of the free points: in every figure, and where those fail
ON_ONE_FIGURE = 200  # placements
# The share of figures that may fail. Conditions have more that are nearly degenerate.
MAY_FAIL, MAY_FAIL_CONDITIONS = 0.004, 0.01
ALONG_RAY = 0.7  # of the figure's scale: where a ray with only its origin gets a second point

Held = Bool[np.ndarray, "figures"]


class General(NamedTuple):
    """Steps with their rules, and for how many other figures they reach the goal."""

    steps: tuple[Step, ...]
    held: int
    tried: int
    is_general: bool


class _Tally(NamedTuple):
    """What became of some steps in each of a few figures."""

    trials: Trials
    outcome: Outcome
    retried: np.ndarray  # the figures that had more placements
    retrial: Outcome | None

    def held(self, extended: Sequence[str] = ()) -> Held:
        """Some place for the free points works, and none that the words allow goes wrong."""
        held = _held(self.outcome, self.trials.placements, extended)
        if self.retrial is not None:
            held[self.retried] = _held(self.retrial, MORE_PLACEMENTS, extended)
        return held


def _held(outcome: Outcome, placements: int, extended: Sequence[str]) -> Held:
    is_made = outcome.is_made(extended)
    works = (is_made & outcome.is_reached).any(0)
    misleads = is_made.all(0) & ~(outcome.miss < MISSED).any(0)
    return works.reshape(-1, placements).any(1) & ~misleads.reshape(-1, placements).any(1)


def _tally(trials: Trials, steps: Sequence[Step]) -> _Tally:
    flips = flip_patterns(tentative(steps), rules.MAX_PATTERNS)
    outcome = trials.run(steps, flips)
    unmade = ~outcome.is_made().any(0).reshape(-1, trials.placements).any(1)
    retried = np.flatnonzero(unmade)[: FIRST_LOOK * (trials.placements > 1) * 4]
    if not len(retried):
        return _Tally(trials, outcome, retried, None)
    again = replace(
        trials,
        placings=trials.placings[:, retried],
        placements=MORE_PLACEMENTS,
        starts_as_placed=False,
    )
    few_flips = {name: signs[: PLACEMENTS * 2] for name, signs in flips.items()}
    return _Tally(trials, outcome, retried, again.run(steps, few_flips))


def _trials(statement: Statement, construction: Construction, count: int) -> Trials:
    """The first is the construction's own figure."""
    formulas = formulas_of(statement)
    own = formulas_of(construction.statement or statement).usual[:, None]
    if not statement.is_family:
        return trials_for(construction, formulas, own, ON_ONE_FIGURE)
    others = members(statement, LEARNED_ON + REPORTED)[:, 1:count]
    return trials_for(construction, formulas, np.hstack([own, others]), PLACEMENTS)


def _with_best_rules(
    construction: Construction, trials: Trials, names: Collection[str]
) -> Construction:
    """Learns rules for some crossings, unless those that they have already serve."""
    bounded = list(construction.given)

    def score(steps: Sequence[Step]) -> tuple[float, int]:
        return _tally(trials, steps).held(bounded).mean(), -len(tentative(steps))

    best, best_score = construction.steps, score(construction.steps)
    passes = [(names, True), (names, False)] if names else []
    if 2 ** len(names) > rules.MAX_PATTERNS and best_score != (1, 0):
        # Choices of no consequence would use up the patterns that the others need.
        passes.append((rules.consequential(construction, trials, names), True))
    for some, prefers_points in passes:
        if best_score == (1, 0):
            break
        steps = rules.learned(replace(construction, steps=best), trials, some, prefers_points)
        if (new_score := score(steps)) > best_score:
            best, best_score = steps, new_score
    return replace(construction, steps=best)


def _extending(construction: Construction, side: str) -> tuple[Step, ...]:
    """The steps with a segment or a ray drawn out into a line, and that crossed instead."""
    given, objects, scale = construction.given, construction.objects, construction.scale
    curve, taken = given[side], {*objects, *reserved_names(given)}
    assert isinstance(curve, Straight)
    ends = [
        n for n, s in given.items() if isinstance(s, Point) and passes_through(curve, s.at, scale)
    ]
    first = []
    while len(ends) < 2:
        ends.append(next(name_supply("free_point", {*taken, *ends})))
        at = curve.nearest(curve.a + ALONG_RAY * scale * curve.direction / len(ends) * 2)
        first.append(Step(ends[-1], "free_point", (side,), at))
    drawn = (
        s.id for s in construction.steps if s.op == "line" and covers(objects[s.id], curve, scale)
    )
    line = next(drawn, None) or next(name_supply("line", taken))
    first.append(Step(line, "line", tuple(ends[:2])))

    def on_line(step: Step) -> Step:
        if step.op != "intersect" or not {side, line} & {*step.inputs}:
            return step
        inputs = tuple(line if name == side else name for name in step.inputs)
        is_by_point = isinstance(step.rule, Choice) and step.rule.reference
        return replace(step, inputs=inputs, rule=step.rule if is_by_point else None)

    steps = construction.steps
    uses = (
        k for k, s in enumerate(steps) if s.id == line or (s.op == "intersect" and side in s.inputs)
    )
    place = next(uses, 0)
    return (*steps[:place], *first, *(on_line(step) for step in steps[place:] if step.id != line))


def _with_rules(construction: Construction) -> Construction:
    return replace(construction, steps=rules.with_plain_rules(construction))


def _is_enough(statement: Statement, held: Held) -> bool:
    share = MAY_FAIL_CONDITIONS if statement.conditions else MAY_FAIL
    return bool((~held).sum() <= max(1, share * len(held)))


def _sides_to_extend(statement: Statement, tally: _Tally) -> list[str]:
    """As few as make the steps general. None, where that is not what they lack."""
    sides = list(dict.fromkeys(name for _, name in tally.outcome.overruns))
    if "line" not in statement.tools or not _is_enough(statement, tally.held(sides)):
        return []
    for side in list(sides):
        fewer = [other for other in sides if other != side]
        if tally.held(fewer).sum() >= tally.held(sides).sum():
            sides = fewer
    return sides


def generalise(statement: Statement, steps: Sequence[Step], mend: bool = True) -> General:
    """Learns the rules that steps lack, and tries the result on widely varied figures.

    With `mend`, rules that fail are replaced, sides are extended where that is needed, and steps
    that fail in the first few figures are given up at once.
    """
    ruled = {step.id for step in steps if step.rule and not mend}
    construction = _with_rules(construction_of(statement, steps))
    if not statement.is_family:
        return General(tuple(construction.steps), 1, 1, True)
    for count in (FIRST_LOOK, LEARNED_ON)[not mend :]:
        trials = _trials(statement, construction, count)
        names = {*rules.open_choices(construction.steps)} - ruled
        construction = _with_best_rules(construction, trials, names)
        tally = _tally(trials, construction.steps)
        if mend and (sides := _sides_to_extend(statement, tally)):
            for side in sides:
                steps = _extending(construction, side)
                construction = carried_out(construction.given, steps, construction.goal)
            return generalise(statement, construction.steps)
        if mend and not _is_enough(statement, held := tally.held()):
            return General(tuple(construction.steps), int(held.sum()), len(held), False)
    held = _tally(
        _trials(statement, construction, LEARNED_ON + REPORTED), construction.steps
    ).held()
    reported = held[-REPORTED:]
    is_general = _is_enough(statement, held)
    return General(tuple(construction.steps), int(reported.sum()), len(reported), is_general)


def with_plain_words(statement: Statement, construction: Construction) -> Construction:
    """A finished construction, with each choice put as simply as the other figures allow."""
    construction = _with_rules(construction)
    trials = _trials(statement, construction, LEARNED_ON + REPORTED)
    if not statement.is_family:  # its rules still have to serve wherever the free points lie
        trials = replace(trials, found={})
        construction = _with_best_rules(
            construction, trials, rules.open_choices(construction.steps)
        )
    return replace(construction, steps=rules.worded(construction, trials))
