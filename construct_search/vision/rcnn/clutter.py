"""What a used worksheet has beside its geometry: marks, lettering, and a pupil's stray ink."""

import cmath
import itertools
import string
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import matplotlib
import numpy as np
from jaxtyping import Complex, UInt8
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from construct_search.geometry.crossings import meeting_points
from construct_search.geometry.shapes import Shape, Straight
from construct_search.render.diagram import HEIGHT, WIDTH

Rng = np.random.Generator
Layer = UInt8[np.ndarray, "height width"]  # how much of each pixel is inked
Path2D = Complex[np.ndarray, " points"]

FONTS = ("DejaVuSans", "DejaVuSerif-Italic", "DejaVuSans-Bold", "STIXGeneral", "cmmi10", "cmss10")
GLYPHS = string.ascii_letters + 2 * string.digits + "=+?()/    "
_SUBPIXEL_BITS = 4


class Clutter(NamedTuple):
    kind: str  # mark, label or stray
    layer: Layer


def _stroked(paths: Sequence[Path2D], width: float) -> Layer:
    layer = np.zeros((HEIGHT, WIDTH), np.uint8)
    fixed = [(np.c_[p.real, p.imag] * 2**_SUBPIXEL_BITS).astype(np.int32) for p in paths]
    return cv2.polylines(layer, fixed, False, (255,), round(width), cv2.LINE_AA, _SUBPIXEL_BITS)


def _anywhere(rng: Rng) -> complex:
    return complex(rng.uniform(0.05, 0.95) * WIDTH, rng.uniform(0.05, 0.95) * HEIGHT)


def _ticks(rng: Rng, line: Straight) -> list[Path2D]:
    middle, count = (line.a + line.b) / 2, rng.integers(1, 4)
    half = rng.uniform(5, 11) * cmath.rect(1, rng.uniform(1.1, 2))
    return [middle + line.direction * (5 * k + half * np.array([-1, 1])) for k in range(count)]


def _angle_mark(rng: Rng, at: complex, first: Straight, second: Straight) -> list[Path2D]:
    u, v = (side.direction * (-1 if side.ends[1:] == (at,) else 1) for side in (first, second))
    if rng.random() < 0.3:
        return [at + rng.uniform(10, 20) * np.array([u, u + v, v])]
    arc, radius = u * np.exp(1j * cmath.phase(v / u) * np.linspace(0, 1, 20)), rng.uniform(18, 50)
    return [at + (radius + 5 * k) * arc for k in range(rng.integers(1, 3))]


def _marks(rng: Rng, shapes: Sequence[Shape]) -> Iterator[list[Path2D]]:
    lines = [shape for shape in shapes if isinstance(shape, Straight)]
    yield from (_ticks(rng, line) for line in lines if line.kind == "segment")
    for first, second in itertools.combinations(lines, 2):
        yield from (
            _angle_mark(rng, at, first, second) for at in meeting_points(first, second, WIDTH)
        )


def font_file(rng: Rng) -> Path:
    return Path(matplotlib.get_data_path(), "fonts", "ttf", f"{rng.choice(FONTS)}.ttf")


def _lettering(rng: Rng) -> Layer:
    """A few characters at a slant, often too large or too joined up to be known as text."""
    file = font_file(rng)
    text = "".join(rng.choice(list(GLYPHS), rng.integers(1, 9)))
    image, at = Image.new("L", (WIDTH, HEIGHT)), _anywhere(rng)
    font = ImageFont.truetype(file, 18 * 4 ** rng.random())
    ImageDraw.Draw(image).text((at.real, at.imag), text, 255, font, anchor="mm")
    return np.asarray(
        image.rotate(rng.normal(0, 12), Image.Resampling.BILINEAR, center=(at.real, at.imag))
    )


def _freehand(rng: Rng) -> Path2D:
    """A wandering line, a run of loops as in handwriting, or a patch that was scratched out."""
    t = np.linspace(0, 1, 300)

    def wavering(smoothness: float) -> Path2D:
        noise = ndimage.gaussian_filter1d(rng.normal(size=(len(t), 2)), smoothness, 0) @ [1, 1j]
        return noise / np.abs(noise).max()

    beats, size = np.cumsum(rng.uniform(0.05, 0.25) * (1 + wavering(8).real)), rng.uniform(25, 70)
    match rng.integers(3):
        case 0:
            path = size * wavering(rng.uniform(8, 22))
        case 1:
            path = 2.5 * size * t + rng.uniform(5, 13) * (np.exp(1j * beats) * (1 + wavering(5)))
        case _:
            path = size * (t + 0.5j * np.sin(beats) * (1 + wavering(10).real / 2))
    return _anywhere(rng) + (path - path.mean()) * cmath.rect(1, rng.normal(0, 0.6))


def _smudge(rng: Rng) -> Layer:
    at, size = _anywhere(rng), rng.uniform(4, 12)
    blot = at + size * (rng.normal(size=(8, 2)) @ [1, 1j])
    return _stroked([blot], rng.uniform(4, 9))


def random_clutter(rng: Rng, shapes: Sequence[Shape], width: float) -> list[Clutter]:
    """For a diagram of these shapes, drawn with a pen of this width."""
    marks = [paths for paths in _marks(rng, shapes) if rng.random() < 0.25][:4]
    clutter = [Clutter("mark", _stroked(paths, min(width, 2))) for paths in marks]
    clutter += [Clutter("label", _lettering(rng)) for _ in range(rng.integers(4))]
    for _ in range(rng.integers(4)):
        is_smudge = rng.random() < 0.15
        layer = _smudge(rng) if is_smudge else _stroked([_freehand(rng)], rng.uniform(0.6, 2.6))
        clutter.append(Clutter("stray", layer))
    return clutter
