"""Finds the centre of a solid dot from the part of its rim that no stroke hides."""

import itertools
from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from construct_search.vision.carriers import Carrier, crossings, fit_circle
from construct_search.vision.fit.walking import Walk, clearance_of, tint_at
from construct_search.vision.preprocess.ink import GOAL_TINT, Ink, sample
from construct_search.vision.preprocess.rings import HEADINGS, RAYS, STEP, Dot, crossing_half

ROUGHEST = 0.32  # pixels of scatter about its circle; half as much again for a whole rim
RESTORED_SOLIDITY = 0.9  # of a dot's body
RESTORED_ERROR = 0.2  # pixels: a dot that was restored may be round, and yet out of place
MOSTLY_CLEAR = 0.8  # of the rim
SMOOTHEST = 0.08  # pixels: less scatter than this is luck
PAST_STROKE = 0.9  # pixels by which a rim stands clear of a stroke's edge
OFF_RIM = 1.5  # pixels
SMALLEST = 1.5  # pixels of radius
UNDERSIZED = 0.6  # of the other dots' radius: a speck
UNDERSIZED_RING = 0.75
TAIL = 0.12  # share of the way round a ring that other ink touches
WEDGE_MARGIN = 0.3  # pixels from a stroke's edge, where the gap between two strokes begins
WEDGE_COVER = 0.6
WEDGES_FILLED = 0.85
ONE_SIDED = 0.85  # mean direction of the wedges: ink on one side alone is a sharp corner
ARROW_REACH = 5  # radii
POINTED = 1.45  # the length of an arrowhead over half its width, at least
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
    solidity = (sample(ink.cover, body[:, :-1]) > 1 / 2).mean()
    is_solid = solidity >= (RESTORED_SOLIDITY if ink.is_restored else 1)
    if scatter > ink.roughness * roughest or circle.radius < smallest or not is_solid:
        return None
    design = np.stack([HEADINGS.real, HEADINGS.imag, np.ones(RAYS)])[:, clear]
    leverage = np.sqrt(np.trace(np.linalg.inv(design @ design.T)[:2, :2]) / 2)
    error = max(2 * max(scatter, SMOOTHEST) * leverage, RESTORED_ERROR * ink.is_restored)
    return Dot(circle.origin, circle.radius, bool(tint_at(ink, body) > GOAL_TINT), error)


def _passing(strokes: Sequence[Walk], at: complex, reach: float) -> list[Walk]:
    return [walk for walk in strokes if clearance_of(np.array([at]), [walk], ())[0] < reach]


def _crowded_dot(ink: Ink, guess: complex, strokes: Sequence[Walk], radius: float) -> Dot | None:
    """A dot whose rim many strokes hide: ink fills the wedges between them, all round."""
    pairs = itertools.combinations(_passing(strokes, guess, radius), 2)
    meetings = [at for first, second in pairs for at in crossings(first.carrier, second.carrier)]
    if not (meetings := [at for at in meetings if abs(at - guess) < radius]):
        return None
    guess = complex(np.median(np.real(meetings)), np.median(np.imag(meetings)))
    body = guess + np.linspace(1 / 3, 1, 6)[:, None] * (radius - 2 * WEDGE_MARGIN) * HEADINGS
    wedges = body[clearance_of(body, strokes, ()) > ink.width / 2 + WEDGE_MARGIN]
    if len(wedges) < RAYS / 6 or (sample(ink.cover, wedges) > WEDGE_COVER).mean() < WEDGES_FILLED:
        return None
    if abs(np.exp(1j * np.angle(wedges - guess)).mean()) > ONE_SIDED:
        return None
    return Dot(guess, radius, bool(tint_at(ink, wedges) > GOAL_TINT), CROWDED_ERROR)


def _is_arrowhead(ink: Ink, dot: Dot, strokes: Sequence[Walk]) -> bool:
    """Whether a blob at the end of one line tapers to a tip, farther than a dot would reach."""
    through = _passing(strokes, dot.at, dot.radius)
    if len(through) != 1 or through[0].carrier.radius:
        return False
    along = np.arange(-ARROW_REACH * dot.radius, ARROW_REACH * dot.radius, STEP)
    across = np.arange(-dot.radius - 1, dot.radius + 1, STEP)
    grid = dot.at + through[0].carrier.direction * (along[:, None] + 1j * across)
    widths = STEP * sample(ink.cover, grid).sum(1)
    widest = int(np.mean(np.flatnonzero(widths > widths.max() - STEP)))
    radius = widths.max() / 2 / STEP  # in samples
    for front, back in itertools.permutations((widths[widest:], widths[widest::-1])):
        tips = np.flatnonzero(front < ink.width / 2)
        is_pointed = (
            len(tips) and tips[0] > POINTED * radius and front[tips[0] // 2] > ink.width + 1 / 2
        )
        # A dot on a dash has a tip too, but it is round at the back.
        is_cut_off = back[: round(2 * radius / 3) + 1].min() < 3 * widths.max() / 5
        if is_pointed and (is_cut_off or back.min() > ink.width / 2):
            return True
    return False


def _is_lettering(ink: Ink, ring: Dot, rings: Sequence[Dot], strokes: Sequence[Walk]) -> bool:
    """Whether a ring on no stroke is a degree sign or a loop, in text that touches the figure."""
    if _passing(strokes, ring.at, 2 * ring.radius):
        return False
    largest = max(other.radius for other in rings)
    has_tail = (sample(ink.cover, ring.at + (ring.radius + 1) * HEADINGS) > 1 / 2).mean() > TAIL
    return bool(has_tail or ring.radius < UNDERSIZED_RING * largest)


def refitted_dots(
    ink: Ink, guesses: Sequence[complex], rings: Sequence[Dot], strokes: Sequence[Walk]
) -> list[Dot]:
    """The hollow dots, and the solid ones that the pixels bear out, once each."""
    guesses = [g for g in guesses if all(abs(g - ring.at) > ring.radius + 2 for ring in rings)]
    # Blur leaves a dot darker than the strokes, and its edge is where it passes half of their ink.
    ink = ink._replace(cover=ink.level.clip(0, 1) * (ink.cover > 0))
    # A stroke that ends in a dot hides none of its far side.
    ending = [walk._replace(near_ink=ndimage.minimum_filter1d(walk.inked, 3)) for walk in strokes]
    found = [_refit_dot(ink, guess, strokes) or _refit_dot(ink, guess, ending) for guess in guesses]
    radii = [dot.radius for dot in rings or found if dot]
    radius = float(np.median(radii or [1 + 3 * ink.width / 2]))
    if strokes and not any(ring.is_hollow for ring in rings):
        missed = [guess for guess, dot in zip(guesses, found, strict=True) if not dot]
        found += [_crowded_dot(ink, guess, strokes, radius) for guess in missed]
    dots = [ring for ring in rings if not _is_lettering(ink, ring, rings, strokes)]
    for dot in filter(None, found):
        is_new = all(abs(dot.at - old.at) > 3 * old.radius / 2 for old in dots)
        if is_new and dot.radius > UNDERSIZED * radius and not _is_arrowhead(ink, dot, strokes):
            dots.append(dot)
    return dots
