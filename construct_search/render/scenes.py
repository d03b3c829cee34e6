"""What each picture of a guide shows, and says."""

from collections.abc import Sequence
from typing import NamedTuple

from construct_search.model.construction import Construction
from construct_search.model.steps import Step
from construct_search.render.elements import Draft, Element
from construct_search.render.words import conclusion, heading, numbered_moves, reason

REMEMBERED = 40  # steps: in a longer construction, older ones are left out unless they are used


class Scene(NamedTuple):
    """The figure after the steps before `end`, in which those from `start` on stand out."""

    start: int = 0
    end: int = 0
    mentioned: tuple[str, ...] = ()  # the objects that the words name
    caption: str = ""
    moves: tuple[str, ...] = ()  # of a named step that has several
    reason: str = ""
    part: int = 0  # which named step it belongs to, from 1
    since: int = 0  # the first step whose helpers are shown

    def look_of(self, element: Element) -> str:
        """A key of LOOKS, or none. The player's `painting.js` decides likewise."""
        look = element.looks[(element.step < self.end) + (element.step < self.start)]
        if (look == "compass" and self.moves) or (look == "helper" and element.step < self.since):
            look = ""
        return look or ("helper" if element.name in self.mentioned else "")

    def shows_name(self, element: Element) -> bool:
        return element.name in self.mentioned or element.is_always_named


def _after(
    construction: Construction, previous: Scene, steps: Sequence[Step], caption: str, part: int
) -> Scene:
    used = (name for step in steps if not step.is_implied for name in (*step.inputs, step.id))
    mentioned = dict.fromkeys(name for name in used if name not in construction.implied)
    start, end = previous.end, previous.end + len(steps)
    return Scene(start, end, tuple(mentioned), caption, part=part, since=start - REMEMBERED)


def finished(draft: Draft, names_curves: bool = False) -> Scene:
    """The figure at the end, with nothing standing out but the goal."""
    construction = draft.construction
    answer = conclusion(construction)
    told = [name for name in construction.reaching if f" {name}" in answer]
    named = sorted(draft.notable if names_curves else told)
    sides = draft.sides_among(draft.notable)
    named = [name for name in named if name not in sides]
    return Scene(len(construction.steps), len(construction.steps), tuple(named))


def by_move(construction: Construction) -> list[Scene]:
    """The problem, then each line or circle."""
    scenes = [Scene()]
    for number, moves in enumerate(numbered_moves(construction), 1):
        for steps, caption in moves:
            scenes.append(_after(construction, scenes[-1], steps, caption, number))
    return scenes


def by_part(construction: Construction) -> list[Scene]:
    """The problem, then each named step; or each move, where there are no named steps."""
    if not construction.parts:
        return by_move(construction)
    scenes = [Scene()]
    for k, moves in enumerate(numbered_moves(construction)):
        caption = f"{k + 1}. {heading(construction, k)}"
        scene = _after(construction, scenes[-1], construction.chapters[k], caption, k + 1)
        texts = tuple(text for _, text in moves) if len(moves) > 1 else ()
        mentioned = (*scene.mentioned, *construction.parts[k].inputs)
        scenes.append(
            scene._replace(mentioned=mentioned, moves=texts, reason=reason(construction, k))
        )
    return scenes
