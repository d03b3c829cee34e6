"""What a diagram leaves to custom: which ends are points, and what a dashed stroke is.

Where custom allows several meanings, they are listed with the one that gives least first. A
problem that can be solved from fewer givens can be solved from more, but not the other way round.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from construct_search.vision.fit.joining import Conventions, joined_figure
from construct_search.vision.fit.refitting import Fitted
from construct_search.vision.fit.runs import Tone
from construct_search.vision.measured import Measured
from puzzle_io import InputError

MAX_MEANINGS = 8
NO_GOAL = "the picture has no goal: nothing is drawn in colour or dashed (givens are black)"


def _stops_in_the_open(figure: Measured) -> bool:
    """Whether a given line ends where there is neither a dot nor another curve."""
    ends = [figure.spots[k] for t in figure.traces if t.is_given for k in t.ends if k is not None]
    return any(spot.role == "end" and len(spot.curves) == 1 for spot in ends)


def _end_conventions(fitted: Fitted, dashed: Tone) -> Iterator[Conventions]:
    """Where given points have dots, an end without one is no point."""
    is_hollow = any(dot.is_hollow for dot in fitted.dots)
    is_dotted = is_hollow or any(dot.is_given for dot in fitted.dots)
    literal = Conventions(dashed, corners_are_given=True, givens_end=True, goals_end=True)
    is_cropped = _stops_in_the_open(joined_figure(fitted, literal)[0])
    yield Conventions(
        dashed, not is_dotted, givens_end=False, goals_end=not (is_hollow or is_cropped)
    )
    if is_cropped and not is_dotted:
        yield literal


def _goal_dots(fitted: Fitted) -> Iterator[Fitted]:
    """In one colour, a dot on the dashed goal may be given or may be part of the goal."""
    plain = Conventions(Tone.GOAL, corners_are_given=True, givens_end=True, goals_end=True)
    figure, runs = joined_figure(fitted, plain)
    at = np.array([dot.at for dot in fitted.dots], complex)
    radii = np.array([dot.radius for dot in fitted.dots])
    on = np.array([np.abs(run.stroke.carrier.offset(at)) < radii for run in runs])
    is_goal = np.array([trace.is_goal for trace in figure.traces])
    is_given = np.array([trace.is_given for trace in figure.traces])
    is_line = np.array([not run.stroke.carrier.radius for run in runs])
    certain = {end for trace in figure.traces if trace.is_given for end in trace.ends}
    open_dots = [k for k in np.flatnonzero(on[is_goal].any(0)) if k not in certain]
    open_dots.sort(
        key=lambda k: on[is_given, k].any()
    )  # a lone point is likelier given than a foot
    for count in range(len(open_dots) + 1):
        for given in itertools.combinations(open_dots, count):
            is_sought = np.isin(np.arange(len(at)), list(set(open_dots) - set(given)))
            lines = on[is_goal & is_line]
            is_drawn_for_us = (lines[:, ~is_sought].sum(1) > 1) & lines[:, list(given)].any(1)
            if not (len(lines) == is_goal.sum() and is_drawn_for_us.all()):
                dots = [
                    d._replace(is_goal=bool(g)) for d, g in zip(fitted.dots, is_sought, strict=True)
                ]
                yield fitted._replace(dots=dots)


def _meanings(fitted: Fitted) -> Iterator[tuple[Fitted, Conventions]]:
    is_dashed = any(run.is_dashed and run.tone == Tone.BLACK for run in fitted.runs)
    if any(dot.is_goal for dot in fitted.dots) or any(run.tone == Tone.GOAL for run in fitted.runs):
        for dashed in (Tone.GREY, Tone.BLACK) if is_dashed else (Tone.GREY,):
            yield from ((fitted, ends) for ends in _end_conventions(fitted, dashed))
    elif is_dashed:
        for dotted in _goal_dots(fitted):
            yield from ((dotted, ends) for ends in _end_conventions(fitted, Tone.GOAL))
    else:
        raise InputError(NO_GOAL)


def meanings_of(fitted: Fitted) -> Iterator[tuple[Fitted, Conventions]]:
    """The ways to take a fitted figure, in the order in which to try them."""
    return itertools.islice(_meanings(fitted), MAX_MEANINGS)
