"""Puts the runs of each stroke together into objects, some of which lie beneath others."""

from collections.abc import Iterator, Sequence

import numpy as np

from construct_search.vision.fit.runs import Run, Tone
from construct_search.vision.preprocess.rings import Dot

SOME = 0.15  # of a circle's ink: so much in black makes it a given, whatever lies over it


def _circle(runs: Sequence[Run]) -> Run:
    """An arc stands for its whole circle."""
    lengths = {tone: sum(run.length for run in runs if run.tone == tone) for tone in Tone}
    least = SOME * sum(lengths.values())
    tone = next(t for t in (Tone.BLACK, Tone.GOAL, Tone.GREY) if lengths[t] >= least)
    return max((run for run in runs if run.tone == tone), key=lambda run: run.length)


def _beneath(run: Run, over: Run, dots: Sequence[Dot]) -> Run:
    """A given that vanishes under the goal goes on to the next given dot, or the goal's end."""
    carrier = run.stroke.carrier
    on_it = [d for d in dots if d.is_given and abs(carrier.offset(np.array(d.at))) < d.radius]
    places = sorted(float(carrier.place(np.array(dot.at))) for dot in on_it)
    if over.start[1] < run.start[1] and over.end[0] > run.end[0]:
        return run  # it lies on top
    if over.start[1] > run.start[1]:
        stops = [p for p in places if run.end[0] - run.width < p < over.end[1]]
        return run._replace(end=(stops[0], stops[0]) if stops else over.end)
    stops = [p for p in places if over.start[0] < p < run.start[1] + run.width]
    return run._replace(start=(stops[-1], stops[-1]) if stops else over.start)


def _covers(over: Run, run: Run) -> bool:
    """Whether one run touches another and may hide it. A helper hides nothing."""
    is_touching = (
        over.start[0] <= run.end[1] + run.width and run.start[0] <= over.end[1] + run.width
    )
    return over is not run and is_touching and over.tone >= Tone.BLACK and not over.is_dashed


def _line(runs: Sequence[Run], dots: Sequence[Dot]) -> Iterator[Run]:
    """A line's runs, joined where one goes on beneath another."""
    objects: list[Run] = []
    for run in runs:
        first, over = objects[-2:] if len(objects) > 1 else (run, run)
        is_alike = (first.tone, first.is_dashed) == (run.tone, run.is_dashed)
        if is_alike and _covers(over, first) and _covers(over, run):
            objects[-2:] = [over, first._replace(end=run.end)]
        else:
            objects.append(run)
    for run in objects:
        for over in objects:
            is_past_end = over.start[1] < run.start[1] or over.end[0] > run.end[0]
            if (
                (run.tone, over.tone) == (Tone.BLACK, Tone.GOAL)
                and is_past_end
                and _covers(over, run)
            ):
                run = _beneath(run, over, dots)
        yield run


def objects_of(runs: Sequence[Run], dots: Sequence[Dot]) -> list[Run]:
    """One run for each line, ray, segment and circle of the figure."""
    objects: list[Run] = []
    for carrier in dict.fromkeys(run.stroke.carrier for run in runs):
        own = [run for run in runs if run.stroke.carrier == carrier]
        objects += [_circle(own)] if carrier.radius else _line(own, dots)
    return objects
