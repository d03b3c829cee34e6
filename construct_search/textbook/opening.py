"""Opens each named step of a chain into its lines and circles."""

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from construct_search.geometry.shapes import Circle, Point, Shape, Straight, moved
from construct_search.model.replay import BrokenStep
from construct_search.model.steps import Part, Step, count_moves, reserved_names
from construct_search.model.tools import NAMED_TOOLS
from construct_search.search import arrays
from construct_search.search.assembly import Incidences, Sketch
from construct_search.search.instance import PLANE, Instance
from construct_search.textbook.pen import Page, Planned
from construct_search.textbook.ways import Way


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
    cramped = sum(0.3 / max(length, 0.05) for length in (*radii, *gaps))
    return count_moves(page.steps) + 0.2 * len(page.steps) + sum(radii) + cramped


def _with_use(page: Page, tool: str, inputs: Sequence[Planned], result: Shape) -> Page:
    pages = []
    for method in NAMED_TOOLS[tool].openings(page, *inputs):
        with contextlib.suppress(BrokenStep):
            if page.covers((planned := method()).shape, result):
                pages.append(page.with_object(planned)[0])
    if not pages:
        raise BrokenStep(f"the recipe for a {tool} fails here")
    return min(pages, key=_clutter)


def opened(instance: Instance, sketch: Sketch, table: Incidences, chain: Sequence[Way]) -> Lesson:
    """The steps of a chain. Raises `BrokenStep` where a recipe meets a special position."""
    frame, given = instance.frame, instance.problem.given
    inside = [*arrays.shapes_of(table.curves), *(Point(p) for p in [1, 1j] @ table.points)]
    first_free = table.curves.shape[1] + table.named
    page, parts = Page(given, frame.scale, reserved_names(given)), []
    names = dict(enumerate(instance.curve_names))
    for result, tool, inputs in chain:
        shape = moved(inside[result], lambda p: complex(frame.outside(p)), frame.scale)
        if tool == "free_point" and (host := sketch.free[result - first_free].host) != PLANE:
            inputs = (host,)
        known = tuple(Planned(page.objects[names[k]]) for k in inputs)
        if name := names.get(result) or page.name_of(shape):
            names[result] = name
        elif tool in ("free_point", "intersect"):
            page, names[result] = page.with_object(Planned(shape, tool, known))  # type: ignore[arg-type]
        else:
            page = _with_use(page, tool, known, shape)
            names[result] = page.steps[-1].id
            parts.append(Part(tool, tuple(names[k] for k in inputs), names[result]))
    return Lesson(page.steps, tuple(parts))
