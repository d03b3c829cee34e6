"""A relation, and the measured figure that candidates are drawn from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from construct_search.vision.infer.quantities import Model, Quantity, Vector, evaluate

Terms = tuple[tuple[float, Quantity], ...]
# How a relation shows: only to someone who looks for it, on measuring what is drawn, in two
# drawn lines that run side by side, or at a glance like an incidence.
HIDDEN, MEASURED, PARALLEL, PLAIN = range(4)
ROUGHLY = 3.0  # pixels: a relation further off than this is not worth weighing
MAX_MARKED = 16  # points, for the relations whose number grows fastest


class Relation(NamedTuple):
    """Sums of quantities that all equal `value`: one sum, or one for x and one for y."""

    text: str
    odds: float  # infinite for what holds by the way that the figure was joined
    sums: tuple[Terms, ...]
    value: float = 0.0
    salience: int = HIDDEN


class Names(NamedTuple):
    spots: Sequence[str]
    lines: Sequence[str]
    circles: Sequence[str]


class Scene:
    """The figure as first measured, for telling which relations roughly hold."""

    def __init__(self, model: Model, vector: Vector, names: Names) -> None:
        self.model, self.vector, self.names = model, vector, names
        self.at, self.angle, _, self.radius = model.split(vector)
        spots, lines = range(len(model.spots)), range(len(model.lines))
        offsets: list[Quantity] = [("offset", p, k, 0) for p in spots for k in lines]
        self.offset = self.values(offsets).reshape(len(spots), len(lines))
        self.on = np.abs(self.offset) < ROUGHLY / 2
        self.marked = [p for p in spots if model.spots[p].role != "crossing"][:MAX_MARKED]
        self.segments = {frozenset(t.ends) for t in model.figure.traces if None not in t.ends}

    def values(self, quantities: Sequence[Quantity]) -> np.ndarray:
        return evaluate(self.model, quantities, self.vector)

    def word(self, *spots: int) -> str:
        return "".join(sorted(self.names.spots[p] for p in spots))

    def on_line(self, p: int, line: int, odds: float) -> Relation:
        text = f"{self.names.spots[p]} is on {self.names.lines[line]}"
        return Relation(text, odds, (((1, ("offset", p, line, 0)),),), salience=PLAIN)

    def on_circle(self, p: int, circle: int, odds: float) -> Relation:
        terms: Terms = (
            (1, ("apart", p, self.model.centres[circle], 0)),
            (-1, ("radius", circle, 0, 0)),
        )
        return Relation(
            f"{self.names.spots[p]} is on {self.names.circles[circle]}",
            odds,
            (terms,),
            salience=PLAIN,
        )
