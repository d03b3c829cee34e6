"""Ways to spoil a diagram that leave its geometry where it is."""

import io
import sys
import zlib
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from common import ROOT
from PIL import Image, ImageFilter

from construct_search.geometry.shapes import Shape, moved
from puzzle_io.pages import TRIM
from puzzle_io.pictures import open_picture

sys.path.append(str(ROOT / "tests"))
from worksheets import PRINTED_AT, page_for, photograph


def _rng_of(image: Image.Image) -> np.random.Generator:
    """Seeded by the picture, so that each is spoilt in its own way."""
    return np.random.default_rng(zlib.crc32(image.convert("RGB").tobytes()))


def _blurred(image: Image.Image) -> Image.Image:
    return image.filter(ImageFilter.GaussianBlur(1.5))


def _noisy(image: Image.Image) -> Image.Image:
    noise = np.random.default_rng(0).normal(0, 20, (image.height, image.width, 1))
    return Image.fromarray((0.85 * np.asarray(image) + noise).clip(0, 255).astype(np.uint8))


def _compressed(image: Image.Image) -> Image.Image:
    image.save(buffer := io.BytesIO(), "JPEG", quality=20)
    return Image.open(buffer)


def _worn(image: Image.Image) -> Image.Image:
    """A fifth of the page is rubbed out, in patches of two pixels."""
    patches = np.random.default_rng(0).random((image.height // 2, image.width // 2)) < 0.2
    worn = image.copy()
    worn.paste("white", mask=Image.fromarray(patches).resize(image.size))
    return worn


def _lightened(image: Image.Image, kept: np.ndarray) -> Image.Image:
    """With a share of the ink `kept` at each pixel."""
    return Image.fromarray((255 - (255 - np.asarray(image)) * kept[..., None]).astype(np.uint8))


def _copied(image: Image.Image) -> Image.Image:
    """A copier short of toner: soft-edged specks of every size take a sixth of the ink."""
    field = cv2.GaussianBlur(_rng_of(image).normal(size=image.size[::-1]), (0, 0), 1)
    return _lightened(image, (0.5 + 2 * (1 - field / field.std())).clip(0, 1))


def _grainy(image: Image.Image) -> Image.Image:
    """Pencil on rough paper, which takes from a tenth to all of the lead."""
    return _lightened(image, _rng_of(image).uniform(0.1, 1.5, image.size[::-1]).clip(0, 1))


def _creased(image: Image.Image) -> Image.Image:
    """Forty cracks, as in a page that was crumpled."""
    cracks, rng = np.zeros(image.size[::-1], np.uint8), _rng_of(image)
    for start, end in (rng.uniform(-0.2, 1.2, (40, 2, 2)) * image.size).astype(int).tolist():
        cv2.line(cracks, start, end, (255,), 1, cv2.LINE_AA)
    return _lightened(image, 1 - (cracks / 160).clip(0, 1))


def _dithered(image: Image.Image) -> Image.Image:
    """A faded page dithered to eight colours. The restorer was trained on nothing like it."""
    faded = _lightened(image, np.full(image.size[::-1], 0.8))
    return Image.merge("RGB", [band.convert("1").convert("L") for band in faded.split()])


def _photographed(image: Image.Image) -> Image.Image:
    return Image.fromarray(photograph(image, _rng_of(image)))


def _written_on(image: Image.Image) -> Image.Image:
    """Two notes and a zigzag in pencil, anywhere, in a font that no network saw."""
    pixels = np.array(image.convert("RGB"))
    rng, size = _rng_of(image), np.array(image.size)
    pencil, zoom = (int(rng.integers(30, 90)),) * 3, max(image.size) / 640
    for note in rng.choice(NOTES, 2, replace=False):
        at = (size * rng.uniform(0.05, 0.85, 2)).astype(int).tolist()
        font, height = cv2.FONT_HERSHEY_SCRIPT_SIMPLEX, zoom * rng.uniform(0.8, 1.6)
        cv2.putText(pixels, note, at, font, height, pencil, round(zoom), cv2.LINE_AA)
    strokes = np.c_[np.arange(9) * 7, np.arange(9) % 2 * 28] + rng.normal(0, 3, (9, 2))
    zigzag = (size * rng.uniform(0.05, 0.85, 2) + zoom * strokes).astype(np.int32)
    cv2.polylines(pixels, [zigzag], False, pencil, round(zoom), cv2.LINE_AA)
    return Image.fromarray(pixels)


NOTES = ("Name", "try this", "good!", "homework", "why?", "see me", "Monday", "8/10")
DEGRADATIONS = {
    "blur": _blurred,
    "noise": _noisy,
    "jpeg": _compressed,
    "wear": _worn,
    "toner": _copied,
    "grain": _grainy,
    "creases": _creased,
    "dither": _dithered,
    "photo": _photographed,
    "notes": _written_on,
}
IN_PLACE = [name for name in DEGRADATIONS if name != "photo"]  # the true pixels stay true


def spoilt(file: Path, degradation: str | None) -> Path | Image.Image:
    """A picture after one of DEGRADATIONS, or else its file."""
    if not degradation:
        return file
    return DEGRADATIONS[degradation](Image.fromarray(open_picture(file)).convert("RGB"))


class View(NamedTuple):
    """From a picture's pixels to those that its spoilt copy is read in."""

    zoom: float = 1
    shift: complex = 0j

    def of(self, shape: Shape) -> Shape:
        return moved(shape, lambda at: self.zoom * at + self.shift, self.zoom)

    def undone(self, shape: Shape) -> Shape:
        return View(1 / self.zoom, -self.shift / self.zoom).of(shape)


def view_of(file: Path, degradation: str, read_size: tuple[float, float]) -> View:
    """A photograph is read in the pixels of its flat page."""
    if degradation != "photo":
        return View()
    (width, height), zoom = page_for(Image.open(file))
    enlargement = read_size[0] / (width * (1 - 2 * TRIM))
    corner = complex(*PRINTED_AT) - TRIM * complex(width, height)
    return View(zoom * enlargement, corner * enlargement)
