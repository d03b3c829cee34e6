"""A construction that has been carried out, which is what every view draws."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from construct_search.geometry.frame import frame_of
from construct_search.geometry.shapes import Shape
from construct_search.model.problem import (
    FORMAT_VERSION,
    TOOLS,
    expect,
    given_from_json,
    goal_from_json,
    require_known,
)
from construct_search.model.replay import SAME_PLACE, BrokenStep, distance_to_cover, replay
from construct_search.model.steps import Part, Step, parts_from_json, steps_from_json
from puzzle_io import InputError
from puzzle_io.documents import check_version
from puzzle_io.outcome import naming

if TYPE_CHECKING:
    from construct_search.formats.text.family import Family


@dataclass(frozen=True)
class Construction:
    given: Mapping[str, Shape]
    steps: Sequence[Step]
    goal: Sequence[Shape]
    objects: Mapping[str, Shape]  # the givens and the result of every step
    parts: Sequence[Part] = ()  # the named steps of a textbook's construction
    family: "Family | None" = None  # where the problem came as text

    @functools.cached_property
    def chapters(self) -> list[Sequence[Step]]:
        """The steps of each part. Goal points join the last."""
        names = [step.id for step in self.steps]
        starts = [0, *(names.index(part.result) + 1 for part in self.parts[:-1]), len(names)]
        return [self.steps[a:b] for a, b in itertools.pairwise(starts) if self.parts]

    @functools.cached_property
    def reaching(self) -> list[str]:
        """For each object of the goal, the name of the one that meets it."""
        scale = frame_of([*self.given.values()], self.goal).scale
        return [
            min(self.objects, key=lambda name: distance_to_cover(self.objects[name], want, scale))
            for want in self.goal
        ]


def by_moves(steps: Sequence[Step]) -> list[list[Step]]:
    """Each curve after its new points. Any points that follow the last curve join it."""
    stages: list[list[Step]] = [[]]
    for step in steps:
        stages[-1].append(step)
        stages += [[]] if step.op in TOOLS else []
    if len(stages) > 1:
        stages[-2:] = [stages[-2] + stages[-1]]
    return [stage for stage in stages if stage]


def carried_out(
    given: Mapping[str, Shape],
    steps: Sequence[Step],
    goal: Sequence[Shape],
    parts: Sequence[Part] = (),
    family: "Family | None" = None,
) -> Construction:
    """Raises `InputError` where a step cannot be carried out."""
    try:
        objects = replay(given, steps, frame_of([*given.values()], goal).scale)
    except BrokenStep as why:
        raise InputError(str(why)) from None
    for k, part in enumerate(parts):
        require_known(f"parts[{k}].of", "name", part.inputs, list(objects))
    return Construction(given, steps, goal, objects, parts, family)


def answer_steps(document: Any) -> tuple[Step, ...]:
    """The steps of an answer in JSON."""
    expect(document, dict, "answer", "an object with `steps`")
    check_version(document, FORMAT_VERSION)
    return steps_from_json(document.get("steps"))


def _family_of(text: Any, given: Mapping[str, Shape]) -> "Family":
    from construct_search.formats.text.family import Family

    with naming("text"):
        family = Family(expect(text, str, "the problem in words", "a string"))
    usual, scale = family.usual.problem.given, frame_of([*given.values()]).scale
    if list(usual) != list(given) or any(
        distance_to_cover(usual[name], shape, scale) > SAME_PLACE * scale
        for name, shape in given.items()
    ):
        raise InputError("text: it states other givens than `given` has; remove one or restore it")
    return family


def construction_from_json(document: Any) -> Construction:
    """A saved answer."""
    steps = answer_steps(document)
    if not (given := given_from_json(document.get("given"))):
        raise InputError("given: at least one object is needed")
    goal, parts = goal_from_json(document.get("goal", []), "goal"), document.get("parts", [])
    family = _family_of(document["text"], given) if "text" in document else None
    return carried_out(given, steps, goal, parts_from_json(parts, steps), family)
