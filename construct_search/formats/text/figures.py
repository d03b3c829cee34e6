"""The kinds of figure that `given` can declare, each placed by its free corners."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from construct_search.model.vocabulary import turned


class Declarable(NamedTuple):
    """`corners` completes the free ones. `typical` is where those lie in the usual member."""

    typical: Sequence[complex]
    corners: Callable[..., Sequence[complex]] = lambda *free: free
    joined_by: str = "polygon"  # or the kind of straight that runs from each corner to the next


def _rectangle(a: complex, b: complex, c: complex) -> Sequence[complex]:
    side = (b - a) * 1j * ((c - b) / (b - a)).imag
    return a, b, b + side, a + side


_BASE = (205 + 335j, 425 + 329j)
DECLARABLE = {
    "segment": Declarable((220 + 262j, 415 + 245j), joined_by="segment"),
    "ray": Declarable((170 + 300j, 330 + 290j), joined_by="ray"),
    "line": Declarable((230 + 312j, 420 + 300j), joined_by="line"),
    "angle": Declarable((440 + 335j, 170 + 345j, 330 + 150j), joined_by="angle"),
    "triangle": Declarable((175 + 350j, 465 + 338j, 283 + 128j)),
    "quadrilateral": Declarable((170 + 350j, 470 + 330j, 408 + 135j, 236 + 170j)),
    "parallelogram": Declarable((*_BASE, 488 + 180j), lambda a, b, c: (a, b, c, a + c - b)),
    "rectangle": Declarable((*_BASE, 421 + 193j), _rectangle),
    "square": Declarable(
        _BASE, lambda a, b: (a, b, b + (b - a) * turned(90), a + (b - a) * turned(90))
    ),
}
LONE_POINTS = (232 + 268j, 402 + 251j, 297 + 127j, 478 + 152j, 138 + 163j, 338 + 388j, 520 + 330j)
LONE_CIRCLE = (382 + 240j, 489 + 231j)  # its centre, and a point that sets its radius
