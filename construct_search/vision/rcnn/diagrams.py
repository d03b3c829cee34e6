"""Seeded random diagrams, drawn as variously as real ones."""

import cmath
import io
import itertools
import string
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from construct_search.geometry.shapes import Circle, Point, Shape, Straight
from construct_search.render.diagram import HEIGHT, WIDTH, Item, draw_items
from construct_search.vision.rcnn.clutter import Clutter, Rng, random_clutter
from puzzle_io.drawing import to_image

INSET = 25  # pixels between a point and the frame
CROWDED = 14  # pixels: points are never nearer than this
REUSE = 0.45  # the chance that a new object hangs on a point that is already there


class Diagram(NamedTuple):
    given: list[Shape]
    goal: list[Shape]


class Style(NamedTuple):
    random_diagram: Callable[[Rng], Diagram]
    used_share: float = 0.0  # of the diagrams, which have clutter and wear


def _in_frame(at: complex) -> bool:
    return INSET < at.real < WIDTH - INSET and INSET < at.imag < HEIGHT - INSET


def _somewhere(rng: Rng, shapes: list[Shape]) -> complex:
    at = complex(rng.uniform(INSET, WIDTH - INSET), rng.uniform(INSET, HEIGHT - INSET))
    if shapes and rng.random() < REUSE:
        host = shapes[rng.integers(len(shapes))]
        return host.at if isinstance(host, Point) else host.nearest(at)
    return at


def _motif(rng: Rng, shapes: list[Shape]) -> tuple[list[Shape], list[complex]]:
    """Some curves, and the points that belong to them."""
    at, heading = _somewhere(rng, shapes), cmath.rect(1, rng.uniform(0, cmath.tau))
    size = 30 * 9 ** rng.random()
    match rng.choice(
        ["point", "segment", "rays", "lines", "circle", "polygon"],
        p=[0.18, 0.16, 0.12, 0.14, 0.2, 0.2],
    ):
        case "segment":
            return [Straight("segment", at, at + 1.5 * size * heading)], [
                at,
                at + 1.5 * size * heading,
            ]
        case "rays":
            turns = np.cumsum(rng.uniform(0.2, 1.8, rng.integers(1, 4)))
            return [Straight("ray", at, at + heading * cmath.rect(1, turn)) for turn in turns], [at]
        case "lines":
            starts = [at, at + 0.6j * size * heading][: 1 + (rng.random() < 0.3)]
            return [Straight("line", p, p + heading) for p in starts], [at] * rng.integers(2)
        case "circle":
            return [Circle(at + size * heading * rng.integers(2), size)], [at] * rng.integers(2)
        case "polygon":
            sides, stretch = rng.choice([3, 3, 4, 4, 4, 5, 6]), rng.choice([1, rng.uniform(0.3, 1)])
            ring = np.exp(1j * cmath.tau * (np.arange(sides) + rng.random()) / sides)
            corners = list(at + heading * size * 1.1 * (ring.real + 1j * stretch * ring.imag))
            curves: list[Shape] = [
                Straight("segment", a, b) for a, b in zip(corners, np.roll(corners, 1), strict=True)
            ]
            if stretch == 1 and rng.random() < 0.3:
                curves.append(Circle(at, 1.1 * size * rng.choice([1, np.cos(np.pi / sides)])))
            return curves, corners
    return [], [at]


def _layer(rng: Rng, others: list[Shape], motifs: int, dotted: float) -> Iterator[Shape]:
    shapes = list(others)
    while motifs:
        curves, points = _motif(rng, shapes)
        taken = [shape.at for shape in shapes if isinstance(shape, Point)]
        new = [p for p in points if p not in taken]
        is_clear = all(abs(p - q) > CROWDED for k, p in enumerate(new) for q in taken + new[:k])
        is_seen = all(_in_frame(c.center) for c in curves if isinstance(c, Circle))
        if all(map(_in_frame, points)) and is_clear and is_seen and (curves or new):
            added = curves + [Point(p) for p in new if not curves or rng.random() < dotted]
            shapes += added
            motifs -= 1
            yield from added


def _mid_construction(rng: Rng) -> list[Shape]:
    """Circles and lines on a few points, so that the three kinds of crossing are all common."""
    spread = rng.uniform(50, 130)
    middle = complex(rng.uniform(200, WIDTH - 200), rng.uniform(170, HEIGHT - 170))
    points = middle + spread * (rng.uniform(-1, 1, (4, 2)) @ [1, 1j])
    pairs = [(a, b) for a, b in itertools.combinations(points, 2) if abs(a - b) > 2 * CROWDED]
    curves: list[Shape] = []
    for k in rng.permutation(len(pairs))[: rng.integers(2, 6)]:
        a, b = pairs[k][:: rng.choice([1, -1])]
        straight = Straight("line" if rng.integers(3) < 2 else "segment", a, b)
        curves.append(Circle(a, abs(a - b)) if rng.random() < 0.4 else straight)
    return [*curves, *(Point(p) for p in points[: rng.integers(3)])]


def random_construction(rng: Rng) -> Diagram:
    """Two unrelated figures as they look after a few moves."""
    return Diagram(_mid_construction(rng), _mid_construction(rng))


def random_problem(rng: Rng) -> Diagram:
    """Givens and a goal that touch and cross as they do in problems."""
    given = list(_layer(rng, [], int(rng.integers(1, 5)), 0.9))
    return Diagram(
        given, list(_layer(rng, given, int(rng.integers(1, 3)), float(rng.integers(3) == 2)))
    )


def _used(image: Image.Image, clutter: Sequence[Clutter], rng: Rng) -> Image.Image:
    """With the clutter in black or in pencil, and perhaps partly rubbed out."""
    for _, layer in clutter:
        image.paste("#" + f"{rng.integers(110):02x}" * 3, mask=Image.fromarray(layer))
    if rng.random() < 0.15:
        patches = rng.random((HEIGHT // 2, WIDTH // 2)) < rng.uniform(0.02, 0.12)
        image.paste("white", mask=Image.fromarray(patches).resize(image.size))
    return image


def _photographed(image: Image.Image, rng: Rng) -> Image.Image:
    """Perhaps with blur, uneven light, noise and compression."""
    if rng.random() < 0.3:
        image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 1.2)))
    if rng.random() < 0.2:
        light = np.linspace(
            rng.uniform(0.65, 0.95), rng.uniform(0.65, 0.95), WIDTH, dtype=np.float32
        )[:, None]
        noise = rng.uniform(2, 10) * rng.standard_normal((HEIGHT, WIDTH, 1), np.float32)
        image = Image.fromarray((light * np.asarray(image) + noise).clip(0, 255).astype(np.uint8))
    if rng.random() < 0.4:
        image.save(buffer := io.BytesIO(), "JPEG", quality=int(rng.integers(35, 95)))
        image = Image.open(buffer)
    return image


def drawn(diagram: Diagram, rng: Rng, is_used: bool = False) -> tuple[Image.Image, list[Clutter]]:
    """The diagram with a random pen, and perhaps labels; and what was added if it `is_used`."""
    width, letters = rng.uniform(1.2, 3.6), iter(string.ascii_uppercase * 4)
    is_labelled = rng.random() < 0.3
    black = "#" + f"{rng.integers(70):02x}" * 3
    blue = f"#{rng.integers(60):02x}{rng.integers(110):02x}{rng.integers(190, 256):02x}"
    items = [
        Item(
            shape, colour, width, next(letters) if is_labelled and isinstance(shape, Point) else ""
        )
        for shapes, colour in ((diagram.goal, blue), (diagram.given, black))[:: rng.choice([1, -1])]
        for shape in shapes
    ]
    image = to_image(draw_items(items))
    clutter = random_clutter(rng, diagram.given + diagram.goal, width) if is_used else []
    return _photographed(_used(image, clutter, rng) if is_used else image, rng), clutter


STYLES = {
    "problems": Style(random_problem),
    "constructions": Style(random_construction),
    "worksheets": Style(random_problem, used_share=0.8),
}
