"""A construction in named steps, and how one such step is put on the page."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from construct_search.geometry.shapes import Circle, Shape, Straight
from construct_search.model.replay import BrokenStep
from construct_search.model.statement import Statement
from construct_search.model.steps import Part, Step, count_moves
from construct_search.model.tools import NAMED_TOOLS
from construct_search.textbook.pen import Page, Planned
from construct_search.verification.verdict import verify

# Clutter is counted in moves.
STEP_CLUTTER = 0.2
CRAMPED, TINY = 0.3, 0.05  # of the figure's scale: a length that costs one, and the least counted


class Lesson(NamedTuple):
    steps: tuple[Step, ...]
    parts: tuple[Part, ...]
    members_solved: tuple[int, int] | None = None


def _clutter(page: Page) -> float:
    """Few moves are best, with circles of a fair size that cut no segment close to its end."""
    radii = [s.radius / page.scale for s in page.objects.values() if isinstance(s, Circle)]
    gaps = [
        abs(step.at - end) / page.scale
        for step in page.steps
        for name in step.inputs
        if step.op == "intersect" and isinstance(curve := page.objects[name], Straight)
        for end in curve.ends
    ]
    cramped = sum(CRAMPED / max(length, TINY) for length in (*radii, *gaps))
    return count_moves(page.steps) + STEP_CLUTTER * len(page.steps) + sum(radii) + cramped


def implying(before: Page, after: Page) -> Page:
    """The later page, with all but the last of its new steps left unsaid and undrawn."""
    *inner, last = after.steps[len(before.steps) :]
    implied = (replace(step, is_implied=True) for step in inner)
    return replace(after, steps=(*before.steps, *implied, last))


def with_use(
    page: Page, tool: str, inputs: Sequence[Planned], result: Shape, may_pick: bool = True
) -> Page:
    """The page with a named tool's result, by the tidiest of its recipes."""
    pages = []
    for method in NAMED_TOOLS[tool].openings(page, *inputs):
        with contextlib.suppress(BrokenStep):
            if page.covers((planned := method()).shape, result):
                pages.append(page.with_object(planned)[0])
    if not may_pick:
        pages = [p for p in pages if all(s.op != "free_point" for s in p.steps[len(page.steps) :])]
    if not pages:
        raise BrokenStep(f"the recipe for a {tool} fails here")
    tidiest = min(pages, key=_clutter)
    return implying(page, tidiest) if tool == "compass" else tidiest


def verified(
    statement: Statement, lesson: Lesson, max_moves: int | None, free_points: int | None
) -> Lesson | None:
    """The lesson with its rules, if it is right, general and within the limits."""
    verdict = verify(statement, lesson.steps, mend=True)
    picked = sum(step.op == "free_point" for step in verdict.steps)
    used = (count_moves(verdict.steps), max_moves), (picked, free_points)
    if verdict.fault or any(limit is not None and count > limit for count, limit in used):
        return None
    order = [step.id for step in verdict.steps]  # a side may now be extended earlier
    parts = sorted(lesson.parts, key=lambda part: order.index(part.result))
    return Lesson(verdict.steps, tuple(parts), verdict.members_solved)
