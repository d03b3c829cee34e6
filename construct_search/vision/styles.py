"""How truly a picture is likely to be drawn, by the kind of picture that it is."""

import numpy as np

from construct_search.infer.diagram import Accuracy, Diagram
from construct_search.vision.measured import Measured

# Each style is a diagram with no items yet. Lengths are in pixels.
TOLERANCE = 3.5
COMPUTED = Diagram(
    items=(),
    accuracies=(
        Accuracy(0.008, 0, 0.5),
        Accuracy(0.02, -1),
        Accuracy(0.1, -2.5),
        Accuracy(0.35, -4),
        Accuracy(0.8, -5),
    ),
    slack=0.4,
    tolerance=TOLERANCE,
    coincidences="if needed",
)
# A page is laid flat only as truly as its corners are found.
PHOTOGRAPHED = COMPUTED._replace(
    accuracies=(Accuracy(0.05, 0), Accuracy(0.15, 0), Accuracy(0.35, -1), Accuracy(0.8, -3))
)
# Marks and helping lines belong to illustrations, which are often placed by eye.
ILLUSTRATED = Diagram(
    items=(),
    accuracies=(Accuracy(0.15, -1), Accuracy(0.35, 0), Accuracy(0.8, -1)),
    slack=1.0,
    tolerance=TOLERANCE,
    tidiness=100,
    coincidences="chance",
)
# Hollow dots may be either.
HOLLOW = COMPUTED._replace(
    accuracies=(Accuracy(0.03, 0), Accuracy(0.35, 0), Accuracy(0.8, -1)), slack=0.8, tidiness=3
)
# Points on whole pixels have been rounded, and meet in exact coincidences that mean nothing.
ON_PIXELS = ILLUSTRATED._replace(accuracies=(Accuracy(0.35, 0), Accuracy(0.8, -1.5)))
ON_THE_GRID, MOSTLY = 0.06, 0.8  # how near a coordinate must be, and what share of them
FINE_GRID = 100  # steps across a drawing, from which whole numbers may be rounded ones


def _are_on_grid(dots: list[complex]) -> bool:
    """On the corners of pixels, or on their middles."""
    numbers = np.array(dots, complex).view(float)
    misses = (np.abs(numbers - phase - np.round(numbers - phase)) for phase in (0, 1 / 2))
    return len(dots) > 1 and any(np.mean(miss < ON_THE_GRID) >= MOSTLY for miss in misses)


def _scaled(style: Diagram, unit: float) -> Diagram:
    return style._replace(
        accuracies=tuple(a._replace(error=unit * a.error) for a in style.accuracies),
        slack=unit * style.slack,
        tolerance=unit * style.tolerance,
    )


def style_of(figure: Measured, origin: complex = 0j) -> Diagram:
    """The style in the input's own units. A vector drawing has been enlarged to be measured."""
    dots = [spot.at for spot in figure.spots if spot.role == "dot"]
    is_enlarged = figure.scale < 1 and max(figure.size) >= FINE_GRID
    if is_enlarged and _are_on_grid([origin + figure.scale * at for at in dots]):
        return ON_PIXELS
    if _are_on_grid(dots):
        return _scaled(ON_PIXELS, figure.scale)
    is_marked = figure.lengths or figure.angles or any("=" in text for text in figure.captions)
    if is_marked or any(trace.is_helper for trace in figure.traces):
        return _scaled(ILLUSTRATED, figure.scale)
    plain = PHOTOGRAPHED if figure.is_photographed else COMPUTED
    return _scaled(HOLLOW if figure.has_hollow_dots else plain, figure.scale)
