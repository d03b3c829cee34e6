"""Opens each named step of a chain into its lines and circles."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from construct_search.geometry.shapes import Circle, Point, Shape, Straight, moved
from construct_search.model import tools as recipes
from construct_search.model.replay import BrokenStep, passes_through
from construct_search.model.steps import Part, Step, count_moves, reserved_names
from construct_search.search import arrays
from construct_search.search.assembly import Incidences, Sketch
from construct_search.search.instance import PLANE, Instance
from construct_search.textbook.pen import Page, Planned
from construct_search.textbook.ways import Way

NEAREST_POINTS = 4  # of those on a line, that are tried as a tool's helper
ELBOW = 0.45  # of the figure's scale: how far along a line a helper is picked


class Lesson(NamedTuple):
    steps: tuple[Step, ...]
    parts: tuple[Part, ...]


def _helpers(page: Page, line: Straight, near: complex) -> tuple[Planned, list[Planned]]:
    """A straight's whole line, and points on it: those there already, then some to pick."""
    marked = [
        s
        for s in page.objects.values()
        if isinstance(s, Point) and passes_through(line, s.at, page.scale)
    ]
    marked.sort(key=lambda point: abs(point.at - near))
    low, high = line.extent
    inset = min(0.15 * (high - low), 0.15 * page.scale)
    reach = max(ELBOW * page.scale, 0.7 * abs(line.foot(near) - near))
    spots = {min(max(line.along(near) + k * reach, low + inset), high - inset) for k in (-1, 1, 2)}
    points = [Planned(point) for point in marked[:NEAREST_POINTS]]
    points += [
        Planned(Point(line.a + along * line.direction), "free_point", (Planned(line),))
        for along in sorted(spots)
    ]
    apart = next(p for p in points if not page.covers(p.shape, points[0].shape))
    return page.line(points[0], apart), points


def _methods(page: Page, tool: str, inputs: Sequence[Any]) -> Iterator[Callable[[], Planned]]:
    """The recipe for a tool, with each choice that it leaves open."""
    point, *lines = inputs
    use = functools.partial
    match tool:
        case "line" | "circle":
            yield use(getattr(page, tool), *inputs)
        case "perpendicular_bisector" | "midpoint":
            yield use(getattr(recipes, tool), page, *inputs)
        case "compass":
            for a, b in itertools.permutations(inputs[:2]):
                yield use(recipes.compass, page, a, b, inputs[2])
        case "perpendicular":
            base, helpers = _helpers(page, lines[0].shape, point.shape.at)
            yield from (use(recipes.perpendicular, page, base, h, point) for h in helpers)
        case "parallel":
            base, helpers = _helpers(page, lines[0].shape, point.shape.at)
            for helper, side in itertools.product(helpers, (0, 1)):
                yield use(recipes.parallel, page, base, helper, point, side)
        case "angle_bisector":
            arms = [_helpers(page, line.shape, point.shape.at) for line in lines]
            for (arm, _), (_, helpers) in itertools.permutations(arms):
                for helper, side in itertools.product(helpers, (0, 1)):
                    yield use(recipes.angle_bisector, page, arm, point, helper, side)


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
    for method in _methods(page, tool, inputs):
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
