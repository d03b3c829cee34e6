"""Shortens a long construction: once it has one unknown point, the planner often finds the rest."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from construct_search.geometry.shapes import Point
from construct_search.model.construction import construction_of
from construct_search.model.naming import renamed
from construct_search.model.statement import Statement
from construct_search.model.steps import Choice, Step, count_moves, name_supply, reserved_names
from construct_search.search.planner import plans as planner

ROUNDS = 30  # of the planner


def _head(steps: Sequence[Step], name: str) -> list[Step]:
    """The steps that one object rests on, and those that their rules speak of."""
    needed = {name}
    for step in reversed(steps):
        if step.id in needed:
            needed.update(
                step.inputs, [step.rule.reference] if isinstance(step.rule, Choice) else []
            )
    return [step for step in steps if step.id in needed]


def _joined(
    statement: Statement, head: Sequence[Step], unknown: str, tail: Sequence[Step]
) -> tuple[Step, ...]:
    """The tail takes as given the unknown that the head ends with."""
    names = {name: name for name in statement.problem.given} | {unknown: head[-1].id}
    taken = {*reserved_names(statement.problem.given), *(step.id for step in head)}
    for step in tail:
        names[step.id] = next(name_supply(step.op, taken))
        taken.add(names[step.id])
    return (*head, *(renamed(step, names) for step in tail))


def with_planned_tail(
    statement: Statement, steps: Sequence[Step]
) -> Iterator[tuple[Step, ...] | None]:
    """Shorter steps, not yet verified. It pauses with None."""
    construction = construction_of(statement, steps)
    heads = {
        unknown: _head(steps, name)
        for unknown, name in construction.found.items()
        if isinstance(construction.objects[name], Point)
    }
    if len(statement.unknowns) < 2 or not heads:
        return
    unknown, head = min(heads.items(), key=lambda entry: count_moves(entry[1]))
    known = tuple(
        d._replace(role="given") if d.name == unknown else d for d in statement.definitions
    )
    helped = replace(construction.statement or statement, definitions=known, other_solutions=())
    room = count_moves(steps) - count_moves(head)
    for tail in itertools.islice(planner.plans(helped, lambda: room), ROUNDS):
        yield _joined(statement, head, unknown, tail) if tail and count_moves(tail) < room else None
