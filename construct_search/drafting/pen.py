"""A pen that plans lines and circles, shares whatever is planned twice, and writes the steps."""

import cmath
import contextlib
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from construct_search.geometry.crossings import carrier_meetings, passes_through
from construct_search.geometry.shapes import Circle, Curve, Point, Shape, Straight, dot
from construct_search.geometry.tolerances import DISTINCT, SAME_PLACE
from construct_search.model.replay import BrokenStep
from construct_search.model.steps import ChoiceKind, Operation

HELPERS = 3  # the cheapest points on a line, that are tried as a tool's helper
PICKS = (0.3, 0.75, 0.55, 0.12)  # shares of a curve, about where its points are picked
SCATTER = 0.05  # about those shares, so that two picks are never related by chance
SKEW = 1 + 0.731j  # a direction that no line is square to by design, which orients all of them

Key = tuple[str, int, int, int]


@dataclass(frozen=True, eq=False)
class Node:
    """An object, and how it is made. A given one has no `op`."""

    shape: Shape
    key: Key  # which equal objects share, whatever their extents
    op: str | None = None  # a step's, or a named tool
    inputs: tuple["Node", ...] = ()
    moves: int = 0  # a bit for each curve that must be drawn to have it
    choice: ChoiceKind | None = None
    reference: "Node | None" = None  # the point that the choice speaks of

    @property
    def at(self) -> complex:
        assert isinstance(self.shape, Point)
        return self.shape.at

    @property
    def curve(self) -> Curve:
        assert not isinstance(self.shape, Point)
        return self.shape

    @property
    def is_point(self) -> bool:
        return isinstance(self.shape, Point)

    @property
    def is_piece(self) -> bool:
        """Whether it is a segment or a ray."""
        return isinstance(self.shape, Straight) and self.shape.kind != "line"


class Pen:
    """Planning is free: only what a result rests on becomes steps.

    A method raises `BrokenStep` where the figure is too special for it.
    """

    def __init__(self, given: Mapping[str, Shape], scale: float) -> None:
        self.scale = scale
        self.given = {name: Node(shape, self.key_of(shape)) for name, shape in given.items()}
        self.marked = [node for node in self.given.values() if node.is_point]
        self.drawn = 0  # the moves that are paid for already
        self._best = {node.key: node for node in self.given.values() if not node.is_piece}
        self._pieces = [node for node in self.given.values() if node.is_piece]
        self._rng = random.Random(0)
        self._bits: dict[Key, int] = {}
        self._on: dict[Key, dict[Key, None]] = defaultdict(dict)  # a curve's points, in order

    def key_of(self, shape: Shape) -> Key:
        """What the pen knows an object by."""
        if isinstance(shape, Straight):
            heading = shape.direction if dot(shape.direction, SKEW) > 0 else -shape.direction
            kind, at, size = "line", heading * self.scale, (shape.a / heading).imag
        elif isinstance(shape, Circle):
            kind, at, size = "circle", shape.center, shape.radius
        else:
            kind, at, size = "point", shape.at, 0.0
        step = SAME_PLACE * self.scale
        return kind, round(at.real / step), round(at.imag / step), round(size / step)

    def known(self, shape: Shape) -> Node | None:
        """The cheapest plan so far for a point, a circle or a whole line."""
        return self._best.get(self.key_of(shape))

    def cost(self, *nodes: Node) -> int:
        """The moves that some objects need, beyond those that are paid for."""
        moves = 0
        for node in nodes:
            moves |= node.moves
        return (moves & ~self.drawn).bit_count()

    def draw(self, node: Node) -> Node:
        """Pays for an object, so that later plans prefer to build on it."""
        self.drawn |= node.moves
        if node.is_point and node not in self.marked:
            self.marked.append(node)
        return node

    def cheapest(self, methods: Iterable[Callable[[], Node]]) -> Node:
        """The cheapest result of the methods that work in this figure."""
        results = []
        for method in methods:
            with contextlib.suppress(BrokenStep):
                results.append(method())
        if not results:
            raise BrokenStep("no method works in this figure")
        return min(results, key=self.cost)

    def bit(self, key: Key) -> int:
        """A curve's bit in `Node.moves`."""
        return self._bits.setdefault(key, 1 << len(self._bits))

    def keep(self, node: Node) -> Node:
        """The cheaper of a plan and the best earlier one for the same object."""
        best = self._best.get(node.key)
        if best is None or self.cost(node) < self.cost(best):
            best = self._best[node.key] = node
        return best

    def _curve(self, op: Operation, shape: Curve, a: Node, b: Node) -> Node:
        if abs(a.at - b.at) < DISTINCT * self.scale:
            raise BrokenStep("the points are the same")
        key = self.key_of(shape)
        self._on[key].update({a.key: None, b.key: None} if op == "line" else {b.key: None})
        return self.keep(Node(shape, key, op, (a, b), a.moves | b.moves | self.bit(key)))

    def line(self, a: Node, b: Node) -> Node:
        return self._curve("line", Straight("line", a.at, b.at), a, b)

    def circle(self, center: Node, through: Node) -> Node:
        return self._curve(
            "circle", Circle(center.at, abs(through.at - center.at)), center, through
        )

    def named(self, tool: str, inputs: Sequence[Node], opened: Node) -> Node:
        """The result of a named tool, which to this pen is only its lines and circles."""
        return opened

    def whole(self, curve: Node) -> Node:
        """A curve, extended if it is a segment or a ray."""
        return self.line(*self.points_on(curve, 2)[:2]) if curve.is_piece else curve

    def _reaching(self, curve: Node, at: complex) -> Node:
        """A given segment or ray serves for its line, as far as it goes."""
        for piece in self._pieces:
            if piece.key == curve.key and passes_through(piece.shape, at, self.scale):
                return piece
        return self.whole(curve)

    def _point(
        self,
        op: Operation,
        at: complex,
        curves: Sequence[Node],
        choice: ChoiceKind | None = None,
        reference: Node | None = None,
    ) -> Node:
        inputs = tuple(self._reaching(curve, at) for curve in curves)
        key, moves = self.key_of(Point(at)), reference.moves if reference else 0
        for curve in inputs:
            self._on[curve.key][key] = None
            moves |= curve.moves
        return self.keep(Node(Point(at), key, op, inputs, moves, choice, reference))

    def free_point(self, at: complex, on: Node | None = None) -> Node:
        point = self._point("free_point", at, [on] if on else [])
        return self.draw(point) if not point.moves else point

    def _meetings(self, f: Node, g: Node) -> list[complex]:
        if not (found := carrier_meetings(f.curve, g.curve, self.scale)):
            raise BrokenStep("the curves do not meet")
        return found

    def meet(self, f: Node, g: Node, near: complex = 0j) -> Node:
        """Where two curves meet. Of two crossings it is the one `near`, by no stated rule."""
        return self._point(
            "intersect", min(self._meetings(f, g), key=lambda p: abs(p - near)), (f, g)
        )

    def both(self, f: Node, g: Node) -> tuple[Node, Node]:
        """Where two curves meet: for two circles, right and then left of their centres."""
        found = self._meetings(f, g)
        choice: ChoiceKind | None = "first" if len(found) > 1 else None  # written as it lies
        first, last = (self._point("intersect", found[k], (f, g), choice) for k in (0, -1))
        return first, last

    def _chosen(self, f: Node, g: Node, choice: ChoiceKind, reference: Node) -> Node:
        found = sorted(self._meetings(f, g), key=lambda p: abs(p - reference.at))
        if len(found) == 1:
            return self._point("intersect", found[0], (f, g))
        return self._point("intersect", found[choice != "nearer"], (f, g), choice, reference)

    def other(self, f: Node, g: Node, known: Node) -> Node:
        """Where two curves meet again. It is `known` where they touch."""
        return self._chosen(f, g, "other", known)

    def nearer(self, f: Node, g: Node, point: Node) -> Node:
        """The crossing that is nearer to a point."""
        return self._chosen(f, g, "nearer", point)

    def farther(self, f: Node, g: Node, point: Node) -> Node:
        """The crossing that is farther from a point."""
        return self._chosen(f, g, "farther", point)

    def points_on(self, curve: Node, at_least: int = 0) -> list[Node]:
        """The planned points of a whole curve, cheapest first. It picks more if they are few."""
        shape, keys = curve.curve, self._on[curve.key]
        near = SAME_PLACE * self.scale
        keys.update({p.key: None for p in self.marked if abs(shape.offset(p.at)) < near})
        points = sorted((self._best[key] for key in keys), key=self.cost)
        lacking = at_least - sum(bool(curve.op) or not self.cost(point) for point in points)
        shares = (share + self._rng.uniform(-SCATTER, SCATTER) for share in PICKS)
        spots = [_spot(shape, share) for share in shares] if lacking > 0 else []
        for _ in range(lacking):
            spot = max(spots, key=lambda at: min((abs(at - p.at) for p in points), default=0))
            points.append(self.free_point(spot, curve))
        return sorted(points, key=self.cost)

    def helpers(self, straight: Node, near: Node) -> tuple[Node, list[Node]]:
        """A straight, which is extended as needed, and the points on it to work from."""
        points = [point for point in self.points_on(straight, 2) if point.key != near.key]
        return straight, points[:HELPERS]


def _spot(curve: Curve, share: float) -> complex:
    if isinstance(curve, Circle):
        return curve.center + cmath.rect(curve.radius, cmath.tau * share)
    return curve.a + share * (curve.b - curve.a)
