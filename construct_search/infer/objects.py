"""A problem's coordinates as a diagram, at the accuracy of the digits that were given."""

from collections.abc import Iterator, Sequence

from construct_search.geometry.frame import frame_of
from construct_search.geometry.shapes import Circle, Point, Shape, Straight
from construct_search.infer.crossings import with_crossings
from construct_search.infer.diagram import Accuracy, Diagram, Item, Role
from construct_search.infer.layout import FINEST
from construct_search.infer.rounding import Rounding
from construct_search.model.problem import Problem
from construct_search.model.steps import fresh_names

# In units of the coarsest rounding's standard deviation.
UNMEASURED = 300.0
SAME_POINT = 4.0
LEAST_TOLERANCE, MOST_TOLERANCE = 12.0, 300.0
CARELESS = Accuracy(3.0, -3.0)  # a goal that was worked out from numbers already rounded
USUAL_TOLERANCE = 1e-3  # of the figure's size
BAR = 25.0  # half a picture's: numbers are precise enough to leave few near fits
END = 0.8  # the prominence of an end that is no point of the problem


class _Builder:
    """Lists a problem's objects, and gives the ends that agree one point."""

    def __init__(self, problem: Problem, rounding: Rounding) -> None:
        self.rounding, self.items = rounding, list[Item]()
        size = frame_of([*problem.given.values()], problem.goals[0]).scale
        self.error = max(rounding.coarsest, FINEST * size)
        least, most = LEAST_TOLERANCE * self.error, MOST_TOLERANCE * self.error
        self.tolerance = max(least, min(most, USUAL_TOLERANCE * size))
        taken = {*problem.given, *"".join(problem.given)}
        self.letters, self.lines, self.circles = (fresh_names(p, taken) for p in ("", "t", "w"))

    def _point(self, at: complex, role: Role) -> int:
        for k, thing in enumerate(self.items):
            if (
                isinstance(thing.shape, Point)
                and abs(thing.shape.at - at) < SAME_POINT * self.error
            ):
                return k
        end = Item(next(self.letters), Point(at), role, self.rounding.error(Point(at)))
        self.items.append(end._replace(prominence=END))
        return len(self.items) - 1

    def _item(self, name: str, shape: Shape, role: Role) -> Item:
        error = self.rounding.error(shape)
        match shape:
            case Circle(center, radius):
                rim = [center + radius * 1j**k for k in range(4)]
                return Item(name, shape, role, error, rim)
            case Straight(kind, a, b):
                ends = (
                    self._point(p, "implied" if role == "given" else "helper") for p in shape.ends
                )
                error = UNMEASURED * self.error if kind == "segment" else error
                return Item(name, shape, role, error, (a, b), tuple(ends))
        return Item(name, shape, role, error)

    def add(self, shapes: Sequence[tuple[str, Shape]], role: Role) -> None:
        first = len(self.items)
        for name, shape in sorted(shapes, key=lambda named: not isinstance(named[1], Point)):
            self.items.append(self._item(name, shape, role))
        unmeasured = UNMEASURED * self.error
        self.items = with_crossings(self.items, first, self.letters, unmeasured, self.tolerance)

    def name_for(self, shape: Shape) -> str:
        supplies = {Point: self.letters, Straight: self.lines, Circle: self.circles}
        return next(supplies[type(shape)])

    def diagram(self) -> Diagram:
        careless = CARELESS._replace(error=CARELESS.error * self.error)
        accuracies = Accuracy(0, 0), careless
        return Diagram(tuple(self.items), accuracies, 0, self.tolerance, highest_bar=BAR)


def diagrams_of(problem: Problem, rounding: Rounding) -> Iterator[Diagram]:
    """The givens alone, and then the givens with each goal."""
    builder = _Builder(problem, rounding)
    builder.add([*problem.given.items()], "given")
    givens = builder.items
    yield builder.diagram()
    for goal in problem.goals:
        builder.items = list(givens)
        builder.add([(builder.name_for(shape), shape) for shape in goal], "goal")
        yield builder.diagram()
