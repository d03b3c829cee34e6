"""A goal as the planner sees it: with the rest of the solved figure, whose parts are subgoals."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from construct_search.geometry.crossings import carrier_meetings, chord, covers
from construct_search.geometry.frame import Frame, frame_of
from construct_search.geometry.shapes import Circle, Curve, Point, Shape, anchors, whole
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


class Task(NamedTuple):
    """Its shapes are inside the frame."""

    frame: Frame
    given: Mapping[str, Shape]
    goal: tuple[Shape, ...]  # less what is given, and with whole lines
    subgoals: tuple[Shape, ...]
    figure: tuple[Shape, ...]  # the unknown points of this solution
    relatives: tuple[tuple[Shape, ...], ...]  # and the same points of each other one
    meeting: tuple[tuple[str, str], ...]  # the given curves that meet in every figure
    measures: frozenset[str]  # givens that stand for a length, and whose place does not matter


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


def novel(shapes: Iterable[Shape], old: Iterable[Shape]) -> tuple[Shape, ...]:
    """Each shape once, unless an old one covers it or it is out of reach."""
    seen, kept = [*old], []
    for shape in shapes:
        is_near = all(abs(at) < REACH for at in anchors(shape))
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
) -> tuple[Shape, ...]:
    """A solution's unknown points and its points of contact, in the order of the first's."""
    unknown = [
        shape for shape, like in zip(figure, first, strict=True) if novel([like], map(whole, given))
    ]
    curves = [shape for shape in unknown if isinstance(shape, Circle)]
    meetings = [carrier_meetings(f, g, 1.0) for f in curves for g in given if isinstance(g, Curve)]
    contacts = [Point(found[0]) for found in meetings if len(found) == 1]
    return (*contacts, *(shape for shape in unknown if isinstance(shape, Point)))


def _measures(statement: Statement, given: Mapping[str, Shape]) -> frozenset[str]:
    """The segments, with their ends, of which nothing is said but how long they are."""

    def mentions(expression: Expression) -> Iterator[str]:
        match expression:
            case Call("distance", (Name(a), Name(b))) if {a + b, b + a} & given.keys():
                return
            case Call(_, arguments):
                yield from (name for argument in arguments for name in mentions(argument))
            case Name(name):
                yield name

    segments = {
        name: (e.arguments[0].name, e.arguments[1].name)  # type: ignore[union-attr]
        for name, role, e in statement.definitions
        if role == "given" and isinstance(e, Call) and e.function == "segment"
        if all(isinstance(end, Name) for end in e.arguments)
    }
    others = [e for name, _, e in statement.definitions if name not in segments]
    others += [*itertools.chain(*statement.goals, *(c.operands for c in statement.conditions))]
    mentioned = {name for expression in others for name in mentions(expression)}
    alone = [
        (name, *ends) for name, ends in segments.items() if mentioned.isdisjoint((name, *ends))
    ]
    return frozenset(itertools.chain(*alone))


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
    measures = _measures(statement, given)
    placed = [shape for name, shape in given.items() if name not in measures]
    unknown = [*goal, *novel(figures[0], [*map(whole, given.values()), *goal])]
    required = tuple(
        whole(shape) for shape in goal if not any(covers(g, shape, 1.0) for g in given.values())
    )
    required = tuple(
        s for k, s in enumerate(required) if not any(covers(t, s, 1.0) for t in required[:k])
    )
    subgoals = novel(with_crossings(unknown, placed), [*given.values(), *required])[:MAX_SUBGOALS]
    figure, *relatives = (_corresponding(figure, figures[0], placed) for figure in figures)
    alike = tuple(relative for relative in relatives if len(relative) == len(figure))
    return Task(frame, given, required, subgoals, figure, alike, _meeting(statement), measures)
