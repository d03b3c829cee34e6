"""Refits proposals to the pixels, to a small fraction of one, with an estimate of the error."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from construct_search.vision.carriers import Carrier, refit
from construct_search.vision.fit.dots import refitted_dots
from construct_search.vision.fit.proposals import Proposals
from construct_search.vision.fit.ridges import FLATTEST, misfit
from construct_search.vision.fit.runs import Run, Sections, heaviest_of, runs_of, sections_of
from construct_search.vision.fit.sifting import sifted
from construct_search.vision.fit.walking import Walk, clearance_of, walk_along
from construct_search.vision.measured import Stroke
from construct_search.vision.preprocess.ink import Ink, sample
from construct_search.vision.preprocess.rings import Dot

FEWEST_SECTIONS = 8
MARGIN = 1.5  # pixels beyond a stroke's edge that a cross-section reaches
UNUSUAL = 0.25  # logarithm of a cross-section's ink over that of its neighbours
NEIGHBOURS = 25
OUTLIER = 4, 0.02  # median misfits, and pixels
CORRELATED = 4  # neighbouring cross-sections share pixels, so the error is this much larger


class Fitted(NamedTuple):
    dots: list[Dot]
    runs: list[Run]
    width: float


def _through_centres(ink: Ink, walk: Walk, clearance: np.ndarray) -> Stroke | None:
    """The carrier through the centres of those cross-sections that nothing else disturbs."""
    steps = np.flatnonzero(walk.inked & (clearance > ink.width + 2))
    if len(steps) < FEWEST_SECTIONS:
        steps = np.flatnonzero(walk.inked & (clearance > ink.width + 1 / 2))
    if len(steps) < FEWEST_SECTIONS:
        return None
    across = np.linspace(-1, 1, 17) * (ink.width / 2 + MARGIN)
    sections = walk.at[steps, None] + walk.carrier.normal(walk.at[steps, None]) * across
    profile = sample(ink.darkness, sections).clip(0) + np.finfo(np.float32).eps
    mass = profile.sum(1)
    centres = (sections * profile).sum(1) / mass
    is_usual = np.abs(np.log(mass / ndimage.median_filter(mass, NEIGHBOURS))) < UNUSUAL
    support = centres[is_usual] if is_usual.sum() >= FEWEST_SECTIONS else centres
    for _ in range(2):
        misfits = np.abs(refit(walk.carrier, support).offset(support))
        support = support[misfits <= OUTLIER[0] * np.median(misfits) + OUTLIER[1]]
    carrier = refit(walk.carrier, support)
    if carrier.radius > FLATTEST * ink.size:
        return None
    return Stroke(carrier, support, CORRELATED * misfit(carrier, support) / np.sqrt(len(support)))


def _clearance(ink: Ink, walk: Walk, others: Sequence[Walk], dots: Sequence[Dot]) -> np.ndarray:
    """At each step that has ink, and zero at the rest."""
    clearance, seen = np.zeros(len(walk.at)), walk.level > ink.floor
    clearance[seen] = clearance_of(walk.at[seen], others, dots)
    return clearance


def _refit(
    ink: Ink, walk: Walk, others: Sequence[Walk], dots: Sequence[Dot]
) -> tuple[Stroke, Sections] | None:
    """Twice, since a cross-section that is off centre pulls its own centre along."""
    if not (rough := _through_centres(ink, walk, _clearance(ink, walk, others, dots))):
        return None
    walk = walk_along(ink, rough.carrier)
    clearance = _clearance(ink, walk, others, dots)
    stroke = _through_centres(ink, walk, clearance)
    return (stroke, sections_of(ink, walk, clearance)) if stroke else None


def _runs(ink: Ink, walks: list[Walk], dots: Sequence[Dot]) -> list[Run]:
    found = [_refit(ink, walk, walks[:k] + walks[k + 1 :], dots) for k, walk in enumerate(walks)]
    strokes = [pair for pair in found if pair]
    heaviest = heaviest_of([sections for _, sections in strokes])
    return [run for pair in strokes for run in runs_of(ink, *pair, heaviest)]


def refitted(ink: Ink, proposals: Proposals, rings: Sequence[Dot]) -> Fitted:
    """The proposals that the pixels bear out, less those that are marks."""
    carriers: list[Carrier] = proposals.carriers
    for _ in range(3):
        walks = [walk_along(ink, carrier) for carrier in carriers]
        dots = refitted_dots(ink, proposals.dots, rings, walks)
        runs = sifted(ink, _runs(ink, walks, dots), dots)
        carriers = list(dict.fromkeys(run.stroke.carrier for run in runs))
        if len(carriers) == len(walks):
            break
    return Fitted(dots, runs, ink.width)
