"""Tells which character a patch of ink is, by comparing it with fonts that matplotlib ships."""

import functools
import importlib.util
import string
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from jaxtyping import Float
from PIL import Image, ImageDraw, ImageFont

from construct_search.vision.preprocess.ink import Plane, grown
from construct_search.vision.preprocess.patches import Patch
from puzzle_io import clock

PLAIN = string.ascii_letters + string.digits + "=:/()+-'.,"
GREEK = "αβγθφπ°"
ALPHABET = PLAIN + GREEK + "√"
FONTS = {
    "DejaVuSans": ALPHABET,
    "DejaVuSans-Oblique": string.ascii_letters,
    "DejaVuSans-Bold": string.ascii_uppercase + string.digits,
    "STIXGeneral": ALPHABET,
    "STIXGeneralItalic": string.ascii_letters + GREEK,
    "DejaVuSerif": string.ascii_uppercase + string.digits,
    "cmmi10": string.ascii_letters,
    "cmss10": string.ascii_letters + string.digits,
}
FONT_SIZE = 28
GRID = 16  # cells across the picture of a glyph
BLUR = 1.2  # cells: enough that a stroke's weight and small shifts matter little
NARROWEST = 0.4  # a glyph's box is widened to this aspect, so that a bar stays a bar
ASPECT_COST = 0.12  # likeness lost for a ratio of e between two aspects
_SMOOTHING = np.exp(-((np.subtract.outer(np.arange(GRID), np.arange(GRID)) / BLUR) ** 2) / 2)

Likeness = Float[np.ndarray, "alphabet"]  # a correlation, so at most 1


class _Templates(NamedTuple):
    looks: Float[np.ndarray, "n cells"]
    aspects: Float[np.ndarray, "n"]
    characters: np.ndarray  # indices into the alphabet


def _look(glyph: Plane) -> tuple[np.ndarray, float]:
    """A glyph stretched over the grid, as a unit vector; and the logarithm of its aspect."""
    x, y, width, height = cv2.boundingRect((glyph > glyph.max() / 3).view(np.uint8))
    glyph = glyph[y : y + height, x : x + width]
    down, across = (max(0, round((NARROWEST * max(glyph.shape) - n) / 2)) for n in glyph.shape)
    glyph = cv2.copyMakeBorder(glyph, down, down, across, across, cv2.BORDER_CONSTANT)
    cells = _SMOOTHING @ cv2.resize(glyph, (GRID, GRID), interpolation=cv2.INTER_AREA) @ _SMOOTHING
    look = (cells - cells.mean()).ravel()
    return look / (np.linalg.norm(look) or 1), np.log(width / height)


def _rendered(font: ImageFont.FreeTypeFont, character: str) -> Plane:
    page = Image.new("L", (2 * FONT_SIZE,) * 2)
    ImageDraw.Draw(page).text((FONT_SIZE // 2,) * 2, character, 255, font)
    return np.asarray(page, np.float32)


@functools.cache
@clock.paused()
def _templates() -> _Templates:
    package = importlib.util.find_spec("matplotlib")  # importing it would take longer than reading
    assert package is not None
    folder = Path(str(package.origin)).parent / "mpl-data" / "fonts" / "ttf"
    fonts = [(ImageFont.truetype(folder / f"{n}.ttf", FONT_SIZE), c) for n, c in FONTS.items()]
    grotesque = ImageFont.load_default(FONT_SIZE)  # Pillow's own, which is close to Helvetica
    assert isinstance(grotesque, ImageFont.FreeTypeFont)
    glyphs = [(font, c) for font, characters in [*fonts, (grotesque, PLAIN)] for c in characters]
    looks, aspects = zip(*(_look(_rendered(*glyph)) for glyph in glyphs), strict=True)
    characters = np.array([ALPHABET.index(c) for _, c in glyphs])
    return _Templates(np.array(looks), np.array(aspects), characters)


def likeness_of(patch: Patch, level: Plane) -> Likeness:
    """How like each character of the alphabet a patch is."""
    own = np.zeros((patch.height, patch.width), bool)
    own[patch.rows - patch.top, patch.columns - patch.left] = True
    window = level[patch.top : patch.bottom, patch.left : patch.right]
    look, aspect = _look(np.maximum(window * grown(own, 1), own / np.float32(255)))
    templates = _templates()
    scores = templates.looks @ look - ASPECT_COST * np.abs(templates.aspects - aspect)
    likeness = np.full(len(ALPHABET), -1.0)
    np.maximum.at(likeness, templates.characters, scores)
    return likeness


def best_of(likeness: Likeness, characters: str) -> tuple[str, float]:
    scores = likeness[[ALPHABET.index(c) for c in characters]]
    return characters[int(scores.argmax())], float(scores.max())
