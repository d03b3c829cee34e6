"""A diagram's figure as one vector: how far each item has moved from where it was measured.

A point has x and y, a line a turn and a shift, and a circle x, y and a radius. The figure reaches
one unit from the origin, so that lengths and angles are of a size.
"""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Bool, Float

from construct_search.geometry.shapes import Circle, Point, Shape, Straight
from construct_search.infer.diagram import Diagram, Item, Role
from construct_search.infer.terms import Program, Term, Values

Vector = Float[np.ndarray, "*figures parameters"]
Matrix = Float[np.ndarray, "parameters parameters"]
FINEST = 1e-9  # of the figure's size: finer errors drown in those of the derivatives
SHORTEST_ARC = 1e-6  # as information, so that a circle's matrix can always be inverted


def _extent(thing: Item) -> Sequence[complex] | np.ndarray:
    return [thing.shape.at] if isinstance(thing.shape, Point) else thing.support


class Layout:
    """Turns vectors into figures, and says how well the measurements fix the vector."""

    def __init__(self, diagram: Diagram, like: "Layout | None" = None) -> None:
        self.diagram, self.items = diagram, diagram.items
        seen = np.concatenate([_extent(thing) for thing in self.items])
        self.middle = complex(np.mean([np.mean(_extent(thing)) for thing in self.items]))
        self.size = float(np.abs(seen - self.middle).max()) or 1.0
        if like:  # so that the items that the two begin with have the same parameters
            self.middle, self.size = like.middle, like.size
        self.tolerance = max(diagram.tolerance / self.size, 10 * FINEST)
        self.is_line = np.array([isinstance(thing.shape, Straight) for thing in self.items])
        self.is_circle = np.array([isinstance(thing.shape, Circle) for thing in self.items])
        widths = 2 + self.is_circle
        self._first = np.cumsum(widths) - widths
        self.owner = np.repeat(np.arange(len(self.items)), widths)
        self.count = len(self.owner)
        origins, ways, roots = zip(*map(self._measured, self.items), strict=True)
        self._origins, self._ways = np.array(origins), np.array(ways, complex)
        root = np.zeros((self.count, self.count))
        for start, block in zip(self._first, roots, strict=True):
            root[start : start + len(block), start : start + len(block)] = block
        measuring = np.outer(
            [a.measuring for a in diagram.accuracies], [t.error for t in self.items]
        )
        drawing = np.array([accuracy.error for accuracy in diagram.accuracies])
        errors = np.maximum(np.hypot(measuring, drawing[:, None]) / self.size, FINEST)
        self.errors: Float[np.ndarray, "accuracies"] = np.quantile(errors, 0.25, axis=1)
        # For each accuracy, the vector's errors as a function of independent unit errors.
        self.roots = errors[:, self.owner, None] * root

    def _measured(self, thing: Item) -> tuple[complex, complex, np.ndarray]:
        """An item's origin, its direction or radius, and its parameters' errors at unit error."""
        support = (np.asarray(_extent(thing)) - self.middle) / self.size
        match thing.shape:
            case Circle(center, radius):
                origin = (center - self.middle) / self.size
                normal = np.exp(1j * np.angle(support - origin))
                design = np.stack([normal.real, normal.imag, np.ones(len(normal))])
                information = design @ design.T / len(normal) + SHORTEST_ARC * np.eye(3)
                return origin, radius / self.size, np.linalg.cholesky(np.linalg.inv(information))
            case Straight() as line:
                pivot = line.foot(complex(np.mean(thing.support)))
                root = np.diag([1 / np.std(support), 1])
                return (pivot - self.middle) / self.size, line.direction, root
        return support[0], 0, np.eye(2)

    def parameters_of(self, *roles: Role) -> Bool[np.ndarray, "parameters"]:
        return np.array([thing.role in roles for thing in self.items])[self.owner]

    def figures(self, vectors: Vector) -> Values:
        """The items' values for each of some vectors."""
        u, v = vectors[:, self._first], vectors[:, self._first + 1]
        growth = vectors[:, self._first + 2 * self.is_circle] * self.is_circle
        way = np.where(self.is_line, self._ways * np.exp(1j * u), self._ways + growth)
        return Values(self._origins + np.where(self.is_line, 1j * way * v, u + 1j * v), way)

    def values(self, terms: Sequence[Term], vectors: Vector) -> Values:
        return Program(terms, len(self.items))(self.figures(vectors))

    def outside(self, at: complex) -> complex:
        """A position in the diagram's own coordinates."""
        return complex(self.middle + self.size * at)

    def shapes(self, vector: Vector) -> list[Shape]:
        """The items in the diagram's own coordinates."""
        (origins,), (ways,) = self.figures(vector[None])
        places = [self.outside(at) for at in origins]
        shapes: list[Shape] = []
        for thing, at, way in zip(self.items, places, ways.tolist(), strict=True):
            match thing.shape:
                case Point():
                    shapes.append(Point(at))
                case Circle():
                    shapes.append(Circle(at, self.size * way.real))
                case Straight(kind, a, b):
                    ends = [places[k] for k in thing.ends]
                    ends += [at + ((p - at) / way).real * way for p in (a, b)[len(ends) :]]
                    shapes.append(Straight(kind, *ends))
        return shapes
