"""Finds the rule for each choice in a construction, by trying it on many figures."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
from jaxtyping import Bool

from construct_search.geometry.crossings import carrier_meetings, chord, covers, distance_to_cover
from construct_search.geometry.shapes import Point, Shape, Straight, dot, mapped, position_of
from construct_search.geometry.tolerances import DISTINCT
from construct_search.model.construction import Construction
from construct_search.model.replay import curves_of, side_of
from construct_search.model.steps import Choice, Freedom, Step, ancestry
from construct_search.verification.trials import Outcome, Trials, flip_patterns, tentative

MAX_PATTERNS = 64
MAX_REFERENCES = 24  # points that a rule may go by: the earliest and the latest
MAX_EITHER = 12  # choices, in a construction whose words say where either crossing will do
NOISE = 0.003  # the share of trials that may be lost to nearly degenerate figures
RARE = 0.02  # the share of placements that must fail for the words to warn of it

Steps = tuple[Step, ...]


def _points_before(step: Step, construction: Construction) -> list[str]:
    """Those that a step's rule may speak of."""
    objects = construction.objects if step.is_implied else construction.shown
    names = list(objects)
    return [name for name in names[: names.index(step.id)] if isinstance(objects[name], Point)]


def contradicts(step: Step, objects: Mapping[str, Shape]) -> bool:
    """Whether a step's rule takes another crossing than its `at` does."""
    if not isinstance(step.rule, Choice) or step.rule.firmness == "tentative":
        return False
    curves = curves_of(step, objects)
    if step.rule.kind == "only" and sum(isinstance(c, Straight) for c in curves) != 1:
        return True
    crossing = chord(*curves)
    return side_of(step, crossing, objects) != side_of(replace(step, rule=None), crossing, objects)


def with_plain_rules(construction: Construction) -> Steps:
    """Rules for the crossings that lack a true one, going by this one figure."""
    objects, scale = construction.objects, construction.scale

    def rule_for(step: Step) -> Choice | Freedom | None:
        if step.op != "intersect":
            return step.rule
        f, g = curves_of(step, objects)
        if len(found := carrier_meetings(f, g, scale)) < 2:
            return None
        is_second = abs(found[1] - step.at) < abs(found[0] - step.at)
        other = Point(found[not is_second])
        for name in _points_before(step, construction):
            if covers(objects[name], other, scale):
                return Choice("other", name)
        if step.rule and not contradicts(step, objects):
            return step.rule
        return Choice("second" if is_second else "first")

    return tuple(replace(step, rule=rule_for(step)) for step in construction.steps)


def open_choices(steps: Sequence[Step]) -> list[str]:
    """The crossings where there is something to choose."""
    return [s.id for s in steps if isinstance(s.rule, Choice) and s.rule.kind != "other"]


def _by_points(step: Step, construction: Construction) -> list[Choice]:
    points, half = _points_before(step, construction), MAX_REFERENCES // 2
    points = points if len(points) <= MAX_REFERENCES else points[:half] + points[-half:]
    return [Choice(kind, name) for name in points for kind in ("nearer", "farther")]


def _agreement(
    step: Step, choices: Sequence[Choice], outcome: Outcome, entries: tuple[np.ndarray, ...]
) -> Bool[np.ndarray, "choices entries"]:
    """Where each rule takes the crossing that was taken, among some patterns and trials."""

    def picked(array: complex) -> complex:
        return np.broadcast_to(array, outcome.broken.shape)[entries]  # type: ignore[return-value]

    names = {step.id, *step.inputs, *(choice.reference for choice in choices)} - {""}
    objects = {name: mapped(outcome.objects[name], picked) for name in names}
    with np.errstate(all="ignore"):
        crossing = chord(*curves_of(step, objects))
        taken = np.sign(dot(position_of(objects[step.id]) - crossing.middle, crossing.half))
        return np.array(
            [side_of(replace(step, rule=c), crossing, objects) == taken for c in choices]
        )


def _is_decisive(choice: Choice, step: Step, construction: Construction) -> bool:
    """A point that is equally far from both crossings, such as a centre, decides by rounding."""
    if not choice.reference:
        return True
    objects = construction.objects
    middle, half, _ = chord(*curves_of(step, objects))
    lead = dot(position_of(objects[choice.reference]) - middle, half) / abs(half)
    return abs(lead) > DISTINCT * construction.scale


def consequential(construction: Construction, trials: Trials, names: Collection[str]) -> list[str]:
    """Of the named crossings, those where the other one changes the outcome in the first trial."""
    ordered = [step.id for step in construction.steps if step.id in names]
    first = replace(trials, placings=trials.placings[:, :1], placements=1)
    outcome = first.run(construction.steps, flip_patterns(ordered, len(ordered) + 1))
    is_same = outcome.broken < 0
    for name in construction.reaching:
        made, usual = outcome.objects[name], construction.objects[name]
        is_same &= (
            distance_to_cover(made, usual, construction.scale) < DISTINCT * construction.scale
        )
    return [name for name, same in zip(ordered, is_same[1:, 0], strict=True) if not same]


def learned(
    construction: Construction, trials: Trials, names: Collection[str], prefers_points: bool
) -> Steps:
    """Rules for the named crossings, each the one that leaves a way to the goal most often.

    Where conditions tell a solution from a failure, a choice with no sure rule is tentative.
    """
    steps = list(construction.steps)
    outcome = trials.run(steps, flip_patterns([s.id for s in steps if s.id in names], MAX_PATTERNS))
    rows, patterns = np.nonzero(outcome.is_reached.T)
    for k, step in enumerate(steps):
        if step.id not in names or not len(rows):
            continue
        by_side, by_points = [Choice("first"), Choice("second")], _by_points(step, construction)
        choices = [*by_points, *by_side] if prefers_points else [*by_side, *by_points]
        choices = [
            choice
            for choice in choices
            if _is_decisive(choice, step, construction)
            and not contradicts(replace(step, rule=choice), construction.objects)
        ]
        agrees = _agreement(step, choices, outcome, (patterns, rows))
        starts = np.flatnonzero(np.diff(rows, prepend=-1))
        kept = np.logical_or.reduceat(agrees, starts, 1).mean(1)
        best = int(kept.argmax())
        if trials.found and kept[best] < 1 - NOISE:
            steps[k] = replace(step, rule=replace(choices[best], firmness="tentative"))
        else:
            steps[k] = replace(step, rule=choices[best])
            rows, patterns = rows[agrees[best]], patterns[agrees[best]]
    return tuple(steps)


def _plainest(step: Step, construction: Construction, outcome: Outcome, marks: np.ndarray) -> Step:
    """The easiest rule to say among those that take the same crossing in every trial."""
    assert isinstance(step.rule, Choice)
    choices = [c for c in _by_points(step, construction) if _is_decisive(c, step, construction)]
    entries = np.nonzero(marks)
    if bounded := [c for c in curves_of(step, outcome.objects) if getattr(c, "ends", ())]:
        with np.errstate(all="ignore"):
            middle = chord(*curves_of(step, outcome.objects)).middle
            rooms = bounded[0].clearances(2 * middle - position_of(outcome.objects[step.id]))
        if np.broadcast_to(np.min(rooms, 0), marks.shape)[entries].max() < 0:
            return replace(step, rule=Choice("only"))
    if not choices or step.rule.reference or step.rule.firmness == "tentative":
        return step
    is_same = _agreement(step, choices, outcome, entries).all(1)
    return replace(step, rule=choices[is_same.argmax()]) if is_same.any() else step


def _indifferent(steps: Steps, trials: Trials, works: Bool[np.ndarray, "trials"]) -> list[str]:
    """The crossings where either will do, whichever is taken at the others of them."""
    names = [s.id for s in steps if s.id in open_choices(steps) and s.rule.kind != "only"]  # type: ignore[union-attr]
    if not 0 < len(names) <= MAX_EITHER or tentative(steps):
        return []

    def still_works(flips: Mapping[str, np.ndarray]) -> np.ndarray:
        outcome = trials.run(steps, flips)
        return (outcome.is_reached & outcome.is_made())[:, works].mean(1) >= 1 - NOISE

    alone, chosen = still_works(flip_patterns(names, len(names) + 1))[1:], list[str]()
    for name in (name for name, passes in zip(names, alone, strict=True) if passes):
        signs = np.random.default_rng(0).choice([-1.0, 1.0], (len(chosen), 1, len(works)))
        if still_works({**dict(zip(chosen, signs, strict=True)), name: -np.ones((1, 1))})[0]:
            chosen.append(name)
    return chosen


def _freedoms(steps: Steps, trials: Trials, outcome: Outcome) -> dict[str, Freedom]:
    """Each meeting that depends on where free points lie is put to the last of them."""
    meetings: dict[str, list[tuple[str, ...]]] = {s.id: [] for s in steps if s.op == "free_point"}
    first = np.where(outcome.broken[0] < 0, len(steps), outcome.broken[0])
    for (number, _), is_past in outcome.overruns.items():
        is_past = np.broadcast_to(is_past, outcome.broken.shape)[0]
        first = np.where(is_past, np.minimum(first, number), first)
    shares = np.bincount(first, minlength=len(steps) + 1)[:-1] / len(first)
    for step in (steps[k] for k in np.flatnonzero(shares > RARE) if steps[k].op == "intersect"):
        for point in [s for s in ancestry(steps, [step.id]) if s.op == "free_point"][-1:]:
            meetings[point.id].append(step.inputs)
    return {name: Freedom(tuple(pairs)) for name, pairs in meetings.items() if pairs}


def worded(construction: Construction, trials: Trials) -> Steps:
    """The same construction, with each rule as plain as it can be and every proviso stated."""
    steps = tuple(construction.steps)
    outcome = trials.run(steps)
    if not (works := outcome.is_reached & outcome.is_made()).any():
        return steps
    names = open_choices(steps)
    steps = tuple(_plainest(s, construction, outcome, works) if s.id in names else s for s in steps)
    either, freedoms = _indifferent(steps, trials, works[0]), _freedoms(steps, trials, outcome)

    def rule_for(step: Step) -> Choice | Freedom | None:
        if isinstance(step.rule, Choice) and step.id in either:
            return replace(step.rule, firmness="either")
        return freedoms.get(step.id, step.rule)

    return tuple(replace(step, rule=rule_for(step)) for step in steps)
