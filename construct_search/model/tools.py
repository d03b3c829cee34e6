"""The one table of named tools, and their recipes for any pen that can draw lines and circles.

A recipe works on whole lines, and crosses only curves that meet in every figure.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple, Protocol


class Pen[P, C](Protocol):
    """Draws with whatever it calls a point, `P`, and a curve, `C`."""

    def line(self, a: P, b: P) -> C: ...

    def circle(self, center: P, through: P) -> C: ...

    def both(self, f: C, g: C) -> tuple[P, P]:
        """Where two curves meet."""

    def other(self, f: C, g: C, known: P) -> P:
        """Where two curves meet again."""

    def helpers(self, straight: C, near: P) -> tuple[C, Sequence[P]]:
        """The whole line of a segment, ray or line, and some points on it to work from."""


def perpendicular_bisector[P, C](pen: Pen[P, C], a: P, b: P) -> C:
    """The line of points as far from a as from b."""
    return pen.line(*pen.both(pen.circle(a, b), pen.circle(b, a)))


def midpoint[P, C](pen: Pen[P, C], a: P, b: P) -> P:
    """The one recipe whose result is a point."""
    return pen.both(pen.line(a, b), perpendicular_bisector(pen, a, b))[0]


def perpendicular[P, C](pen: Pen[P, C], base: C, on_base: P, through: P) -> C:
    """Bisects the chord that a circle about `through` cuts from the base."""
    opposite = pen.other(base, pen.circle(through, on_base), on_base)
    return perpendicular_bisector(pen, on_base, opposite)


def parallel[P, C](pen: Pen[P, C], base: C, on_base: P, through: P, side: int = 0) -> C:
    """Completes a rhombus that has one side along the base."""
    corner = pen.both(base, pen.circle(on_base, through))[side]
    arcs = pen.circle(corner, on_base), pen.circle(through, on_base)
    return pen.line(through, pen.other(*arcs, on_base))


def angle_bisector[P, C](pen: Pen[P, C], arm: C, vertex: P, on_other_arm: P, side: int) -> C:
    """Bisects the chord that a circle about the vertex cuts between the arms."""
    on_arm = pen.both(arm, pen.circle(vertex, on_other_arm))[side]
    return perpendicular_bisector(pen, on_other_arm, on_arm)


def compass[P, C](pen: Pen[P, C], a: P, b: P, center: P) -> C:
    """The radius ab about `center`: mirrors b in the line that swaps a and the centre."""
    first, second = pen.both(pen.circle(a, center), pen.circle(center, a))
    return pen.circle(center, pen.other(pen.circle(first, b), pen.circle(second, b), b))


def _perpendiculars[P, C](pen: Pen[P, C], through: P, straight: C) -> Iterator[Callable[[], C]]:
    base, helpers = pen.helpers(straight, through)
    return (partial(perpendicular, pen, base, helper, through) for helper in helpers)


def _parallels[P, C](pen: Pen[P, C], through: P, straight: C) -> Iterator[Callable[[], C]]:
    base, helpers = pen.helpers(straight, through)
    for helper, side in itertools.product(helpers, (0, 1)):
        yield partial(parallel, pen, base, helper, through, side)


def _angle_bisectors[P, C](pen: Pen[P, C], vertex: P, *straights: C) -> Iterator[Callable[[], C]]:
    arms = [pen.helpers(straight, vertex) for straight in straights]
    for (arm, _), (_, helpers) in itertools.permutations(arms):
        for helper, side in itertools.product(helpers, (0, 1)):
            yield partial(angle_bisector, pen, arm, vertex, helper, side)


def _compasses[P, C](pen: Pen[P, C], a: P, b: P, center: P) -> Iterator[Callable[[], C]]:
    return (partial(compass, pen, *ends, center) for ends in ((a, b), (b, a)))


def _only(recipe: Callable[..., object]) -> Callable[..., Iterator[Callable[[], object]]]:
    return lambda *arguments: iter([partial(recipe, *arguments)])


class Tool(NamedTuple):
    """A named step. In `words`, `{0}`, `{1}` and `{2}` are its inputs, and `{id}` its result."""

    inputs: tuple[Literal["point", "line"], ...]
    # Given a pen and the inputs: the recipe, once for each choice that it leaves open.
    openings: Callable[..., Iterator[Callable]]
    moves: int  # lines and circles in its shortest opening
    effort: float  # what it asks of a reader: one idea, however many moves it takes
    words: str
    reason: str  # why it works, in the same terms
    words_on_line: str = ""  # in place of `words`, where its point lies on its line


NAMED_TOOLS = {
    "line": Tool(
        ("point", "point"),
        _only(lambda pen, a, b: pen.line(a, b)),
        moves=1,
        effort=0.7,
        words="Draw the line {id} through {0} and {1}.",
        reason="Only one straight line passes through both {0} and {1}.",
    ),
    "circle": Tool(
        ("point", "point"),
        _only(lambda pen, center, through: pen.circle(center, through)),
        moves=1,
        effort=0.9,
        words="Draw the circle {id} with centre {0} through {1}.",
        reason="Every point of {id} is as far from {0} as {1} is.",
    ),
    "midpoint": Tool(
        ("point", "point"),
        _only(midpoint),
        moves=4,
        effort=1.0,
        words="Mark {id}, the midpoint of {0} and {1}.",
        reason="The arcs cross as far from {0} as from {1}, so the line through the crossings "
        "halves the way between them.",
    ),
    "perpendicular_bisector": Tool(
        ("point", "point"),
        _only(perpendicular_bisector),
        moves=3,
        effort=1.0,
        words="Draw {id}, the perpendicular bisector of {0} and {1}.",
        reason="The two crossings make a rhombus with {0} and {1}, and the diagonals of a rhombus "
        "halve each other at right angles.",
    ),
    "perpendicular": Tool(
        ("point", "line"),
        _perpendiculars,
        moves=3,
        effort=1.05,
        words="Drop the perpendicular {id} from {0} to {1}.",
        reason="Points that are equally far from two points of {1} lie on a line at right angles "
        "to it.",
        words_on_line="Raise the perpendicular {id} to {1} at {0}.",
    ),
    "parallel": Tool(
        ("point", "line"),
        _parallels,
        moves=4,
        effort=1.1,
        words="Draw the parallel {id} to {1} through {0}.",
        reason="The equal arcs make a rhombus, and opposite sides of a rhombus are parallel.",
    ),
    "angle_bisector": Tool(
        ("point", "line", "line"),
        _angle_bisectors,
        moves=4,
        effort=1.0,
        words="Bisect the angle at {0} between {1} and {2}, with the line {id}.",
        reason="The equal arcs make two congruent triangles, so {id} makes equal angles with "
        "{1} and {2}.",
    ),
    "compass": Tool(
        ("point", "point", "point"),
        _compasses,
        moves=5,
        effort=1.6,
        words="Carry the length from {0} to {1} over to {2}, as the radius of the circle {id}.",
        reason="Every point of {id} is as far from {2} as {0} is from {1}.",
    ),
}
# Those that count one each in the game Euclidea's other score. A midpoint takes two of them.
COUNTED_TOOLS = tuple(name for name in NAMED_TOOLS if name != "midpoint")


class Instrument(NamedTuple):
    """A named step that takes a stated measure, which is `{measure}` in its words."""

    inputs: tuple[Literal["point", "line"], ...]
    words: str
    reason: str
    words_on_line: str = ""


INSTRUMENTS = {
    "ruler": Instrument(
        ("point",),
        "Set the compass to {measure} on the ruler, and draw the arc {id} with centre {0}.",
        "Every point of {id} is {measure} from {0}.",
    ),
    "measured_segment": Instrument(
        ("point", "line"),
        "Measure {measure} from {0} along {1} with the ruler, and mark {id}.",
        "A stated length is taken from the ruler.",
    ),
    "protractor": Instrument(
        ("point", "point"),
        "With the protractor, draw the line {id} through {0} at {measure} to {0}{1}.",
        "An angle of {measure} cannot be made by bisecting, so it is measured.",
    ),
}
PART_TOOLS: dict[str, Tool | Instrument] = {**NAMED_TOOLS, **INSTRUMENTS}
