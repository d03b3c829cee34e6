"""Points that would help, beyond those that the statement mentions.

They are worked out from the solved figure, as a geometer's analysis does. Those that the tools
also reach from the givens are the bridges of a construction.
"""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Bool, Complex

from construct_search.geometry.shapes import Circle, Point, Shape, unit
from construct_search.geometry.tolerances import DISTINCT, SAME_PLACE
from construct_search.search.planner.candidates import (
    CIRCLE,
    POINT,
    Places,
    bits_in,
    known_candidates,
)
from construct_search.search.planner.library import REACH, Library, Settings, subsets
from construct_search.search.planner.meetings import crossings
from construct_search.search.planner.routes import Router
from construct_search.search.planner.ways import ways_to

Motions = Complex[np.ndarray, "motions 2"]  # each is the factor and the shift of a similarity

MOTIONS = 12
CHEAP_POINTS, BASES = 200, 4  # that an image may be put on, and lines that it may be laid along
IMAGED = 6  # known points, and unknown ones
UNKNOWN_IN_FOCUS, KNOWN_IN_FOCUS = 4, 5
ANALYSED = (48, 160)  # curves that are crossed
PLAIN_TOOLS = (
    "circle",
    "perpendicular_bisector",
    "perpendicular",
    "parallel",
    "angle_bisector",
    "outer_bisector",
    "circumcircle",
    "circle_on_diameter",
    "polar",
)
LINE_PRICE, PRICES = 0.5, (0.5, 4.0)  # each analysis favours other tools
FAR_FETCHED = 3.0  # added to a crossing of circles that have no point in common


def probe(shape: Shape, rng: np.random.Generator) -> complex:
    """A point stands for itself. A curve through a random point of a curve is that curve."""
    if isinstance(shape, Point):
        return shape.at
    if isinstance(shape, Circle):
        return shape.center + shape.radius * np.exp(2j * np.pi * rng.random())
    return shape.foot(0j) + shape.direction * rng.uniform(-1, 1)


def some_of[Item](
    items: Sequence[Item], count: int | np.integer, rng: np.random.Generator
) -> list[Item]:
    """A few of some items, more often the first ones."""
    order = np.argsort(np.arange(2, len(items) + 2) * rng.random(len(items)))
    return [items[k] for k in order[:count]]


def auxiliary_points(
    known: Sequence[Shape], unknown: Sequence[Shape], count: int, rng: np.random.Generator
) -> tuple[Places, Bool[np.ndarray, "n"]]:
    """Where simple curves of the solved figure cross, and whether both of those are unknown."""
    seeds = known_candidates([*known, *unknown], [0] * len(known) + [1] * len(unknown))
    points = np.flatnonzero(seeds.kind == POINT).tolist()
    old = some_of([k for k in points if k < len(known)], KNOWN_IN_FOCUS, rng)
    new = some_of([k for k in points if k >= len(known)], rng.integers(UNKNOWN_IN_FOCUS) + 1, rng)
    focus = np.array([*old, *new], int)
    prices = {"line": LINE_PRICE} | {name: rng.uniform(*PRICES) for name in PLAIN_TOOLS}
    library = Library(
        seeds, focus, Settings(prices, prices, ANALYSED, count, risk=FAR_FETCHED), rng
    )
    library.draw_all(subsets(focus[:0], 2), np.flatnonzero(seeds.kind == CIRCLE)[:UNKNOWN_IN_FOCUS])
    found = crossings(library, must_need=True)
    return found.a, (bits_in(library.all.needs) > 0)[found.inputs[:, :2]].all(1)


def _dilations(library: Library, unknown: Places) -> Motions:
    """From a point in focus, so that an unknown point goes to a cheap one in line with it."""
    centers, cheap = library.all.a[library.focus], library.all.a[library.points[:CHEAP_POINTS]]
    with np.errstate(all="ignore"):
        ratios = (cheap - centers[:, None, None]) / (unknown[:, None] - centers[:, None, None])
        is_fair = (np.abs(np.log(np.abs(ratios))) < np.log(REACH)) & (np.abs(ratios - 1) > DISTINCT)
    center, point, image = np.nonzero(is_fair & (np.abs(ratios.imag) < SAME_PLACE))
    chosen = some_of(np.argsort(image, kind="stable").tolist(), MOTIONS, library.rng)
    factors = ratios[center, point, image].real[chosen]
    return np.stack([factors, centers[center[chosen]] * (1 - factors)], 1)


def _displacements(library: Library, figure: Places) -> Motions:
    """So that one point goes to a point in focus, and another to a cheap line through that."""
    rng, lines = library.rng, library.all.take(library.lines[:BASES])
    starts = library.all.a[library.focus]
    line, start = np.nonzero(lines.offsets(starts).T < SAME_PLACE)
    if not len(start) or len(figure) < 2:
        return np.empty((0, 2), complex)
    chosen = rng.integers(len(start), size=(2, MOTIONS)).min(0)
    ends = np.array([some_of(figure.tolist(), 2, rng) for _ in chosen])
    turns = unit(lines.b - lines.a)[line[chosen]] / unit(ends[:, 1] - ends[:, 0])
    return np.stack([turns, starts[start[chosen]] - turns * ends[:, 0]], 1)


def similar_figure(
    router: Router, known: Sequence[Shape], unknown: Sequence[Shape], is_movable: bool
) -> list[Shape]:
    """Of some images of the solved figure, the one with the most points in reach.

    A figure that is given by lengths alone `is_movable`: it can be drawn elsewhere, and copied.
    """
    old, new = ([s.at for s in some if isinstance(s, Point)][:IMAGED] for some in (known, unknown))
    library, figure = router.library, np.array([*new, *old], complex)
    motions = (
        _displacements(library, figure) if is_movable else _dilations(library, figure[: len(new)])
    )
    if not len(motions):
        return []
    images = motions[:, :1] * figure + motions[:, 1:]
    is_reached = ways_to(router, images.ravel()).is_reached.reshape(images.shape)
    best = np.argmax(is_reached.sum(1) + library.rng.random(len(images)))
    return [*map(Point, images[best].tolist())]
