"""Finds ink that no fitted object accounts for. To solve part of a figure would be wrong."""

import itertools
from collections.abc import Sequence

import numpy as np

from construct_search.vision.fit.dots import UNDERSIZED_RING, refitted_dots
from construct_search.vision.fit.proposals import likely_dots
from construct_search.vision.fit.refitting import Fitted
from construct_search.vision.fit.runs import Run, Tone
from construct_search.vision.fit.walking import walk_along
from construct_search.vision.measured import Measured
from construct_search.vision.preprocess.ink import GOAL_TINT, Ink, sample
from construct_search.vision.preprocess.patches import (
    Patch,
    centres,
    depths_of,
    patch_of,
    patches_in,
    without,
)
from construct_search.vision.preprocess.rings import HEADINGS, Dot
from construct_search.vision.text.roundness import is_round

MARK_LEVEL = 0.25  # of full ink: grey marks are darker, and the fringes of compression paler
FRINGE = 0.6, 0.7  # widths and pixels from a stroke's middle that still belong to it
DOT_FRINGE = 1.3  # pixels
BOLD_COVER = 0.6
PALE_DOT = 0.6  # of the darkest given dot
GOAL_CRUMB = 5  # pixels of the goal's colour that may be left over in one place
HIDING_REACH = 5  # stroke widths from a line's end, within which other ink may hide its dot
RING_RADII = 1, 4  # stroke widths
RING_INKED = 0.85  # of the way round, between the strokes
ARROW_LENGTH = 8  # stroke widths, at most


def fringe_of(width: float) -> float:
    return FRINGE[0] * width + FRINGE[1]


def leftovers(ink: Ink, fitted: Fitted) -> list[Patch]:
    """The ink beside all strokes and dots."""
    is_left = ink.level > max(MARK_LEVEL, ink.floor)
    rows, columns = np.nonzero(is_left)
    at = centres(rows, columns)
    is_goal = ink.tint[rows, columns] > GOAL_TINT * ink.darkness[rows, columns]
    is_taken = np.zeros(len(at), bool)
    for run in fitted.runs:
        carrier, fringe = run.stroke.carrier, fringe_of(run.width)
        aside = np.abs(carrier.offset(at))
        is_near = aside < fringe
        if run.tone != Tone.GOAL:  # a goal that hugs a given makes it seem wider
            is_near &= ~is_goal | (aside < ink.width / 2 + 1 / 2)
        is_taken |= is_near if carrier.radius else is_near & run.reaches(at, fringe + 1)
    for dot in fitted.dots:
        is_taken |= np.abs(at - dot.at) < dot.radius + DOT_FRINGE + dot.error
    is_left[rows[is_taken], columns[is_taken]] = False
    return patches_in(is_left, fewest=2)


def _barbs(run: Run, tip: float, sign: int, patches: Sequence[Patch]) -> list[Patch]:
    """The two sides of an arrowhead at one end of a line, or nothing."""
    carrier, longest = run.stroke.carrier, ARROW_LENGTH * run.width + 4
    barbs, sides = [], set()
    for patch in patches:
        back, aside = sign * (tip - carrier.place(patch.at)), carrier.offset(patch.at)
        is_there = back.min() > -2 * run.width and back.max() < longest
        is_swept = np.abs(aside).max() < back.max() and np.ptp(back) > run.width / 2 + 1
        if is_there and is_swept and np.abs(aside).min() < fringe_of(run.width) + 1:
            barbs.append(patch)
            sides |= set(np.sign(aside))
    return barbs if {-1, 1} <= sides else []


def _arrowhead(run: Run, sign: int, fitted: Fitted, patches: Sequence[Patch]) -> list[Patch]:
    inner, outer = run.end if sign > 0 else run.start[::-1]
    tip = complex(run.stroke.carrier.at(np.array(inner)))
    is_dotted = any(abs(tip - dot.at) < dot.radius + 2 * run.width for dot in fitted.dots)
    if run.stroke.carrier.radius or np.isinf(outer) or is_dotted:
        return []
    return _barbs(run, outer, sign, patches)


def without_arrowheads(fitted: Fitted, patches: list[Patch]) -> tuple[Fitted, list[Patch]]:
    """A line with an arrowhead runs on."""
    runs = []
    for run in fitted.runs:
        first, last = (_arrowhead(run, sign, fitted, patches) for sign in (-1, 1))
        start = (-np.inf, run.start[1]) if first else run.start
        runs.append(run._replace(start=start, end=(run.end[0], np.inf) if last else run.end))
        patches = without(patches, first + last)
    return fitted._replace(runs=runs), patches


def _could_be_dot(patch: Patch, ink: Ink) -> bool:
    is_bold = patch.of(ink.cover) > BOLD_COVER
    if is_bold.mean() < 1 / 3:
        return False
    is_deep = (
        depths_of(patch_of(patch.rows[is_bold], patch.columns[is_bold])).max()
        > ink.width / 2 + DOT_FRINGE
    )
    return bool(
        is_deep or (min(patch.width, patch.height) > ink.width + 2 * DOT_FRINGE and is_round(patch))
    )


def missed_dot(ink: Ink, fitted: Fitted) -> complex | None:
    """A dot that the pixels bear out and a reader passed over. On a stroke it leaves little ink."""
    walks = [walk_along(ink, c) for c in {run.stroke.carrier for run in fitted.runs}]
    dots = refitted_dots(ink, likely_dots(ink, bool(walks)), fitted.dots, walks)
    return next((dot.at for dot in dots if dot not in fitted.dots), None)


def pale_dot(ink: Ink, fitted: Fitted) -> complex | None:
    """A given dot that is far paler than the others. Blur makes one of a tick or a square."""
    given = [dot for dot in fitted.dots if dot.is_given]
    shades = [np.median(sample(ink.darkness, d.at + d.radius / 2 * HEADINGS)) for d in given]
    darkest = max(shades) if len(given) > 1 else ink.black
    is_pale = (shade < PALE_DOT * darkest for shade in shades)
    return next((dot.at for dot in itertools.compress(given, is_pale)), None)


def blackened_goal(fitted: Fitted) -> complex | None:
    """A black stretch of a goal's line, without the dots that a given segment would have."""
    for before, run, after in zip(fitted.runs, fitted.runs[1:], fitted.runs[2:], strict=False):
        carrier, tones = run.stroke.carrier, (before.tone, run.tone, after.tone)
        if before.stroke is after.stroke and tones == (Tone.GOAL, Tone.BLACK, Tone.GOAL):
            dots = np.array([dot.at for dot in fitted.dots], complex)
            is_on = (np.abs(carrier.offset(dots)) < run.width) & run.reaches(dots, run.width)
            if len(dots) and not carrier.radius and not is_on.any():
                return complex(carrier.at(np.array(run.start[1] + run.length / 2)))
    return None


def hidden_end(fitted: Fitted, clutter: Sequence[Patch]) -> complex | None:
    """Where a line stops, with no dot to be seen, among ink that was passed over."""
    lines = [run for run in fitted.runs if not run.stroke.carrier.radius]
    for run, patch in itertools.product(lines, clutter):
        ends = [place for place in (run.start[0], run.end[1]) if np.isfinite(place)]
        reach = HIDING_REACH * run.width
        for at in run.stroke.carrier.at(np.array(ends)):
            is_dotted = any(abs(at - dot.at) < dot.radius + reach for dot in fitted.dots)
            if not is_dotted and np.abs(patch.at - at).min() < reach:
                return complex(at)
    return None


def ringed_crossing(ink: Ink, fitted: Fitted, figure: Measured) -> complex | None:
    """A crossing with ink all round it: a hollow dot that other ink has spoilt."""
    radii = ink.width * np.linspace(*RING_RADII, 12)
    for spot in (spot for spot in figure.spots if spot.role == "crossing"):
        rims = spot.at + radii[:, None] * HEADINGS
        gaps = np.min([np.abs(run.stroke.carrier.offset(rims)) for run in fitted.runs], 0)
        is_clear = gaps > fringe_of(ink.width)
        inked = (is_clear & (sample(ink.level, rims) > 1 / 2)).sum(1)
        if (inked > np.maximum(RING_INKED * is_clear.sum(1), len(HEADINGS) / 6)).any():
            return spot.at
    return None


def unexplained(ink: Ink, patches: Sequence[Patch], dots: Sequence[Dot]) -> complex | None:
    """A place with goal ink left over, or with black ink that is too long or thick for a letter."""
    smallest = 2 * UNDERSIZED_RING * min((dot.radius for dot in dots), default=0)
    for patch in patches:
        is_bold = patch.of(ink.cover) > BOLD_COVER
        is_goal = is_bold & (patch.of(ink.tint) > GOAL_TINT * patch.of(ink.darkness))
        is_long = patch.extent > ink.letter_size and is_bold.sum() > ink.letter_size
        is_dot = patch.extent > smallest and _could_be_dot(patch, ink)
        if is_goal.sum() > GOAL_CRUMB or is_long or is_dot:
            return complex(patch.at.mean())
    return None
