"""What a diagram leaves to custom: which ends are points, and what a dashed or thin stroke is.

Where custom allows several meanings, they are listed with the one that gives least first. A
problem that can be solved from fewer givens can be solved from more, but not the other way round.
"""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from construct_search.vision.fit.joining import Ends, joined_figure
from construct_search.vision.fit.refitting import Fitted
from construct_search.vision.fit.runs import Run, Tone
from construct_search.vision.measured import Measured
from construct_search.vision.preprocess.rings import Dot
from puzzle_io import InputError

MAX_MEANINGS = 8
NO_GOAL = (
    "the picture has no goal: no point, line or circle is in colour or dashed (givens are black)"
)
ALL_POINTS = Ends(at_corners=True, of_givens=True, of_goal=True)


def _stops_in_the_open(figure: Measured) -> bool:
    """Whether a given line ends where there is neither a dot nor another curve."""
    ends = [figure.spots[k] for t in figure.traces if t.is_given for k in t.ends if k is not None]
    return any(spot.role == "end" and len(spot.curves) == 1 for spot in ends)


def _ends(fitted: Fitted) -> Iterator[Ends]:
    """Where given points have dots, an end without one is no point."""
    is_hollow = any(dot.is_hollow for dot in fitted.dots)
    is_dotted = is_hollow or any(dot.is_given for dot in fitted.dots)
    is_cropped = _stops_in_the_open(joined_figure(fitted, ALL_POINTS)[0])
    yield Ends(at_corners=not is_dotted, of_givens=False, of_goal=not (is_hollow or is_cropped))
    if is_cropped and not is_dotted:
        yield ALL_POINTS


def _is_doubtful(run: Run) -> bool:
    return run.tone == Tone.THIN or (run.tone == Tone.BLACK and run.is_dashed)


def _tones(fitted: Fitted) -> Iterator[Fitted]:
    """Thin and dashed black strokes as helpers, and then as givens."""
    for tone in (Tone.GREY, Tone.BLACK) if any(map(_is_doubtful, fitted.runs)) else (Tone.GREY,):
        runs = [run._replace(tone=tone) if _is_doubtful(run) else run for run in fitted.runs]
        yield fitted._replace(runs=runs)


def _with_dashed_goal(fitted: Fitted) -> Fitted:
    """In a picture of one colour the dashed strokes are the goal, or the darkest of them."""
    tones = [run.tone for run in fitted.runs if run.is_dashed]
    if not tones:
        raise InputError(NO_GOAL)
    palest = min(max(tones), Tone.THIN)
    runs = [
        run._replace(tone=Tone.GOAL) if run.is_dashed and run.tone >= palest else run
        for run in fitted.runs
    ]
    return fitted._replace(runs=runs)


def _holds(run: Run, dot: Dot) -> bool:
    """Whether a dot is on a stroke, or is its centre."""
    carrier = run.stroke.carrier
    is_centre = carrier.radius and abs(carrier.origin - dot.at) < dot.radius
    return bool(is_centre or abs(carrier.offset(np.array(dot.at))) < dot.radius)


def _gives_away(goal: Sequence[Run], dots: Sequence[Dot]) -> bool:
    """Whether every stroke of the goal could simply be drawn through the given dots."""
    given = [dot for dot in dots if dot.is_given]
    lines = [run for run in goal if not run.stroke.carrier.radius]
    return len(lines) == len(goal) and all(sum(_holds(r, d) for d in given) > 1 for r in lines)


def _goal_dots(fitted: Fitted) -> Iterator[Fitted]:
    """In one colour, a dot on the dashed goal may be given or may be part of the goal."""
    figure, runs = joined_figure(fitted, ALL_POINTS)
    goal, solid = ([run for run in runs if run.tone == tone] for tone in (Tone.GOAL, Tone.BLACK))
    certain = {end for trace in figure.traces if trace.is_given for end in trace.ends}
    on_goal = [k for k, dot in enumerate(fitted.dots) if any(_holds(run, dot) for run in goal)]
    # A lone point is likelier to be given than the foot of a line is.
    uncertain = sorted(
        set(on_goal) - certain, key=lambda k: any(_holds(run, fitted.dots[k]) for run in solid)
    )
    choices = (c for n in range(len(uncertain) + 1) for c in itertools.combinations(uncertain, n))
    for given in itertools.islice(choices, MAX_MEANINGS):
        sought = set(uncertain) - set(given)
        dots = [dot._replace(is_goal=k in sought) for k, dot in enumerate(fitted.dots)]
        if not given or not _gives_away(goal, dots):
            yield fitted._replace(dots=dots)


def meanings_of(fitted: Fitted) -> Iterator[tuple[Fitted, Ends]]:
    """The ways to take a fitted figure, in the order in which to try them."""
    if any(dot.is_goal for dot in fitted.dots) or any(run.tone == Tone.GOAL for run in fitted.runs):
        figures = _tones(fitted)
    else:
        toned = _tones(_with_dashed_goal(fitted))
        figures = (dotted for figure in toned for dotted in _goal_dots(figure))
    meanings = ((figure, ends) for figure in figures for ends in _ends(figure))
    return itertools.islice(meanings, MAX_MEANINGS)
