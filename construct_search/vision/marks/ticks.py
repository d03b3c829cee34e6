"""Reads the ticks that mark lengths as equal."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from construct_search.vision.fit.leftovers import MARK_LEVEL, fringe_of
from construct_search.vision.fit.runs import Run
from construct_search.vision.marks.layout import Layout
from construct_search.vision.measured import LengthMark
from construct_search.vision.preprocess.ink import Ink, Plane, grown, sample
from construct_search.vision.preprocess.patches import Patch, mask_of, without
from construct_search.vision.preprocess.rings import STEP

VALLEY = 0.75  # of the peaks beside it: a lower level parts two ticks
PEAK_REACH = 3.0  # pixels
MERGED = 1.65  # of the ink of the lightest single tick
PAST_FRINGE = 0.6  # pixels: where ticks are looked for
SLANT = 1.2  # shift along the stroke over distance across it, at most
GROUP_GAP = 2.5, 3.0  # stroke widths and pixels between the ticks of one group


def peaks_of(profile: np.ndarray) -> np.ndarray:
    """The middles of the marks in a profile, in samples."""
    nearby = ndimage.maximum_filter1d(profile, 2 * round(PEAK_REACH / STEP) + 1)
    is_high = np.r_[False, profile > np.maximum(VALLEY * nearby, MARK_LEVEL * VALLEY), False]
    return np.flatnonzero(np.diff(is_high)).reshape(-1, 2).mean(1)


def _stubs(plane: Plane, run: Run, aside: float) -> np.ndarray:
    """The places where marks stick out so far to one side of a run."""
    carrier = run.stroke.carrier
    half = np.pi * carrier.radius
    first, last = (-half, half) if half else (run.start[1], run.end[0])
    at = carrier.at(np.arange(first, last, STEP))
    return first + STEP * peaks_of(sample(plane, at + aside * carrier.normal(at)))


def _groups(plane: Plane, run: Run) -> list[np.ndarray]:
    """The places of the ticks that cross a run, in their groups."""
    aside = fringe_of(run.width) + PAST_FRINGE
    left, right = _stubs(plane, run, aside), _stubs(plane, run, -aside)
    if not len(left) or not len(right):
        return []
    gap = GROUP_GAP[0] * run.width + GROUP_GAP[1]
    sides = [np.split(side, np.flatnonzero(np.diff(side) > gap) + 1) for side in (left, right)]
    return [
        max(a, b, key=len) - max(a, b, key=len).mean() + (a.mean() + b.mean()) / 2
        for a in sides[0]
        for b in sides[1]
        if abs(a.mean() - b.mean()) < 2 * SLANT * aside
    ]


def _is_arrow(run: Run, stubs: Sequence[Patch]) -> bool:
    """Whether both halves lean the same way, as on the arrows that mark lines as parallel."""
    leans = []
    for stub in stubs:
        along, aside = run.stroke.carrier.place(stub.at), np.abs(run.stroke.carrier.offset(stub.at))
        leans.append(np.polyfit(aside, along, 1)[0] if np.ptp(aside) > 3 / 2 else 0)
    return bool(abs(np.mean(leans)) > 1 / 2)


def _breadth(plane: Plane, run: Run, group: np.ndarray) -> float:
    """The ink of a group of ticks along the run, beyond that of the run's own fringe."""
    carrier, reach = run.stroke.carrier, 2 * PEAK_REACH + run.width / 2
    at = carrier.at(np.arange(group[0] - reach, group[-1] + reach, STEP))
    aside = (fringe_of(run.width) + PAST_FRINGE) * carrier.normal(at)
    profile = sample(plane, at + aside) + sample(plane, at - aside)
    return float((profile - profile.min()).sum())


def _counts(groups: Sequence[tuple[int, float]]) -> list[int]:
    """From each group's peaks and breadth. Blur merges two ticks into one of twice the ink."""
    single = min((breadth for peaks, breadth in groups if peaks == 1), default=0)
    return [
        round(breadth / single) if peaks == 1 and breadth > MERGED * single > 0 else peaks
        for peaks, breadth in groups
    ]


def tick_marks(
    ink: Ink, layout: Layout, patches: list[Patch]
) -> tuple[list[LengthMark], list[Patch]]:
    """The lengths that have ticks, and the patches that are no ticks."""
    short = [patch for patch in patches if patch.extent < ink.letter_size / 2 + ink.width]
    if not short:
        return [], patches
    plane = ink.level * grown(mask_of(short, ink.level.shape), 1)
    marks: dict[tuple[int, int], tuple[int, float]] = {}
    for k, run in enumerate(layout.runs):
        carrier, groups = run.stroke.carrier, _groups(plane, run)
        for group in groups:
            middle = carrier.at(group.mean())
            reach = np.ptp(group) / 2 + fringe_of(run.width) + 2 * PEAK_REACH
            stubs = [patch for patch in short if np.abs(patch.at - middle).min() < reach]
            patches = without(patches, stubs)
            if carrier.radius or not stubs or _is_arrow(run, stubs):
                continue
            others = [other.mean() for other in groups if other is not group]
            if span := layout.span_at(k, group.mean(), others):
                marks[span] = len(group), _breadth(ink.level, run, group)
    return list(map(LengthMark, marks, _counts(list(marks.values())))), patches
