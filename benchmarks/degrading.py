"""Ways to spoil a diagram that leave its geometry where it is."""

import io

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


DEGRADATIONS = {"blur": _blurred, "noise": _noisy, "jpeg": _compressed, "wear": _worn}
