"""Draws a problem, a scene of its construction, or a sheet of all of them."""

import textwrap
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from construct_search.geometry.shapes import Circle, Point, Shape, anchors, moved
from construct_search.model.construction import Construction
from construct_search.render.naming import FONT, name_places
from construct_search.render.scenes import Scene
from puzzle_io.drawing import Dot, Drawing, Label, Mark, Ring, Stroke, contact_sheet

GIVEN, GOAL, HELPER, NEW, UNREACHED = "#000000", "#1446e0", "#9aa0a6", "#e8590c", "#b7c6f7"
HELPER_NAME = "#6b7075"
WIDTH, HEIGHT, MARGIN = 640, 480, 40
WHOLE_CIRCLE = 0.8  # a circle up to this share of the figure's size is kept in view


class Item(NamedTuple):
    """One object to draw, in pixels."""

    shape: Shape
    colour: str
    width: float = 1.3
    name: str = ""
    key: str = ""


class View(NamedTuple):
    """Takes the problem's coordinates to pixels."""

    zoom: float
    shift: complex

    def of(self, shape: Shape) -> Shape:
        return moved(shape, lambda p: p * self.zoom + self.shift, self.zoom)


class Layout(NamedTuple):
    """What all the pictures of one construction share."""

    view: View
    places: Mapping[str, complex]  # of the names


def view_of(shapes: Iterable[Shape], always_whole: Iterable[Shape]) -> View:
    """Fits every point, the circles of `always_whole`, and any other circle that is not large."""

    def box(circles: Iterable[Shape]) -> list[complex]:
        return [
            c.center + c.radius * d
            for c in circles
            if isinstance(c, Circle)
            for d in (1, 1j, -1, -1j)
        ]

    shapes = list(shapes)
    at = np.array([*(p for shape in shapes for p in anchors(shape)), *box(always_whole)] or [0j])
    at = np.r_[at, [s.nearest(at.mean()) for s in shapes if not isinstance(s, Point)]]
    size = max(np.ptp(at.real), np.ptp(at.imag))
    at = np.r_[
        at, box(s for s in shapes if isinstance(s, Circle) and s.radius < WHOLE_CIRCLE * size)
    ]
    spans = np.ptp(at.real) / (WIDTH - 2 * MARGIN), np.ptp(at.imag) / (HEIGHT - 2 * MARGIN)
    zoom = 1 / (max(spans) or 1)
    middle = complex(at.real.min() + at.real.max(), at.imag.min() + at.imag.max()) / 2
    return View(zoom, complex(WIDTH, HEIGHT) / 2 - zoom * middle)


def path_of(shape: Shape, corner: complex) -> np.ndarray:
    """Points a few pixels apart along the part of a curve that may be in view."""
    middle, reach = corner / 2, abs(corner) / 2
    if isinstance(shape, Point):
        return np.array([shape.at])
    if isinstance(shape, Circle):
        half = min(np.pi, 1.6 * reach / shape.radius)
        turns = np.angle(middle - shape.center) + np.linspace(-half, half, 240)
        return shape.center + shape.radius * np.exp(1j * turns)
    low, high = np.clip(shape.along(middle) + np.array([-reach, reach]), *shape.extent)
    return shape.a + np.linspace(low, high, 160) * shape.direction


def _name_places(items: Sequence[Item], corner: complex) -> dict[str, complex]:
    shapes = [item.shape for item in items]
    paths = [path_of(shape, corner) for shape in shapes]
    return name_places([item.name for item in items], shapes, paths, corner)


def draw_items(
    items: Sequence[Item],
    width: int = WIDTH,
    height: int = HEIGHT,
    places: Mapping[str, complex] | None = None,
) -> Drawing:
    """Curves in order, then points, then names, at their `places` or wherever there is room."""
    corner = complex(width, height)
    places = _name_places(items, corner) if places is None else places
    curves: list[Mark] = []
    dots: list[Mark] = []
    names: list[Mark] = []
    for shape, colour, weight, name, key in items:
        if isinstance(shape, Point):
            dots.append(Dot(shape.at, 2 + weight, colour, key))
        elif isinstance(shape, Circle):
            curves.append(Ring(shape.center, shape.radius, colour, weight, key))
        else:
            path = path_of(shape, corner)[[0, -1]]
            curves.append(Stroke(np.stack([path.real, path.imag], 1), colour, weight, key))
        if name in places:
            ink = HELPER_NAME if colour == HELPER else colour
            names.append(Label(places[name], name, FONT, ink, key=key))
    return Drawing(width, height, [*curves, *dots, *names])


def draw_problem(given: Mapping[str, Shape], goal: Sequence[Shape]) -> Drawing:
    """A picture that `construct solve` can read: black givens, a blue goal and no names."""
    view = view_of([*given.values(), *goal], [*given.values(), *goal])
    items = [
        Item(view.of(s), colour, 2)
        for some, colour in ((goal, GOAL), (given.values(), GIVEN))
        for s in some
    ]
    return draw_items(items)


def view_for(construction: Construction) -> View:
    """One view for every stage, so that nothing jumps between them."""
    stated = [*construction.given.values(), *construction.goal]
    return view_of([*construction.objects.values(), *construction.goal], stated)


def layout_of(construction: Construction) -> Layout:
    """Names go where the whole figure leaves them room, so that they never jump."""
    view = view_for(construction)
    corners = [name for name, shape in construction.given.items() if isinstance(shape, Point)]
    self_evident = {a + b for a in corners for b in corners}  # a side AB
    named = [
        Item(view.of(shape), GIVEN, name="" if name in self_evident else name)
        for name, shape in construction.objects.items()
    ]
    goal = [Item(view.of(shape), GOAL) for shape in construction.goal]
    return Layout(view, _name_places([*named, *goal], complex(WIDTH, HEIGHT)))


def object_key(number: int) -> str:
    """How the player finds the marks of one of a construction's objects."""
    return f"object {number}"


def draw_scene(construction: Construction, layout: Layout, scene: Scene) -> Drawing:
    """The givens, the goal, and the part of the construction that a scene shows."""

    def items(names: Collection[str], colour: str, width: float) -> list[Item]:
        return [
            Item(layout.view.of(shape), colour, width, name, object_key(k))
            for k, (name, shape) in enumerate(construction.objects.items())
            if name in names
        ]

    goal = [
        Item(layout.view.of(shape), GOAL if scene.is_finished else UNREACHED, 2.6, key=f"goal {k}")
        for k, shape in enumerate(construction.goal)
    ]
    helpers, new = items({*scene.shown} - {*scene.new}, HELPER, 1.1), items(scene.new, NEW, 2)
    given = items(construction.given, GIVEN, 1.8)
    layers = (helpers, new, goal, given) if scene.is_finished else (goal, helpers, given, new)
    return draw_items([item for layer in layers for item in layer], places=layout.places)


def captioned(drawing: Drawing, text: str) -> Drawing:
    """A drawing with some words beneath it."""
    lines = textwrap.wrap(text, 64, max_lines=4)
    words = [
        Label(complex(8, 14 + HEIGHT + 23 * k), line, 19, GIVEN, False)
        for k, line in enumerate(lines)
    ]
    return replace(drawing, height=HEIGHT + 100, marks=words, insets=[(0j, drawing)])


def pages(pictures: Sequence[Drawing]) -> list[Drawing]:
    """Six steps to a page."""
    return [
        contact_sheet([("", p) for p in pictures[k : k + 6]], 2) for k in range(0, len(pictures), 6)
    ]
