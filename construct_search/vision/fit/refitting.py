"""Refits proposals to the pixels, to a small fraction of one, with an estimate of the error."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from construct_search.vision.carriers import Carrier, refit
from construct_search.vision.fit.dots import refitted_dots
from construct_search.vision.fit.proposals import Proposals
from construct_search.vision.fit.walking import Dot, Walk, Walks, clearance_of, tint_at, walk_along
from construct_search.vision.measured import Stroke
from construct_search.vision.preprocess.ink import GOAL_TINT, Ink, sample

COLOUR_BLEED = 4.0  # pixels that JPEG spreads a colour


class Run(NamedTuple):
    """A stretch of a carrier in one colour. Each end is known to lie between two places."""

    is_goal: bool
    start: tuple[float, float]  # the outer place may be infinite: the run leaves the picture
    end: tuple[float, float]


class Fitted(NamedTuple):
    dots: list[Dot]
    strokes: list[Stroke]
    runs: list[list[Run]]  # of each stroke
    width: float


def _runs(
    ink: Ink, walk: Walk, own: np.ndarray, is_goal: np.ndarray, is_closed: bool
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
    ink: Ink, carrier: Carrier, others: Walks, dots: Sequence[Dot]
) -> tuple[Stroke, list[Run]] | None:
    """The carrier through the centres of those cross-sections that nothing else disturbs."""
    across = np.linspace(-1, 1, 17) * (ink.width / 2 + 1.5)
    for _ in range(2):
        walk = walk_along(ink, carrier)
        clearance = np.where(walk.inked, clearance_of(walk.at, others, dots), 0)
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
    tint = tint_at(ink, walk.at[pure, None] + walked.normal(walk.at[pure, None]) * across, 1)
    is_goal = np.interp(walk.places, walk.places[pure], tint) > GOAL_TINT
    if not carrier.radius:  # places were measured on the line that was walked
        origin = walked.origin - 1j * carrier.direction * carrier.offset(np.array(walked.origin))
        carrier = Carrier(
            complex(origin),
            carrier.direction * np.sign((carrier.direction / walked.direction).real),
        )
    runs = list(_runs(ink, walk, own, is_goal, bool(carrier.radius)))
    scatter = float(np.sqrt(np.mean(carrier.offset(support) ** 2)))
    return (Stroke(carrier, support, 4 * scatter / np.sqrt(len(support))), runs) if runs else None


def refitted(ink: Ink, proposals: Proposals) -> Fitted:
    """The proposals that the pixels bear out. Nothing that wasn't proposed is added."""
    carriers, strokes, dots = proposals.carriers, [], []
    for _ in range(2):
        walks = [(carrier, walk_along(ink, carrier)) for carrier in carriers]
        dots = refitted_dots(ink, proposals.dots, walks)
        found = (
            _refit_stroke(ink, c, walks[:k] + walks[k + 1 :], dots) for k, c in enumerate(carriers)
        )
        strokes = [stroke for stroke in found if stroke]
        if len(strokes) == len(carriers):
            break
        carriers = [stroke.carrier for stroke, _ in strokes]
    return Fitted(dots, [s for s, _ in strokes], [runs for _, runs in strokes], ink.width)
