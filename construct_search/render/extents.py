"""How much of each line and circle is drawn: what a pencil would leave on the paper.

Which points a curve must reach is decided once, in the construction's own figure. The extents
then follow by arithmetic alone, so that the player can work them out for other figures.
"""

import cmath
import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from construct_search.geometry.crossings import covers, passes_through
from construct_search.geometry.shapes import Circle, Point, Shape, Straight, kind_of, larger, unit
from construct_search.model.construction import Construction
from construct_search.model.steps import Step
from construct_search.render.diagram import Arc, Piece

OVERSHOOT, ARC_OVERSHOOT = 1.3, 1.8  # past the last point, in ems: the height of a name
ONE_SWEEP = math.radians(100)  # two points this near on a circle are joined by one arc


class Extent(NamedTuple):
    """The points that a curve is drawn through, by name."""

    points: tuple[str, ...] = ()  # of a line
    arcs: tuple[tuple[str, str], ...] = ()  # of a circle; with none, all of it is drawn
    overshoot: float = OVERSHOOT


def _stretch(line: Straight, points: Sequence[complex], overshoot: float) -> Straight:
    distances = [line.along(at) for at in points]
    low, high = -reduce(larger, [-x for x in distances]), reduce(larger, distances)
    start, end = (line.a + x * line.direction for x in (low - overshoot, high + overshoot))
    return Straight("segment", start, end)


def arc_between(circle: Circle, u: complex, v: complex, beyond: complex = 1) -> Arc:
    """The shorter way between two directions from the centre, and a turn `beyond` each."""
    middle = unit(u + v)
    half, spoke = u / middle, circle.radius * middle
    turn = (half.real + 1j * abs(half.imag)) * beyond
    return Arc(circle.center, circle.center + spoke, circle.center + spoke * turn)


def _arc(circle: Circle, p: complex, q: complex, overshoot: float) -> Arc:
    u, v = ((at - circle.center) / circle.radius for at in (p, q))
    slope = overshoot / (2 * circle.radius + 3 * overshoot)  # less on a small circle
    return arc_between(circle, u, v, (1 + 1j * slope) / (1 - 1j * slope))


def pieces_of(
    shape: Shape, extent: Extent, places: Mapping[str, complex], em: float
) -> tuple[Piece, ...]:
    """What is drawn of a shape, with its points at `places`."""
    if isinstance(shape, Circle) and extent.arcs:
        return tuple(
            _arc(shape, places[p], places[q], extent.overshoot * em) for p, q in extent.arcs
        )
    if isinstance(shape, Straight) and extent.points:
        return (_stretch(shape, [places[name] for name in extent.points], extent.overshoot * em),)
    return (shape,)


def places_in(objects: Mapping[str, Shape]) -> dict[str, complex]:
    """The points among some objects."""
    return {name: shape.at for name, shape in objects.items() if isinstance(shape, Point)}


def _joined(circle: Circle, points: Mapping[str, complex]) -> tuple[tuple[str, str], ...]:
    heading = {name: cmath.phase(at - circle.center) for name, at in points.items()}
    around = sorted(points, key=heading.__getitem__)
    neighbours = itertools.pairwise([*around, around[0]])
    pairs = [(p, q) for p, q in neighbours if (heading[q] - heading[p]) % math.tau < ONE_SWEEP]
    return (*pairs, *((p, p) for p in around if not any(p in pair for pair in pairs)))


class _Drafter:
    def __init__(self, construction: Construction, notable: Collection[str]) -> None:
        self.objects, self.scale = construction.objects, construction.scale
        self.places = places_in(construction.shown)
        self.order = {name: k for k, name in enumerate(self.objects)}
        self.notable = [name for name in self.places if name in notable]
        reached = zip(construction.reaching, construction.goal, strict=True)
        self.sides = {name for name, want in reached if kind_of(want) == "segment"}
        midpoints = [part.result for part in construction.parts if part.tool == "midpoint"]
        self.centres = midpoints if construction.parts else self.places  # of circles on diameters
        self.users: dict[str, list[Step]] = defaultdict(list)
        for step in (step for step in construction.steps if not step.is_implied):
            for name in step.inputs:
                self.users[name].append(step)

    def on(self, curve: Shape, names: Collection[str]) -> dict[str, complex]:
        points = {name: self.places[name] for name in names if name in self.places}
        return {name: at for name, at in points.items() if passes_through(curve, at, self.scale)}

    def line(self, step: Step, line: Straight) -> Extent:
        marked = [user.id for user in self.users[step.id]]
        points = self.on(line, [*step.inputs, *marked, *self.notable])
        is_only_a_side = step.id in self.sides and not marked
        overshoot = 0 if is_only_a_side else OVERSHOOT
        return Extent(tuple(points) if len(points) > 1 else (), overshoot=overshoot)

    def circle(self, step: Step, circle: Circle) -> Extent:
        users = self.users[step.id]
        marked, through = self.on(circle, [u.id for u in users]), self.on(circle, step.inputs)
        if any(self.has_diameter_at(step, circle, at) for at in through.values()):
            return Extent()
        if not marked:  # it is there to show which known points it passes through
            known = self.on(circle, self.notable)
            return Extent(arcs=_joined(circle, known) if len(known) > 1 else ())
        # An arc that cuts a line once starts where the compass was set, as on an angle's arms.
        cuts_a_line = any(isinstance(self.objects[name], Straight) for name in users[0].inputs)
        return Extent(
            arcs=_joined(circle, marked | through if cuts_a_line else marked),
            overshoot=ARC_OVERSHOOT,
        )

    def has_diameter_at(self, step: Step, circle: Circle, at: complex) -> bool:
        """Thales' circle is drawn whole, since the class must see it as a circle."""
        if step.inputs[0] not in self.centres:
            return False
        opposite = Point(2 * circle.center - at)
        earlier = (name for name in self.notable if self.order[name] < self.order[step.id])
        return any(covers(self.objects[name], opposite, self.scale) for name in earlier)


def extents_of(construction: Construction, notable: Collection[str]) -> dict[str, Extent]:
    """The extent of each step's curve. A line also reaches the `notable` points on it."""
    drafter, extents = _Drafter(construction, notable), {}
    for step in (step for step in construction.steps if not step.is_implied):
        match construction.objects[step.id]:
            case Straight("line") as line:
                extents[step.id] = drafter.line(step, line)
            case Circle() as circle if step.id not in construction.reaching:
                extents[step.id] = drafter.circle(step, circle)
    return extents
