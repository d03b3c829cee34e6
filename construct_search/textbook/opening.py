"""Opens each named step of a chain into its lines and circles."""

from collections.abc import Sequence

from construct_search.geometry.shapes import Point, moved
from construct_search.model.steps import Part, reserved_names
from construct_search.search import arrays
from construct_search.search.assembly import Incidences, Sketch
from construct_search.search.instance import PLANE, Instance
from construct_search.textbook.lesson import Lesson, with_use
from construct_search.textbook.pen import Page, Planned
from construct_search.textbook.ways import Way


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
            page = with_use(page, tool, known, shape)
            names[result] = page.steps[-1].id
            parts.append(Part(tool, tuple(names[k] for k in inputs), names[result]))
    return Lesson(page.steps, tuple(parts))
