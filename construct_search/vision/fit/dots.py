"""Finds the centre of a solid dot from the part of its rim that no stroke hides."""

from collections.abc import Sequence

import numpy as np

from construct_search.vision.carriers import Carrier, fit_circle
from construct_search.vision.fit.walking import Walk, clearance_of, tint_at
from construct_search.vision.preprocess.ink import GOAL_TINT, Ink, sample
from construct_search.vision.preprocess.rings import HEADINGS, RAYS, STEP, Dot, crossing_half

ROUGHEST = 0.32  # pixels of scatter about its circle; half as much again for a whole rim
MOSTLY_CLEAR = 0.8  # of the rim
SMOOTHEST = 0.08  # pixels: less scatter than this is luck
PAST_STROKE = 0.9  # pixels by which a rim stands clear of a stroke's edge
OFF_RIM = 1.5  # pixels
SMALLEST = 1.5  # pixels of radius
UNDERSIZED = 0.6  # of the other dots' radius: a speck
WEDGE_MARGIN = 0.3  # pixels from a stroke's edge, where the gap between two strokes begins
WEDGE_COVER = 0.6
WEDGES_FILLED = 0.85
ONE_SIDED = 0.85  # mean direction of the wedges: ink on one side alone is a sharp corner
CROWDED_ERROR = 0.7  # pixels


def _clear_rim(ink: Ink, middle: complex, strokes: Sequence[Walk]) -> tuple[np.ndarray, np.ndarray]:
    """Where each ray from a middle leaves the ink, and whether no stroke is there."""
    radii = np.arange(0, 6 + 5 * ink.width, STEP)
    profile = sample(ink.cover, middle + HEADINGS[:, None] * radii)
    first_out = (profile < 1 / 2).argmax(1)
    length = crossing_half(profile, np.maximum(first_out - 1, 0))
    rim = middle + HEADINGS * length
    clear = (first_out > 0) & (clearance_of(rim, strokes, ()) > ink.width / 2 + PAST_STROKE)
    if clear.any():
        clear &= np.abs(length - np.median(length[clear])) < OFF_RIM
    return rim, clear


def _refit_dot(ink: Ink, guess: complex, strokes: Sequence[Walk]) -> Dot | None:
    """The circle through the parts of a dot's rim that no stroke touches, if they form one."""
    circle = Carrier(guess)
    for _ in range(3):
        rim, clear = _clear_rim(ink, circle.origin, strokes)
        if clear.sum() < RAYS / 8:
            return None
        circle = fit_circle(rim[clear])
        if abs(circle.origin - guess) > 2 + ink.width:
            return None
    scatter = float(np.std(circle.offset(rim[clear])))
    body = circle.origin + HEADINGS[clear, None] * np.linspace(0, circle.radius, 6)
    roughest = ROUGHEST if clear.mean() < MOSTLY_CLEAR else 3 * ROUGHEST / 2
    smallest = max(SMALLEST, ink.width / 2 + PAST_STROKE if strokes else 0)
    is_solid = (sample(ink.cover, body[:, :-1]) > 1 / 2).all()
    if scatter > roughest or circle.radius < smallest or not is_solid:
        return None
    design = np.stack([HEADINGS.real, HEADINGS.imag, np.ones(RAYS)])[:, clear]
    leverage = np.sqrt(np.trace(np.linalg.inv(design @ design.T)[:2, :2]) / 2)
    error = 2 * max(scatter, SMOOTHEST) * leverage
    return Dot(circle.origin, circle.radius, bool(tint_at(ink, body) > GOAL_TINT), error)


def _crowded_dot(ink: Ink, guess: complex, strokes: Sequence[Walk], radius: float) -> Dot | None:
    """A dot whose rim many strokes hide: ink fills the wedges between them, all round."""
    if sum(clearance_of(np.array([guess]), [walk], ())[0] < radius for walk in strokes) < 2:
        return None
    body = guess + np.linspace(1 / 3, 1, 6)[:, None] * (radius - 2 * WEDGE_MARGIN) * HEADINGS
    wedges = body[clearance_of(body, strokes, ()) > ink.width / 2 + WEDGE_MARGIN]
    if len(wedges) < RAYS / 6 or (sample(ink.cover, wedges) > WEDGE_COVER).mean() < WEDGES_FILLED:
        return None
    if abs(np.exp(1j * np.angle(wedges - guess)).mean()) > ONE_SIDED:
        return None
    return Dot(guess, radius, bool(tint_at(ink, wedges) > GOAL_TINT), CROWDED_ERROR)


def refitted_dots(
    ink: Ink, guesses: Sequence[complex], rings: Sequence[Dot], strokes: Sequence[Walk]
) -> list[Dot]:
    """The hollow dots, and the solid ones that the pixels bear out, once each."""
    guesses = [g for g in guesses if all(abs(g - ring.at) > ring.radius + 2 for ring in rings)]
    found = [_refit_dot(ink, guess, strokes) for guess in guesses]
    radii = [dot.radius for dot in [*found, *rings] if dot]
    radius = float(np.median(radii or [1 + 3 * ink.width / 2]))
    if strokes and not rings:
        missed = [guess for guess, dot in zip(guesses, found, strict=True) if not dot]
        found += [_crowded_dot(ink, guess, strokes, radius) for guess in missed]
    dots = list(rings)
    for dot in filter(None, found):
        is_new = all(abs(dot.at - old.at) > 3 * old.radius / 2 for old in dots)
        if is_new and dot.radius > UNDERSIZED * radius:
            dots.append(dot)
    return dots
