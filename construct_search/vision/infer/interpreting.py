"""From a measured figure to an exact problem."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from construct_search.geometry.shapes import Circle, Point, Shape, Straight, moved
from construct_search.model.problem import Problem
from construct_search.model.statement import Statement, statement_of
from construct_search.model.steps import fresh_names
from construct_search.vision.carriers import Carrier
from construct_search.vision.infer.explaining import FLOORS, explain
from construct_search.vision.infer.quantities import Model, Vector, measurements, model_of
from construct_search.vision.infer.relations import candidates
from construct_search.vision.infer.scene import Names
from construct_search.vision.measured import Measured, Trace
from puzzle_io import InputError, Status

MAX_SPOTS = 64


@dataclass(frozen=True)
class Reading:
    """What a picture shows. The problem is only worth solving where `doubt` is empty."""

    problem: Problem
    relations: tuple[str, ...]  # those that were assumed to hold exactly
    named: dict[str, Shape]  # everything that the relations mention
    size: tuple[int, int]
    doubt: str = ""
    status: Status = "solved"  # or "ambiguous", or "no_solution" for a goal that nothing fixes

    @property
    def statement(self) -> Statement:
        return replace(statement_of(self.problem), assumed=self.relations)


def _is_given_point(model: Model, spot: int) -> bool:
    """A given's end counts as a point even where it has no dot."""
    return not model.spots[spot].is_goal and model.spots[spot].role in ("dot", "end")


def _names(model: Model) -> tuple[Names, list[str]]:
    """For spots, lines and circles, and for each trace. The givens get the first ones."""
    letters, lines, circles = (fresh_names(prefix, ()) for prefix in ("", "s", "k"))
    order = sorted(
        range(len(model.spots)),
        key=lambda k: (not _is_given_point(model, k), model.spots[k].at.real),
    )
    spots = dict(zip(order, letters, strict=False))
    traces = model.figure.traces
    by_trace = {
        k: next(circles if traces[k].stroke.carrier.radius else lines)
        for k in sorted(range(len(traces)), key=lambda k: traces[k].is_goal)
    }

    def of(strokes: list) -> list[str]:
        return [
            next(name for k, name in by_trace.items() if traces[k].stroke is s) for s in strokes
        ]

    return Names([spots[k] for k in sorted(spots)], of(model.lines), of(model.circles)), [
        by_trace[k] for k in sorted(by_trace)
    ]


def _straight(trace: Trace, line: Carrier, at: np.ndarray) -> Straight:
    seen = line.place(trace.stroke.support)
    first, last = (complex(line.at(place)) for place in (seen.min(), seen.max()))
    match trace.ends:
        case int(a), int(b):
            return Straight("segment", complex(at[a]), complex(at[b]))
        case int(a), None:
            return Straight("ray", complex(at[a]), last)
        case None, int(b):
            return Straight("ray", complex(at[b]), first)
    return Straight("line", first, last)


def _shapes(model: Model, vector: Vector) -> Iterator[Shape]:
    """The spots, then the traces."""
    at = model.split(vector)[0] + model.middle
    lines, circles = model.carriers(vector)
    yield from (Point(complex(p)) for p in at)
    for trace, slot in zip(model.figure.traces, model.slot, strict=True):
        if trace.stroke.carrier.radius:
            yield Circle(complex(circles[slot].origin), float(circles[slot].radius))
        else:
            yield _straight(trace, lines[slot], at)


def interpret(figure: Measured) -> Reading:
    """The exact problem that a measured figure stands for."""
    if len(figure.spots) > MAX_SPOTS:
        raise InputError(f"the picture holds more than {MAX_SPOTS} points")
    is_goal = [s.is_goal and s.role == "dot" for s in figure.spots] + [
        t.is_goal for t in figure.traces
    ]
    if not any(is_goal):
        raise InputError(
            "the picture has no goal: no point, line or circle is in the goal's colour"
        )
    model = model_of(figure)
    is_given = [_is_given_point(model, k) for k in range(len(figure.spots))]
    is_given += [not trace.is_goal for trace in figure.traces]
    if not any(is_given):
        raise InputError("the picture has no givens: nothing is drawn in black")

    names, trace_names = _names(model)
    vector, _ = measurements(model, FLOORS[0][0])
    explanation = explain(model, candidates(model, vector, names), vector)
    shapes = [
        moved(s, lambda p: p * figure.scale, figure.scale)
        for s in _shapes(model, explanation.vector)
    ]
    named = dict(zip([*names.spots, *trace_names], shapes, strict=True))
    given = {name: named[name] for name, kept in sorted(zip(named, is_given, strict=True)) if kept}
    goal = tuple(shape for shape, wanted in zip(shapes, is_goal, strict=True) if wanted)
    doubt = ""
    status: Status = "no_solution"
    if figure.doubt:
        doubt = figure.doubt
    elif not explanation.fixes_goal:
        doubt = "no simple exact relation to the givens fixes the goal"
    elif explanation.rivals:
        first, second = explanation.rivals
        doubt = f"two readings fit equally: either {first.text}, or {second.text}"
        status = "ambiguous"
    return Reading(
        problem=Problem(given, (goal,)),
        relations=tuple(relation.text for relation in explanation.assumed),
        named=named,
        size=figure.size,
        doubt=doubt,
        status=status if doubt else "solved",
    )
