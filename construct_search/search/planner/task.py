"""A goal as the planner sees it: with the rest of the solved figure, whose parts are subgoals."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from construct_search.geometry.crossings import carrier_meetings, chord, covers
from construct_search.geometry.frame import Frame, frame_of
from construct_search.geometry.shapes import Circle, Curve, Point, Shape, Straight, anchors, whole
from construct_search.geometry.tolerances import NEAR
from construct_search.model.expressions import (
    Call,
    Expression,
    Name,
    Places,
    parts,
    shapes_in,
    value_of,
)
from construct_search.model.family import members
from construct_search.model.formulas import formulas_of
from construct_search.model.statement import Statement, evaluate
from construct_search.search.planner.library import REACH
from construct_search.verification.generality import LEARNED_ON, REPORTED

MAX_SUBGOALS = 64
MAX_CHORDS = 3


class Task(NamedTuple):
    """Its shapes are inside the frame."""

    frame: Frame
    given: Mapping[str, Shape]
    goal: tuple[Shape, ...]  # less what is given, and with whole lines
    subgoals: tuple[Shape, ...]
    shared: tuple[tuple[Shape, ...], ...]  # more subgoals, from each other solution
    meeting: tuple[tuple[str, str], ...]  # the given curves that meet in every figure
    lengths: tuple[str, ...]  # two by two, the ends of the segments whose place does not matter
    placed: tuple[str, ...]  # the other givens


def _expressions(statement: Statement) -> Iterator[Expression]:
    yield from (Name(name) for name, _, _ in statement.definitions)
    yield from (e for _, role, e in statement.definitions if role == "let")
    yield from (e for condition in statement.conditions for e in condition.operands)
    yield from itertools.chain(*statement.goals)


def solved_figure(statement: Statement, places: Places) -> list[Shape]:
    """Every point and curve that a statement mentions, in an order that suits all its figures."""
    values = evaluate(statement, places).values
    mentioned = dict.fromkeys(part for e in _expressions(statement) for part in parts(e))
    found = (value_of(part, values, places) for part in mentioned if isinstance(part, Name | Call))
    return [shape for shape in shapes_in([*found]) if isinstance(shape, Point | Curve)]


def novel(shapes: Iterable[Shape], old: Iterable[Shape], reach: float = REACH) -> tuple[Shape, ...]:
    """Each shape once, unless an old one covers it or it is out of reach."""
    seen, kept = [*old], []
    for shape in shapes:
        is_near = all(abs(at) < reach for at in anchors(shape))
        if is_near and not any(covers(have, shape, 1.0) for have in seen):
            seen.append(whole(shape))
            kept.append(whole(shape))
    return tuple(kept)


def with_crossings(shapes: Sequence[Shape], given: Iterable[Shape]) -> list[Shape]:
    """Some shapes, their centres and ends, and where they meet each other or a given curve."""
    curves = [shape for shape in shapes if isinstance(shape, Curve)]
    pairs = [
        *itertools.combinations(curves, 2),
        *itertools.product(curves, (shape for shape in given if isinstance(shape, Curve))),
    ]
    meetings = sorted((carrier_meetings(f, g, 1.0) for f, g in pairs), key=len)
    places = itertools.chain(*map(anchors, curves), *meetings)
    return [*shapes, *map(Point, places)]


def _corresponding(
    figure: Sequence[Shape], first: Sequence[Shape], given: Sequence[Shape]
) -> tuple[Point, ...]:
    """A solution's unknown points and its points of contact, in the order of the first's."""
    unknown = [
        shape for shape, like in zip(figure, first, strict=True) if novel([like], map(whole, given))
    ]
    curves = [shape for shape in unknown if isinstance(shape, Circle)]
    meetings = [carrier_meetings(f, g, 1.0) for f in curves for g in given if isinstance(g, Curve)]
    contacts = [Point(found[0]) for found in meetings if len(found) == 1]
    return (*contacts, *(shape for shape in unknown if isinstance(shape, Point)))


def _shared(own: Sequence[Point], other: Sequence[Point]) -> list[Shape]:
    """The lines that join like points of two solutions, and where those meet.

    Swapping the solutions keeps them in place, so they need one square root less than either.
    """
    pairs = [(p.at, q.at) for p, q in zip(own, other, strict=True) if not covers(p, q, 1.0)]
    chords = [Straight("line", *pair) for pair in pairs[:MAX_CHORDS]]
    return [*with_crossings(chords, ()), *(Point((p + q) / 2) for p, q in pairs[:MAX_CHORDS])]


def _measures(statement: Statement) -> dict[str, tuple[str, str]]:
    """The given segments of which nothing is said but how long they are, each with its ends."""
    segments = {}
    for name, role, expression in statement.definitions:
        match role, expression:
            case "given", Call("segment", (Name(a), Name(b))):
                segments[name] = a, b

    def mentions(expression: Expression) -> Iterator[str]:
        match expression:
            case Call("distance", (Name(a), Name(b))) if {(a, b), (b, a)} & {*segments.values()}:
                return
            case Call(_, arguments):
                yield from (name for argument in arguments for name in mentions(argument))
            case Name(name):
                yield name

    said = [e for _, _, e in statement.definitions]
    said += itertools.chain(*statement.goals, *(c.operands for c in statement.conditions))
    counts = Counter(name for expression in said for name in mentions(expression))
    is_end = {name: counts[name] == 1 for name in statement.problem.given}  # of its segment alone
    return {
        name: ends
        for name, ends in segments.items()
        if not counts[name] and all(map(is_end.get, ends))
    }


def _meeting(statement: Statement) -> tuple[tuple[str, str], ...]:
    curves = [name for name, shape in statement.problem.given.items() if isinstance(shape, Curve)]
    pairs = tuple(itertools.combinations(curves, 2))
    if not pairs or not statement.is_family:
        return pairs
    given = formulas_of(statement).figures(members(statement, LEARNED_ON + REPORTED)).given

    def always_meet(f: Curve, g: Curve) -> bool:
        with np.errstate(all="ignore"):
            middle, half, margin = chord(f, g)
            rooms = [
                [margin, *f.clearances(at), *g.clearances(at)]
                for at in (middle + half, middle - half)
            ]
        return bool((np.min(rooms, 1) > -NEAR).any(0).all())

    return tuple((f, g) for f, g in pairs if always_meet(given[f], given[g]))  # type: ignore[arg-type]


def task_of(statement: Statement, goal: Sequence[Shape]) -> Task:
    """The task of reaching some objects of a statement's usual figure."""
    frame = frame_of([*statement.problem.given.values()], statement.problem.goals[0])
    inside = frame.inside
    goal = [*map(inside, goal)]
    given = {name: inside(shape) for name, shape in statement.problem.given.items()}
    solutions = [] if statement.is_bare else [statement.places, *statement.other_solutions]
    figures = [[*map(inside, solved_figure(statement, places))] for places in solutions] or [[]]
    figures.sort(key=lambda figure: len(novel(goal, figure)))
    measures = _measures(statement)
    lengths = tuple(itertools.chain(*measures.values()))
    placed = {name: shape for name, shape in given.items() if name not in (*measures, *lengths)}
    unknown = [*goal, *novel(figures[0], [*map(whole, given.values()), *goal])]
    required = novel(goal, given.values(), reach=math.inf)
    old = [*given.values(), *required]
    subgoals = novel(with_crossings(unknown, placed.values()), old)
    own, *others = (_corresponding(figure, figures[0], [*placed.values()]) for figure in figures)
    return Task(
        frame=frame,
        given=given,
        goal=required,
        subgoals=subgoals[:MAX_SUBGOALS],
        shared=tuple(novel(_shared(own, other), old) for other in others if len(other) == len(own)),
        meeting=_meeting(statement),
        lengths=lengths,
        placed=tuple(placed),
    )
