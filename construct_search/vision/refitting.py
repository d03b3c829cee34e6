"""Refits proposals to the pixels, to a small fraction of one, with an estimate of the error."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float
from scipy import ndimage

from construct_search.vision.carriers import Carrier, Positions, fit_circle, refit
from construct_search.vision.ink import GOAL_TINT, Ink, sample
from construct_search.vision.proposals import Proposals

COLOUR_BLEED = 4.0  # pixels that JPEG spreads a colour
RAYS = 48
ROUGHEST_DOT = 0.32  # pixels of scatter about its circle


class Dot(NamedTuple):
    at: complex
    radius: float
    is_goal: bool
    error: float


class Run(NamedTuple):
    """A stretch of a carrier in one colour. Each end is known to lie between two places."""

    is_goal: bool
    start: tuple[float, float]  # the outer place may be infinite: the run leaves the picture
    end: tuple[float, float]


class Stroke(NamedTuple):
    carrier: Carrier
    support: Positions  # where it was measured
    error: float
    runs: list[Run]


class Fitted(NamedTuple):
    dots: list[Dot]
    strokes: list[Stroke]
    width: float


class _Walk(NamedTuple):
    """A carrier followed across the picture in steps of a pixel."""

    places: Float[np.ndarray, "n"]
    at: Positions
    inked: Bool[np.ndarray, "n"]
    in_frame: Bool[np.ndarray, "n"]


def _walk(ink: Ink, carrier: Carrier) -> _Walk:
    height, width = ink.cover.shape
    reach = np.pi * carrier.radius or np.hypot(height, width)
    places = np.arange(-reach, reach)
    at = carrier.at(places)
    in_frame = (
        (at.real > 1.5) & (at.real < width - 1.5) & (at.imag > 1.5) & (at.imag < height - 1.5)
    )
    inked = np.zeros(len(at), bool)
    inked[in_frame] = sample(ink.cover, at[in_frame]) > 0.4
    return _Walk(places, at, inked, in_frame)


def _clearance(
    at: Positions, others: Sequence[tuple[Carrier, _Walk]], dots: Sequence[Dot]
) -> np.ndarray:
    """The distance to the middle of the nearest other stroke, or to the rim of a dot."""
    nearest = np.full(at.shape, np.inf)
    for carrier, walk in others:
        step = np.clip(
            np.round(carrier.place(at) - walk.places[0]).astype(int), 0, len(walk.at) - 1
        )
        drawn = np.convolve(walk.inked, np.ones(7), "same") > 0
        nearest = np.minimum(nearest, np.where(drawn[step], np.abs(carrier.offset(at)), np.inf))
    for dot in dots:
        nearest = np.minimum(nearest, np.abs(at - dot.at) - dot.radius + 1)
    return nearest


def _tint(ink: Ink, at: np.ndarray, axis: int | None = None) -> np.ndarray:
    """How much of the darkness at some positions is the goal's."""
    return sample(ink.tint, at).sum(axis) / np.maximum(sample(ink.darkness, at).sum(axis), 1e-3)


def _refit_dot(ink: Ink, guess: complex, strokes: Sequence) -> Dot | None:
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
            (_clearance(rim, strokes, ()) > ink.width / 2 + 0.9) & (outside < 0.5) & (inside >= 0.5)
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
    return Dot(circle.origin, circle.radius, bool(_tint(ink, body) > GOAL_TINT), error)


def _crowded_dot(ink: Ink, guess: complex, strokes: Sequence, radius: float) -> Dot | None:
    """A dot whose rim many strokes hide: ink fills the wedges between them, all round."""
    rings = np.linspace(0.3, 1, 6)[:, None] * (radius - 0.6)
    body = guess + rings * np.exp(2j * np.pi * np.arange(RAYS) / RAYS)
    wedges = body[_clearance(body, strokes, ()) > ink.width / 2 + 0.3]
    if len(wedges) < 8 or (sample(ink.cover, wedges) > 0.6).mean() < 0.85:
        return None
    if abs(np.exp(1j * np.angle(wedges - guess)).mean()) > 0.85:
        return None
    return Dot(guess, radius, bool(_tint(ink, wedges) > GOAL_TINT), 0.7)


def _dots(ink: Ink, guesses: Sequence[complex], strokes: Sequence) -> list[Dot]:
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


def _runs(
    ink: Ink, walk: _Walk, own: np.ndarray, is_goal: np.ndarray, is_closed: bool
) -> Iterator[Run]:
    """Stretches of unbroken ink with enough that is the carrier's `own`, split by colour."""
    gaps = np.convolve(walk.inked, np.ones(3), "same") == 0
    stretch = np.cumsum(gaps)
    for label in np.unique(stretch[own]):
        steps = np.flatnonzero((stretch == label) & walk.inked)
        mine = steps[own[steps]]
        if len(mine) <= 3 + ink.width:
            continue
        colour = ndimage.median_filter(is_goal[mine].view(np.uint8), 15, mode="reflect") > 0
        parts = np.split(np.arange(len(mine)), np.flatnonzero(np.diff(colour)) + 1)
        if short := [part for part in parts if len(part) < 3 * COLOUR_BLEED + 2 * ink.width]:
            colour[np.concatenate(short)] = np.mean(is_goal[mine]) > 0.5
            parts = np.split(np.arange(len(mine)), np.flatnonzero(np.diff(colour)) + 1)
        first, last = walk.places[steps[[0, -1]]]
        if not is_closed:
            first = first if walk.in_frame[steps[0] - 2] else -np.inf
            last = last if walk.in_frame[steps[-1] + 2] else np.inf
        for k, part in enumerate(parts):
            before = walk.places[mine[parts[k - 1][-1]]] if k else first
            after = walk.places[mine[parts[k + 1][0]]] if k + 1 < len(parts) else last
            start, end = walk.places[mine[part[[0, -1]]]]
            yield Run(bool(colour[part[0]]), (before, start), (end, after))


def _refit_stroke(
    ink: Ink, carrier: Carrier, others: Sequence, dots: Sequence[Dot]
) -> Stroke | None:
    """The carrier through the centres of those cross-sections that nothing else disturbs."""
    across = np.linspace(-1, 1, 17) * (ink.width / 2 + 1.5)
    for _ in range(2):
        walk = _walk(ink, carrier)
        clearance = np.where(walk.inked, _clearance(walk.at, others, dots), 0)
        steps = np.flatnonzero(clearance > ink.width + 2)
        steps = steps if len(steps) >= 8 else np.flatnonzero(clearance > ink.width + 0.5)
        if len(steps) < 8:
            return None
        sections = walk.at[steps, None] + carrier.normal(walk.at[steps, None]) * across
        profile = sample(ink.darkness, sections).clip(0)
        mass = profile.sum(1)
        centres = (sections * profile).sum(1) / mass
        typical = np.abs(np.log(mass / np.median(mass))) < 0.25
        support = centres[typical] if typical.sum() >= 8 else centres
        for _ in range(2):
            misfit = np.abs(refit(carrier, support).offset(support))
            support = support[misfit <= 4 * np.median(misfit) + 0.02]
        walked, carrier = carrier, refit(carrier, support)
    own = clearance > min(ink.width / 2 + 1.2, ink.width + 0.5)
    pure = clearance > min(ink.width + COLOUR_BLEED, np.median(clearance[own]) - 1e-6)
    tint = _tint(ink, walk.at[pure, None] + walked.normal(walk.at[pure, None]) * across, 1)
    is_goal = np.interp(walk.places, walk.places[pure], tint) > GOAL_TINT
    if not carrier.radius:  # places were measured on the line that was walked
        origin = walked.origin - 1j * carrier.direction * carrier.offset(np.array(walked.origin))
        carrier = Carrier(
            complex(origin),
            carrier.direction * np.sign((carrier.direction / walked.direction).real),
        )
    runs = list(_runs(ink, walk, own, is_goal, bool(carrier.radius)))
    scatter = float(np.sqrt(np.mean(carrier.offset(support) ** 2)))
    return Stroke(carrier, support, 4 * scatter / np.sqrt(len(support)), runs) if runs else None


def refitted(ink: Ink, proposals: Proposals) -> Fitted:
    """The proposals that the pixels bear out. Nothing that wasn't proposed is added."""
    carriers, strokes, dots = proposals.carriers, [], []
    for _ in range(2):
        walks = [(carrier, _walk(ink, carrier)) for carrier in carriers]
        dots = _dots(ink, proposals.dots, walks)
        found = (
            _refit_stroke(ink, c, walks[:k] + walks[k + 1 :], dots) for k, c in enumerate(carriers)
        )
        strokes = [stroke for stroke in found if stroke]
        if len(strokes) == len(carriers):
            break
        carriers = [stroke.carrier for stroke in strokes]
    return Fitted(dots, strokes, ink.width)
