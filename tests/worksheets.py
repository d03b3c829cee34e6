"""Seeded worksheets, drawn by matplotlib in many styles, with what a reader should find in them."""

import cmath
from dataclasses import dataclass, field

import cv2
import numpy as np
from matplotlib import patches
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image
from scipy.spatial.transform import Rotation

from construct_search import Circle, Point, Straight
from construct_search.geometry.shapes import moved

# The reader has no templates from these, except the first.
FONTS = ("DejaVu Sans", "DejaVu Serif", "DejaVu Sans Mono", "cmr10")
LETTERS = "ABCDEFGHKMNPQRST"


@dataclass
class Scene:
    """A figure about the origin, within the unit disc."""

    given: list
    goal: list
    helpers: list = field(default_factory=list)
    ticks: list = field(default_factory=list)  # (end, end, count)
    angles: list = field(default_factory=list)  # (vertex, on a side, on the other, arcs, degrees)


@dataclass
class Style:
    size: int = 640
    width: float = 2.0
    dot: float = 4.0
    is_hollow: bool = False
    colour: str = "#1040e0"
    is_dashed: bool = False
    mark_colour: str = "black"
    helper_colour: str = "#d0d0d0"
    font: str = FONTS[0]
    font_size: float = 18
    is_lettered: bool = True
    has_arrows: bool = False
    caption: str = ""


def segment(a, b):
    return Straight("segment", a, b)


def _corners(rng):
    return [cmath.rect(0.9, k * 2.09 + rng.uniform(-0.3, 0.3)) for k in range(3)]


def _triangle(a, b, c):
    return [Point(a), Point(b), Point(c), segment(a, b), segment(b, c), segment(c, a)]


def median(rng):
    a, b, c = _corners(rng)
    middle, count = (a + b) / 2, int(rng.integers(1, 4))
    ticks = [(a, middle, count), (middle, b, count)]
    return Scene(_triangle(a, b, c), [segment(c, middle)], ticks=ticks)


def altitude(rng):
    a, b, c = _corners(rng)
    foot = segment(a, b).foot(c)
    return Scene(_triangle(a, b, c), [segment(c, foot)], angles=[(foot, b, c, 0, 90)])


def bisector(rng):
    at, half, arcs = -0.6, rng.uniform(0.35, 0.7), int(rng.integers(1, 3))
    first, middle, last = (at + cmath.rect(1.25, k * half) for k in (-1, 0, 1))
    given = [Point(at), Straight("ray", at, first), Straight("ray", at, last)]
    angles = [(at, first, middle, arcs, None), (at, middle, last, arcs, None)]
    return Scene(given, [Straight("ray", at, middle)], angles=angles)


def printed_angle(rng):
    at, degrees = -0.6 - 0.3j, int(rng.choice([45, 54, 60, 72, 75]))
    first, last = at + 1.3, at + cmath.rect(1.2, np.radians(degrees))
    given = [Point(at), Straight("ray", at, first)]
    return Scene(given, [Straight("ray", at, last)], angles=[(at, first, last, 1, degrees)])


def circumcircle(rng):
    corners = _corners(rng)
    return Scene(_triangle(*corners), [Circle(0j, 0.9)])


def tangent(rng):
    centre, radius, at = 0.35, rng.uniform(0.35, 0.55), -0.9
    touch = centre - cmath.rect(radius, np.arccos(radius / (centre - at)))
    given = [Point(centre), Circle(centre, radius), Point(at)]
    goal = [Straight("ray", at, at + 1.4 * (touch - at))]
    return Scene(given, goal, [segment(centre, touch)], angles=[(touch, at, centre, 0, 90)])


def parallel(rng):
    offset = rng.uniform(0.2, 0.4) * 1j
    given = [
        Straight("line", -0.85 - offset, 0.85 - offset),
        Point(offset + rng.uniform(-0.4, 0.4)),
    ]
    return Scene(given, [Straight("line", -0.8 + offset, 0.8 + offset)])


def centroid(rng):
    a, b, c = _corners(rng)
    helpers = [segment(a, (b + c) / 2), segment(b, (a + c) / 2)]
    return Scene(_triangle(a, b, c), [Point((a + b + c) / 3)], helpers)


SCENES = (median, altitude, bisector, printed_angle, circumcircle, tangent, parallel, centroid)


def random_style(rng):
    size = int(rng.uniform(300, 900))
    width = float(np.clip(size / 320 * rng.uniform(0.6, 1.4), 1.1, 4))
    is_hollow, is_dashed = rng.random() < 0.4, rng.random() < 0.3
    return Style(
        size=size,
        width=width,
        dot=(2 + 1.2 * width if is_hollow else 1.5 + width) * rng.uniform(1, 1.2),
        is_hollow=is_hollow,
        colour=rng.choice(["#0000ff", "#1040e0", "#5aa0ff", "#d01010"] + 3 * is_dashed * ["black"]),
        is_dashed=is_dashed,
        mark_colour=rng.choice(["black", "#999999"]),
        helper_colour=rng.choice(["#d9d9d9", "#aaaaaa"]),
        font=rng.choice(FONTS),
        font_size=10 + size / 60 * rng.uniform(0.6, 1.2),
        is_lettered=rng.random() < 0.7,
        has_arrows=rng.random() < 0.3,
        caption=rng.choice(["", "", "3. Construct the line shown, for 10 points.", "Fig. 2"]),
    )


class _Sheet:
    """Draws in pixels, with y downwards."""

    def __init__(self, style):
        self.style = style
        self.figure = Figure((style.size / 72, int(0.8 * style.size) / 72), 72)
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        width, height = FigureCanvasAgg(self.figure).get_width_height()
        self.axes.set(xlim=(0, width), ylim=(height, 0))
        self.axes.axis("off")

    def path(self, points, colour, width=None, is_dashed=False):
        self.axes.plot(
            *(np.real(points), np.imag(points)),
            color=colour,
            lw=width or self.style.width,
            ls=(0, (4, 2.5)) if is_dashed else "-",
            solid_capstyle="butt",
            snap=False,
        )

    def text(self, at, text):
        font = {"family": self.style.font, "size": self.style.font_size}
        if self.style.font == "cmr10" and "°" in text:
            font["family"] = "DejaVu Serif"
        self.axes.text(at.real, at.imag, text, font, ha="center", va="center")

    def arrow(self, tip, direction, colour):
        size = 3 + 3 * self.style.width
        corners = tip + direction * size * np.array([0.3, -1 + 0.4j, -1 - 0.4j])
        self.axes.fill(corners.real, corners.imag, color=colour, lw=0)

    def shape(self, shape, colour, is_dashed=False):
        style = self.style
        if isinstance(shape, Point):
            rim = style.width * style.is_hollow
            face = "white" if style.is_hollow else colour
            at = shape.at.real, shape.at.imag
            dot = patches.Circle(at, style.dot - rim / 2, fc=face, ec=colour, lw=rim, zorder=5)
            self.axes.add_patch(dot)
        elif isinstance(shape, Circle):
            turns = np.exp(2j * np.pi * np.linspace(0, 1, 400))
            self.path(shape.center + shape.radius * turns, colour, is_dashed=is_dashed)
        else:
            self.path([shape.a, shape.b], colour, is_dashed=is_dashed)
            for tip, sign in ((shape.a, -1), (shape.b, 1)):
                if style.has_arrows and tip not in shape.ends:
                    self.arrow(tip, sign * shape.direction, colour)

    def ticks(self, a, b, count):
        width, along = min(self.style.width, 2), segment(a, b).direction
        for k in np.arange(count) - (count - 1) / 2:
            middle = (a + b) / 2 + k * (2 + 1.3 * width) * along
            half = (3 + 1.5 * self.style.width) * 1j * along
            self.path([middle - half, middle + half], self.style.mark_colour, width)

    def angle(self, at, first, second, arcs, degrees, further):
        style, (u, v) = self.style, (segment(at, p).direction for p in (first, second))
        width, sweep = min(style.width, 2), np.angle(v / u)
        if not arcs:
            side = 4 + style.size / 60
            self.path(at + side * np.array([u, u + v, v]), style.mark_colour, width)
        radius = style.size / 14 * (1 + 0.3 * further)
        for k in range(arcs):
            turns = np.exp(1j * sweep * np.linspace(0, 1, 40))
            self.path(at + (radius + k * (2 + 1.5 * width)) * u * turns, style.mark_colour, width)
        if arcs and degrees:
            self.text(
                at + (radius + 1.6 * style.font_size) * u * cmath.exp(0.5j * sweep), f"{degrees}°"
            )

    def letter(self, at, letter, curves):
        places = at + (self.style.dot + 0.8 * self.style.font_size) * 1j ** np.linspace(0, 4, 17)
        self.text(max(places, key=lambda p: min(abs(c.nearest(p) - p) for c in curves)), letter)

    def image(self):
        self.figure.canvas.draw()
        return Image.fromarray(np.asarray(self.figure.canvas.buffer_rgba())).convert("RGB")


def worksheet(make_scene, style, rng):
    """The picture, the scene in its pixels, and the letter of each lettered point."""
    zoom, plain = 0.33 * style.size, make_scene(rng)
    turn = zoom * cmath.exp(2j * np.pi * rng.random())

    def placed(p):
        return complex(0.5, 0.38) * style.size + turn * p

    scene = Scene(
        *(
            [moved(s, placed, zoom) for s in part]
            for part in (plain.given, plain.goal, plain.helpers)
        ),
        [(placed(a), placed(b), count) for a, b, count in plain.ticks],
        [(*map(placed, angle[:3]), *angle[3:]) for angle in plain.angles],
    )
    sheet = _Sheet(style)
    for shape in scene.helpers:
        sheet.shape(shape, style.helper_colour)
    for further, angle in enumerate(scene.angles):
        sheet.angle(*angle, further)
    for shape in scene.goal:
        sheet.shape(shape, style.colour, style.is_dashed)
    for shape in scene.given:
        sheet.shape(shape, "black")
    for tick in scene.ticks:
        sheet.ticks(*tick)
    points = [s.at for s in scene.given if isinstance(s, Point) and style.is_lettered]
    letters = dict(zip(points, map(str, rng.permutation(list(LETTERS))), strict=False))
    curves = [s for s in scene.given + scene.goal + scene.helpers if not isinstance(s, Point)]
    for at, letter in letters.items():
        sheet.letter(at, letter, curves)
    sheet.text(complex(0.5, 0.77) * style.size, style.caption)
    return sheet.image(), scene, letters


def random_worksheet(seed):
    rng = np.random.default_rng(seed)
    style, make_scene = random_style(rng), SCENES[seed % len(SCENES)]
    if make_scene is centroid and style.colour == "black":  # a point cannot be dashed
        style.colour = Style.colour
    return worksheet(make_scene, style, rng)


PRINTED_AT = 20, 10


def page_for(image):
    """The size of the A4 page that a picture is printed on, and the picture's zoom there."""
    size = round(1.1 * image.width), round(1.1 * image.width * 210 / 297)
    return size, min(1, 0.95 * size[1] / image.height)


def photograph(image, rng, size=(1600, 1200)):
    """The picture printed across an A4 page, on a table, seen askew under a soft shadow."""
    page_size, zoom = page_for(image)
    page = Image.new("RGB", page_size, "white")
    page.paste(image.resize((round(zoom * image.width), round(zoom * image.height))), PRINTED_AT)
    flat = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * page.size
    turn = Rotation.from_euler("xyz", rng.uniform(-0.35, 0.35, 3))
    seen = turn.apply(np.c_[flat / page.width - flat[2] / page.width / 2, np.zeros(4)])
    corners = 0.85 * size[0] * seen[:, :2] / (1.4 + seen[:, 2:]) + np.divide(size, 2)
    view = cv2.getPerspectiveTransform(np.float32(flat), np.float32(corners))
    pixels = cv2.warpPerspective(np.asarray(page), view, size, borderValue=(120, 90, 60))
    y, x = np.mgrid[: size[1], : size[0]]
    shadow = 0.75 + 0.15 * np.tanh((x + rng.uniform(-1, 1) * y - size[0] / 2) / 60)
    lit = cv2.GaussianBlur(pixels, (0, 0), 0.8) * shadow[..., None] * [1, 0.97, 0.9]
    return (lit + rng.normal(0, 2.5, lit.shape)).clip(0, 255).astype(np.uint8)
