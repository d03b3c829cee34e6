"""A construction that has been carried out, which is what every view draws."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from construct_search.geometry.crossings import covers, distance_to_cover
from construct_search.geometry.frame import frame_of
from construct_search.geometry.shapes import Shape
from construct_search.model.replay import BrokenStep, Objects, replay
from construct_search.model.statement import Statement, evaluate
from construct_search.model.steps import MOVES, Part, Step
from construct_search.model.suggestions import require_known
from puzzle_io import InputError

ROUGHLY = 100  # times the usual tolerance, for the rounding that a long construction piles up


@dataclass(frozen=True)
class Construction:
    given: Mapping[str, Shape]
    steps: Sequence[Step]
    goal: Sequence[Shape]
    objects: Mapping[str, Shape]  # the givens and the result of every step
    parts: Sequence[Part] = ()  # the named steps of a textbook's construction
    statement: Statement | None = None  # in words, with its places at this figure and solution
    title: str = ""
    assumed: Sequence[str] = ()  # of a picture or of rounded numbers

    @functools.cached_property
    def scale(self) -> float:
        return frame_of([*self.given.values()], self.goal).scale

    @functools.cached_property
    def chapters(self) -> list[Sequence[Step]]:
        """The steps of each part. Goal points join the last."""
        names = [step.id for step in self.steps]
        starts = [0, *(names.index(part.result) + 1 for part in self.parts[:-1]), len(names)]
        return [self.steps[a:b] for a, b in itertools.pairwise(starts) if self.parts]

    @functools.cached_property
    def implied(self) -> frozenset[str]:
        """The objects that are neither drawn nor spoken of."""
        return frozenset(step.id for step in self.steps if step.is_implied)

    @functools.cached_property
    def shown(self) -> Objects:
        return {name: shape for name, shape in self.objects.items() if name not in self.implied}

    @functools.cached_property
    def reaching(self) -> list[str]:
        """For each object of the goal, the name of the one that meets it."""
        return [nearest_name(self.shown, want, self.scale) for want in self.goal]

    @functools.cached_property
    def found(self) -> dict[str, str]:
        """For each unknown that is constructed, the name of its object."""
        if not self.statement or not self.statement.unknowns:
            return {}
        values = evaluate(self.statement, self.statement.places).values
        wanted: dict[str, Shape] = {name: values[name] for name in self.statement.unknowns}  # type: ignore[misc]
        names = {name: nearest_name(self.shown, s, self.scale) for name, s in wanted.items()}
        return {
            unknown: name
            for unknown, name in names.items()
            if covers(self.objects[name], wanted[unknown], ROUGHLY * self.scale)
        }


def nearest_name(objects: Objects, want: Shape, scale: float) -> str:
    """The earliest object that covers a shape, or else the one that comes nearest to it."""
    covering = (name for name, have in objects.items() if covers(have, want, scale))
    return next(covering, None) or min(
        objects, key=lambda name: distance_to_cover(objects[name], want, scale)
    )


def by_moves(steps: Sequence[Step]) -> list[list[Step]]:
    """Each curve after its new points. Any points that follow the last curve join it."""
    stages: list[list[Step]] = [[]]
    for step in steps:
        stages[-1].append(step)
        stages += [[]] if step.op in MOVES and not step.is_implied else []
    if len(stages) > 1:
        stages[-2:] = [stages[-2] + stages[-1]]
    return [stage for stage in stages if stage]


def carried_out(
    given: Mapping[str, Shape],
    steps: Sequence[Step],
    goal: Sequence[Shape],
    parts: Sequence[Part] = (),
    statement: Statement | None = None,
) -> Construction:
    """Raises `InputError` where a step cannot be carried out."""
    try:
        objects = replay(given, steps, frame_of([*given.values()], goal).scale)
    except BrokenStep as why:
        raise InputError(str(why)) from None
    for k, part in enumerate(parts):
        require_known(f"parts[{k}].of", "name", part.inputs, list(objects))
    construction = Construction(given, steps, goal, objects, parts)
    if statement is None:
        return construction
    in_words = None if statement.is_bare else statement
    return replace(
        construction, statement=in_words, title=statement.title, assumed=statement.assumed
    )


def misses(objects: Objects, goal: Sequence[Shape], scale: float) -> list[float]:
    """For each object of a goal, how far off the nearest one is."""
    return [min(distance_to_cover(have, want, scale) for have in objects.values()) for want in goal]


def nearest_goal(statement: Statement, objects: Objects) -> int:
    """Which of the usual figure's alternatives some objects come nearest to."""
    goals, scale = statement.problem.goals, statement.problem.scale
    return min(range(len(goals)), key=lambda k: max(misses(objects, goals[k], scale)))


def construction_of(
    statement: Statement, steps: Sequence[Step], parts: Sequence[Part] = ()
) -> Construction:
    """Steps on a statement's usual figure, with the goal and the solution that they reach."""
    problem = statement.problem
    alternative = nearest_goal(statement, replay(problem.given, steps, problem.scale))
    solution = statement.solution(alternative // len(statement.goals))
    return carried_out(problem.given, steps, problem.goals[alternative], parts, solution)
