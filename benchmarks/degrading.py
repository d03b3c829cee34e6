"""Ways to spoil a diagram that leave its geometry where it is."""

import io
import zlib

import cv2
import numpy as np
from PIL import Image, ImageFilter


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


def _written_on(image: Image.Image) -> Image.Image:
    """Two notes and a zigzag in pencil, anywhere, in a font that no network saw."""
    pixels = np.array(image.convert("RGB"))
    rng, size = np.random.default_rng(zlib.crc32(pixels.tobytes())), np.array(image.size)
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
    "notes": _written_on,
}
