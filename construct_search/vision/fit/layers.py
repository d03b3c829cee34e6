"""Puts the runs of each stroke together into objects, some of which lie beneath others."""

import itertools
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


def _touch(first: Run, second: Run, slack: float) -> bool:
    return second.start[0] <= first.end[1] + slack


def _beneath(run: Run, over: Run, dots: Sequence[Dot]) -> Run:
    """A given that vanishes under the goal goes on to the next given dot, or the goal's end."""
    carrier = run.stroke.carrier
    on_it = [d for d in dots if d.is_given and abs(carrier.offset(np.array(d.at))) < d.radius]
    places = sorted(float(carrier.place(np.array(dot.at))) for dot in on_it)
    if over.start[1] > run.start[1]:
        stops = [p for p in places if run.end[0] - run.width < p < over.end[1]]
        return run._replace(end=(stops[0], stops[0]) if stops else over.end)
    stops = [p for p in places if over.start[0] < p < run.start[1] + run.width]
    return run._replace(start=(stops[-1], stops[-1]) if stops else over.start)


def _line(runs: Sequence[Run], dots: Sequence[Dot]) -> Iterator[Run]:
    """One object for each tone, in each unbroken row of runs."""
    rows = [[runs[0]]]
    for before, run in itertools.pairwise(runs):
        if _touch(before, run, run.width):
            rows[-1].append(run)
        else:
            rows.append([run])
    for row in rows:
        for tone, is_dashed in dict.fromkeys((run.tone, run.is_dashed) for run in row):
            own = [k for k, r in enumerate(row) if (r.tone, r.is_dashed) == (tone, is_dashed)]
            whole = row[own[0]]._replace(end=row[own[-1]].end)
            for over in row[max(own[0] - 1, 0) : own[0]] + row[own[-1] + 1 : own[-1] + 2]:
                if (tone, over.tone) == (Tone.BLACK, Tone.GOAL):
                    whole = _beneath(whole, over, dots)
            yield whole


def objects_of(runs: Sequence[Run], dots: Sequence[Dot]) -> list[Run]:
    """One run for each line, ray, segment and circle of the figure."""
    objects: list[Run] = []
    for carrier in dict.fromkeys(run.stroke.carrier for run in runs):
        own = [run for run in runs if run.stroke.carrier == carrier]
        objects += [_circle(own)] if carrier.radius else _line(own, dots)
    return objects
