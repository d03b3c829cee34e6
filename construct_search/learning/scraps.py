"""Seeded scraps of diagrams, before and after wear, for the restorer to learn from."""

import cmath
import colorsys
from collections.abc import Iterator

import cv2
import numpy as np
from jaxtyping import Float, UInt8
from PIL import Image, ImageDraw, ImageFont

from construct_search.vision.rcnn.clutter import GLYPHS, Rng, font_file

ACROSS = 64
SOUND_SHARE = 0.1  # of the scraps, which have no wear
Cover = Float[np.ndarray, "rows columns"]
Layer = tuple[Cover, Float[np.ndarray, "3"]]  # with the share of each colour that its ink absorbs

_AT = (np.arange(ACROSS) + 1j * np.arange(ACROSS)[:, None]).astype(np.complex64)
_MIDDLE = ACROSS / 2 * (1 + 1j)


def _within(distance: np.ndarray, reach: float) -> Cover:
    return (reach + 1 / 2 - distance).clip(0, 1)


def _near(rng: Rng, at: complex, reach: float) -> complex:
    return at + complex(*rng.uniform(-reach, reach, 2))


def _stroke(rng: Rng, at: complex, width: float, dashed_share: float = 0.12) -> Cover:
    """A line, a ray or an arc through a point; sometimes dashed, or as short as a tick."""
    local = (_AT - at) * cmath.rect(1, rng.uniform(0, cmath.tau))
    along, aside = local.real, local.imag
    if is_round := rng.random() < 0.3:
        radius = 16 * 16 ** rng.random()
        local = radius + local * 1j
        along, aside = radius * np.angle(local), np.abs(local) - radius
    cover = _within(np.abs(aside), width / 2)
    if rng.random() < dashed_share:
        gap = 1 + width * rng.uniform(1.2, 3)
        dash = gap * rng.uniform(0.8, 2.2)
        cover *= _within(np.abs(along % (dash + gap) - (dash + gap) / 2), dash / 2)
    elif rng.random() < 0.06:
        cover *= _within(np.abs(along), rng.uniform(4, 10))
    return cover * _within(-along, 0) if not is_round and rng.random() < 0.6 else cover


def _letters(rng: Rng) -> Cover:
    image, at = Image.new("L", (ACROSS, ACROSS)), _near(rng, _MIDDLE, 18)
    text = "".join(rng.choice(list(GLYPHS + 6 * "°"), rng.integers(1, 5)))
    font = ImageFont.truetype(font_file(rng), rng.uniform(13, 28))
    ImageDraw.Draw(image).text((at.real, at.imag), text, 255, font, "mm")
    return np.asarray(image) / np.float32(255)


def _layers(rng: Rng, width: float) -> Iterator[Layer]:
    """A few strokes that meet, most often in a dot, and others that pass by."""
    hue = float(rng.choice([rng.uniform(0.55, 0.7), rng.random()]))
    black = np.full(3, rng.choice([1, rng.uniform(0.6, 1)]))
    colour = 1 - np.array(colorsys.hsv_to_rgb(hue, *np.minimum(1, rng.uniform(0.6, 1.2, 2))))
    inks, odds = [black, colour, black * rng.uniform(0.25, 0.5)], [0.6, 0.34, 0.06]
    at = _near(rng, _MIDDLE, 11)
    for _ in range(rng.choice(6, p=[0.06, 0.28, 0.3, 0.2, 0.11, 0.05])):
        through = at if rng.random() < 0.8 else _near(rng, _MIDDLE, 16)
        pen = width * rng.choice([1, 1, rng.uniform(0.6, 1.3)])
        yield _stroke(rng, through, pen), rng.choice(inks, p=odds)
    if rng.random() < 0.7:
        radius, distance = 1 + min(width, 3.5) * rng.uniform(1.2, 2.4), np.abs(_AT - at)
        yield _within(distance, radius), rng.choice(inks, p=odds)
        if rng.random() < 0.45 and radius > width + 1.5:
            yield _within(distance, radius - width * rng.uniform(0.8, 1.1)), np.zeros(3)
    if rng.random() < 0.15:
        yield _letters(rng), black


def _kept(rng: Rng, width: float) -> Cover:
    """The share of the ink that is left, after specks of any size and hardness, or cracks."""
    if rng.random() < 0.25:
        cracks = [_stroke(rng, _near(rng, _MIDDLE, 14), rng.uniform(1, 3), 0) for _ in range(3)]
        return 1 - np.max(cracks[: rng.integers(1, 4)], 0)
    field: Cover = rng.standard_normal((ACROSS, ACROSS), np.float32)
    if (kind := rng.random()) < 0.25:
        field = np.roll(field[::2, ::2].repeat(2, 0).repeat(2, 1), rng.integers(2, size=2), (0, 1))
    elif kind < 0.8:
        field = cv2.GaussianBlur(field, (0, 0), rng.uniform(0.5, 0.8 + width / 4))
    hardness = 0.3 * 30 ** rng.random()
    return (1 / 2 + hardness * (rng.uniform(0.5, 1.6) - field / field.std())).clip(0, 1)


def _pair(rng: Rng) -> UInt8[np.ndarray, "2 rows columns 3"]:
    width = 1.4 + 3.6 * rng.random() ** 2.5
    sound = np.zeros((ACROSS, ACROSS, 3), np.float32)
    for cover, ink in _layers(rng, width):
        sound += cover[..., None] * (ink.astype(np.float32) - sound)
    is_sound = rng.random() < SOUND_SHARE
    pair = [sound if is_sound else sound * _kept(rng, width)[..., None], sound]
    if rng.random() < 0.2:
        blur = rng.uniform(0.3, 1.0)
        pair = [cv2.GaussianBlur(picture, (0, 0), blur) for picture in pair]
    if rng.random() < 0.2:
        pair[0] = pair[0] + rng.normal(0, rng.uniform(0, 0.03), (ACROSS, ACROSS, 1))
    worn, sound = np.rint(255 * np.clip(pair, 0, 1)).astype(np.uint8)
    if rng.random() < 0.2:
        _, file = cv2.imencode(".jpg", worn, (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(50, 95))))
        worn = np.asarray(cv2.imdecode(file, cv2.IMREAD_COLOR))
    return np.stack([worn, sound])


def examples(count: int, seed: int) -> dict[str, UInt8[np.ndarray, "count rows columns 3"]]:
    """How much of each colour the ink absorbs, out of 255."""
    rng = np.random.default_rng(seed)
    pairs = np.stack([_pair(rng) for _ in range(count)])
    return {"worn": pairs[:, 0], "sound": pairs[:, 1]}
