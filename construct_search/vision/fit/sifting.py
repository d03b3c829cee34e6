"""Tells the figure's own strokes from ticks, squares and arcs, which a reader proposes too."""

import itertools
from collections.abc import Sequence

import numpy as np

from construct_search.vision.carriers import SHALLOWEST, crossings
from construct_search.vision.fit.runs import Run, Tone
from construct_search.vision.preprocess.ink import Ink
from construct_search.vision.preprocess.rings import Dot

LARGEST_ARC = 0.2  # of the picture's longer side: the radius of an angle's mark
OFF_VERTEX = 0.35  # of that radius: how far from the vertex its centre may be drawn
FEWEST_HATCH_LINES = 5
MOSTLY = 0.6  # of a whole circle, which an angle's mark never is


def drawn_length(run: Run, runs: Sequence[Run]) -> float:
    """Of all the runs of a circle together, or of the one run of a line."""
    if run.stroke.carrier.radius:
        return sum(other.length for other in runs if other.stroke is run.stroke)
    return run.length


def _is_angle_mark(ink: Ink, run: Run, runs: Sequence[Run]) -> bool:
    circle = run.stroke.carrier
    if not 0 < circle.radius < LARGEST_ARC * ink.size:
        return False
    if drawn_length(run, runs) > MOSTLY * 2 * np.pi * circle.radius:
        return False
    lines = [other.stroke.carrier for other in runs if not other.stroke.carrier.radius]
    near = [c for c in lines if abs(c.offset(np.array(circle.origin))) < circle.radius]
    vertices = [at for pair in itertools.combinations(near, 2) for at in crossings(*pair)]
    is_centred = any(abs(at - circle.origin) < OFF_VERTEX * circle.radius for at in vertices)
    return is_centred or run.tone < Tone.BLACK


def _is_held(ink: Ink, run: Run, long_runs: Sequence[Run], dots: Sequence[Dot]) -> bool:
    """Whether a short run joins two points of the figure, or one to the edge, as no mark does."""
    carrier = run.stroke.carrier
    if carrier.radius:
        return False
    dotted, touching = 0, 0
    for outer, inner in (run.start, run.end[::-1]):
        reach = np.clip(outer - inner, -ink.letter_size, ink.letter_size)
        tips = carrier.at(inner + np.linspace(0, 1, 8) * reach)
        if any(np.abs(tips - dot.at).min() < dot.radius for dot in dots):
            dotted += 1
        elif np.isinf(outer):
            touching += 1
        else:
            touching += any(
                (
                    other.reaches(tips, ink.width)
                    & (np.abs(other.stroke.carrier.offset(tips)) < ink.width)
                ).any()
                for other in long_runs
            )
    return dotted + touching == 2 and (dotted > 0 or run.tone == Tone.GOAL)


def _is_overwritten_goal(run: Run, kept: Sequence[Run]) -> bool:
    """Whether a short run lies between two of the goal, as where a letter is written over it."""
    goals = [other for other in kept if other.tone == Tone.GOAL and _adjoins(run, other)]
    return len(goals) > 1 and all(run is not other for other in kept)


def sifted(ink: Ink, runs: Sequence[Run], dots: Sequence[Dot]) -> list[Run]:
    """The runs that belong to the figure. The rest is left over, to be read as marks."""
    runs = [run for run in runs if not _is_angle_mark(ink, run, runs)]
    is_long = [drawn_length(run, runs) > ink.letter_size for run in runs]
    long_runs = list(itertools.compress(runs, is_long))
    kept = [
        run
        for run, long in zip(runs, is_long, strict=True)
        if long or _is_held(ink, run, long_runs, dots)
    ]
    runs = [run for run in runs if not _is_overwritten_goal(run, kept)]
    # Where a stroke changes colour, even a short part of it belongs to the figure.
    return [run for run in runs if any(run is k or _adjoins(run, k) for k in kept)]


def without_hatching(ink: Ink, runs: Sequence[Run]) -> list[Run]:
    """The runs less those in a row of close parallels, which shade an area or rule the paper."""
    lines = [run for run in runs if not run.stroke.carrier.radius and run.tone != Tone.GOAL]
    hatching = []
    for run in lines:
        carrier = run.stroke.carrier
        alike = [other.stroke.carrier for other in lines if other.tone == run.tone]
        row = [c for c in set(alike) if abs((c.direction / carrier.direction).imag) < SHALLOWEST]
        gaps = np.diff(np.sort(carrier.offset(np.array([c.origin for c in row]))))
        widest = ink.letter_size / 2 if run.tone == Tone.BLACK else np.inf
        if len(row) >= FEWEST_HATCH_LINES and np.median(gaps) < widest:
            hatching.append(run)
    return [run for run in runs if all(run is not other for other in hatching)]


def _adjoins(first: Run, second: Run) -> bool:
    is_touching = first.start[0] <= second.end[1] and second.start[0] <= first.end[1]
    return first.stroke is second.stroke and is_touching and first.tone >= Tone.BLACK
