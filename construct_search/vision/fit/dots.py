"""Finds the centre of a dot from the part of its rim that no stroke hides."""

from collections.abc import Sequence

import numpy as np

from construct_search.vision.carriers import Carrier, fit_circle
from construct_search.vision.fit.walking import Dot, Walks, clearance_of, tint_at
from construct_search.vision.preprocess.ink import GOAL_TINT, Ink, sample

RAYS = 48
ROUGHEST_DOT = 0.32  # pixels of scatter about its circle


def _refit_dot(ink: Ink, guess: complex, strokes: Walks) -> Dot | None:
    """The circle through the parts of a dot's rim that no stroke touches, if they form one."""
    radii = np.arange(0, 6 + 5 * ink.width, 0.25)
    headings = np.exp(2j * np.pi * np.arange(RAYS) / RAYS)
    circle = Carrier(guess)
    for _ in range(3):
        spokes = circle.origin + headings[:, None] * radii
        profile = sample(ink.cover, spokes)
        last = np.maximum((profile < 0.5).argmax(1), 1)
        inside, outside = (profile[np.arange(RAYS), k] for k in (last - 1, last))
        length = radii[last - 1] + 0.25 * (inside - 0.5) / np.maximum(inside - outside, 1e-6)
        rim = circle.origin + headings * length
        clear = (
            (clearance_of(rim, strokes, ()) > ink.width / 2 + 0.9)
            & (outside < 0.5)
            & (inside >= 0.5)
        )
        if clear.sum() < RAYS / 8:
            return None
        clear &= np.abs(length - np.median(length[clear])) < 1.5
        if clear.sum() < RAYS / 8:
            return None
        circle = fit_circle(rim[clear])
        if abs(circle.origin - guess) > 2 + ink.width:
            return None
    scatter = float(np.std(circle.offset(rim[clear])))
    body = circle.origin + headings[clear, None] * np.linspace(0, circle.radius, 6)
    is_round = (
        scatter < ROUGHEST_DOT * (1 if clear.mean() < 0.8 else 1.5)
        and (sample(ink.cover, body[:, :-1]) > 0.5).all()
    )
    if not is_round or (strokes and circle.radius < ink.width / 2 + 0.9) or circle.radius < 1.5:
        return None
    design = np.stack([headings.real, headings.imag, np.ones(RAYS)])[:, clear]
    leverage = np.sqrt(np.trace(np.linalg.inv(design @ design.T)[:2, :2]) / 2)
    error = 2 * max(scatter, 0.08) * leverage
    return Dot(circle.origin, circle.radius, bool(tint_at(ink, body) > GOAL_TINT), error)


def _crowded_dot(ink: Ink, guess: complex, strokes: Walks, radius: float) -> Dot | None:
    """A dot whose rim many strokes hide: ink fills the wedges between them, all round."""
    rings = np.linspace(0.3, 1, 6)[:, None] * (radius - 0.6)
    body = guess + rings * np.exp(2j * np.pi * np.arange(RAYS) / RAYS)
    wedges = body[clearance_of(body, strokes, ()) > ink.width / 2 + 0.3]
    if len(wedges) < 8 or (sample(ink.cover, wedges) > 0.6).mean() < 0.85:
        return None
    if abs(np.exp(1j * np.angle(wedges - guess)).mean()) > 0.85:
        return None
    return Dot(guess, radius, bool(tint_at(ink, wedges) > GOAL_TINT), 0.7)


def refitted_dots(ink: Ink, guesses: Sequence[complex], strokes: Walks) -> list[Dot]:
    """The dots that the pixels bear out, once each."""
    found = [_refit_dot(ink, guess, strokes) for guess in guesses]
    radius = float(np.median([dot.radius for dot in found if dot] or [1 + 1.5 * ink.width]))
    found += [_crowded_dot(ink, guess, strokes, radius) for guess in guesses if strokes]
    dots: list[Dot] = []
    for dot in found:
        if (
            dot
            and dot.radius > 0.6 * radius
            and all(abs(dot.at - d.at) > 1.5 * d.radius for d in dots)
        ):
            dots.append(dot)
    return dots
