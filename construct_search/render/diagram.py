"""Draws shapes and their names in a frame."""

import cmath
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from construct_search.geometry.shapes import Circle, Point, Shape, Straight, anchors, moved
from construct_search.render.naming import LETTER_WIDTH, SAMPLE_SPACING, Places, name_places
from puzzle_io.drawing import Dot, Drawing, Label, Mark, Ring, Stroke

GIVEN, GOAL = "#000000", "#1446e0"
WIDTH, HEIGHT, MARGIN, FONT = 640, 480, 40, 15  # pixels
DOT = 2  # pixels by which a point's radius exceeds the width of its curves
ARC_STEP = 0.05  # radians: a chord this long strays a tenth of a pixel on a radius of 300


@dataclass(frozen=True)
class Arc:
    """Part of a circle, which reaches as far before `middle` as `end` lies after it."""

    center: complex
    middle: complex
    end: complex

    def path(self, step: float = ARC_STEP) -> Places:
        """Places along it, at most `step` radians apart."""
        spoke = self.middle - self.center
        half = abs(cmath.phase((self.end - self.center) * spoke.conjugate()))
        count = 1 + int(half / step)
        return self.center + spoke * np.exp(np.arange(-count, count + 1) * (1j * half / count))


@dataclass(frozen=True)
class Inscription:
    """Words with their middle at one place, which run in a direction."""

    at: complex
    along: complex
    text: str
    size: float


Piece = Shape | Arc | Inscription


class Item(NamedTuple):
    """One object to draw, in pixels."""

    shape: Shape
    colour: str
    width: float = 1.3
    name: str = ""


class View(NamedTuple):
    """Takes the problem's coordinates to pixels."""

    zoom: float
    shift: complex

    def of(self, shape: Shape) -> Shape:
        return moved(shape, lambda p: p * self.zoom + self.shift, self.zoom)


class Box(NamedTuple):
    middle: complex
    size: complex

    def zoom_to_fit(self, room: complex) -> float:
        return 1 / (max(self.size.real / room.real, self.size.imag / room.imag) or 1)

    def view(self, zoom: float, corner: complex) -> View:
        """With the box in the middle of a frame."""
        return View(zoom, corner / 2 - zoom * self.middle)


def extremes(piece: Piece) -> Iterable[complex]:
    """Places that must be in view for a piece to be."""
    match piece:
        case Arc():
            return piece.path()
        case Inscription(at):
            return [at]
        case Circle(center, radius):
            return [center + radius * direction for direction in (1, 1j, -1, -1j)]
    return anchors(piece)


def box_of(pieces: Iterable[Piece]) -> Box:
    """The least box around some pieces, which an endless one need only pass through."""
    pieces = list(pieces)
    at = np.array([p for piece in pieces for p in extremes(piece)] or [0j])
    lines = [piece for piece in pieces if isinstance(piece, Straight) and not piece.ends]
    at = np.r_[at, [line.foot(at.mean()) for line in lines]]
    low, high = complex(at.real.min(), at.imag.min()), complex(at.real.max(), at.imag.max())
    return Box((low + high) / 2, high - low)


def path_of(shape: Piece, corner: complex) -> Places:
    """Points a few pixels apart along the part of a curve that may be in view."""
    middle, reach = corner / 2, abs(corner) / 2
    match shape:
        case Point(at):
            return np.array([at])
        case Arc():
            return shape.path()
        case Inscription(at, along, text, size):
            return at + along * LETTER_WIDTH * size * len(text) * np.array([-1, 1]) / 2
        case Circle(center, radius):
            half = np.pi * min(1, reach / (2 * radius))  # a chord is at least 2 / π of its arc
            return center + radius * np.exp(
                1j * (np.angle(middle - center) + np.linspace(-half, half, 240))
            )
    low, high = np.clip(shape.along(middle) + np.array([-reach, reach]), *shape.extent)
    return shape.a + np.linspace(low, high, 160) * shape.direction


def samples_of(piece: Piece, corner: complex, em: float) -> Places:
    """Evenly spaced places on the part of a piece that is in view."""
    path = path_of(piece, corner)
    if len(path) > 1:
        lengths = np.r_[0, np.abs(np.diff(path)).cumsum()]
        count = 2 + int(min(lengths[-1], np.pi * abs(corner)) / (SAMPLE_SPACING * em))
        path = np.interp(np.linspace(0, lengths[-1], count), lengths, path)
    off = path - corner / 2
    return path[(np.abs(off.real) < corner.real / 2) & (np.abs(off.imag) < corner.imag / 2)]


def mark_of(piece: Piece, corner: complex, colour: str, width: float, dashed: bool = False) -> Mark:
    """One piece, in a frame whose far corner is `corner`."""
    if isinstance(piece, Point):
        return Dot(piece.at, DOT + width, colour)
    if isinstance(piece, Inscription):
        degrees = math.degrees(cmath.phase(piece.along))
        return Label(piece.at, piece.text, piece.size, colour, halo=True, degrees=degrees)
    if isinstance(piece, Circle):
        return Ring(piece.center, piece.radius, colour, width, dashed=dashed)
    path = piece.path() if isinstance(piece, Arc) else path_of(piece, corner)[[0, -1]]
    return Stroke(np.stack([path.real, path.imag], 1), colour, width, dashed=dashed)


def draw_items(items: Sequence[Item], width: int = WIDTH, height: int = HEIGHT) -> Drawing:
    """Curves in order, then points, then names wherever there is room."""
    corner = complex(width, height)
    items = sorted(items, key=lambda item: isinstance(item.shape, Point))
    marks = [mark_of(item.shape, corner, item.colour, item.width) for item in items]
    if named := [item for item in reversed(items) if item.name]:
        paths = {item.shape: samples_of(item.shape, corner, FONT) for item in items}
        own = {item.name: paths[item.shape] for item in named}
        places = name_places(own, [*paths.values()], corner, FONT)
        marks += [Label(places[i.name], i.name, FONT, i.colour) for i in named if i.name in places]
    return Drawing(width, height, marks)


def draw_problem(given: Mapping[str, Shape], goal: Sequence[Shape]) -> Drawing:
    """A picture that `construct solve` can read: black givens, a blue goal and no names."""
    box, corner = box_of([*given.values(), *goal]), complex(WIDTH, HEIGHT)
    view = box.view(box.zoom_to_fit(corner - 2 * MARGIN * (1 + 1j)), corner)
    layers = (goal, GOAL), (given.values(), GIVEN)
    return draw_items([Item(view.of(s), colour, 2) for some, colour in layers for s in some])
