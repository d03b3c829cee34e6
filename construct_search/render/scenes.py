"""What each picture of a guide shows, and says."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from construct_search.model.construction import Construction
from construct_search.model.steps import Step
from construct_search.render.words import heading, numbered_moves


class Scene(NamedTuple):
    caption: str = "The givens are black, and the goal is pale blue."
    shown: Collection[str] = ()  # the steps' objects that are in the picture
    new: Collection[str] = ()  # those that stand out
    is_finished: bool = False
    part: int = 0  # which named step it belongs to, from 1


def _lasting(construction: Construction, steps: Sequence[Step]) -> set[str]:
    """A named step's own arcs are rubbed out once it is done."""
    made = {step.id for step in steps}
    named = {name for part in construction.parts for name in (*part.inputs, part.result)}
    return made & {*named, *construction.reaching} if named else made


def _in_view(construction: Construction, before: Sequence[Step], now: Sequence[Step]) -> set[str]:
    used = {name for step in now for name in (step.id, *step.inputs)}
    return _lasting(construction, before) | used - construction.given.keys()


def finished(construction: Construction) -> Scene:
    """The figure at the end, with nothing standing out but the goal."""
    return Scene("", _lasting(construction, construction.steps), is_finished=True)


def by_move(construction: Construction) -> list[Scene]:
    """The problem, then each line or circle."""
    scenes, before = [Scene()], list[Step]()
    for number, moves in enumerate(numbered_moves(construction), 1):
        now: list[Step] = []
        for stage, caption in moves:
            now += stage
            shown, new = _in_view(construction, before, now), {step.id for step in stage}
            scenes.append(Scene(caption, shown, new, now[-1] == construction.steps[-1], number))
        before += now
    return scenes


def by_part(construction: Construction) -> list[Scene]:
    """The problem, then each named step; or nothing where there are none."""
    scenes, before = [Scene()], list[Step]()
    for number, steps in enumerate(construction.chapters, 1):
        caption = f"{number}. {heading(construction, number - 1)}"
        shown, new = _in_view(construction, before, steps), _lasting(construction, steps)
        scenes.append(Scene(caption, shown, new, steps[-1] == construction.steps[-1], number))
        before += steps
    return scenes if construction.parts else []
