"""A construction that has been carried out, which is what every view draws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from construct_search.frame import frame_of
from construct_search.problem import FORMAT_VERSION, TOOLS, expect, given_from_json, goal_from_json
from construct_search.replay import BrokenStep, replay
from construct_search.shapes import Shape
from construct_search.steps import Step, steps_from_json
from puzzle_io import InputError
from puzzle_io.documents import check_version


@dataclass(frozen=True)
class Construction:
    given: Mapping[str, Shape]
    steps: Sequence[Step]
    goal: Sequence[Shape]
    objects: Mapping[str, Shape]  # the givens and the result of every step

    @property
    def stages(self) -> list[list[Step]]:
        """The steps by move: each curve after its new points. Goal points join the last."""
        stages: list[list[Step]] = [[]]
        for step in self.steps:
            stages[-1].append(step)
            stages += [[]] if step.op in TOOLS else []
        if len(stages) > 1:
            stages[-2:] = [stages[-2] + stages[-1]]
        return [stage for stage in stages if stage]


def carried_out(
    given: Mapping[str, Shape], steps: Sequence[Step], goal: Sequence[Shape]
) -> Construction:
    """Raises `InputError` where a step cannot be carried out."""
    try:
        objects = replay(given, steps, frame_of([*given.values()], goal).scale)
    except BrokenStep as why:
        raise InputError(str(why)) from None
    return Construction(given, steps, goal, objects)


def answer_steps(document: Any) -> tuple[Step, ...]:
    """The steps of an answer in JSON."""
    expect(document, dict, "answer", "an object with `steps`")
    check_version(document, FORMAT_VERSION)
    return steps_from_json(document.get("steps"))


def construction_from_json(document: Any) -> Construction:
    """A saved answer."""
    steps = answer_steps(document)
    if not (given := given_from_json(document.get("given"))):
        raise InputError("given: at least one object is needed")
    return carried_out(given, steps, goal_from_json(document.get("goal", []), "goal"))
