"""Gives a construction's objects the names that the user's text has for them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from construct_search.geometry.crossings import covers
from construct_search.geometry.shapes import Shape
from construct_search.model.construction import ROUGHLY, Construction
from construct_search.model.expressions import Call, Name, shapes_in, value_of
from construct_search.model.statement import Statement, evaluate
from construct_search.model.steps import Choice, Freedom, Part, Step, name_supply, reserved_names


def _named_shapes(statement: Statement) -> Iterator[tuple[str, Shape]]:
    """The unknowns, the goal's own names, its sides by their corners, and the other names."""
    values = evaluate(statement, statement.places).values
    wanted = [expression for goal in statement.goals for expression in goal]
    names = [*statement.unknowns, *(e.name for e in wanted if isinstance(e, Name))]
    yield from ((name, values[name]) for name in names)  # type: ignore[misc]
    for call in (e for e in wanted if isinstance(e, Call)):
        corners = [argument.name for argument in call.arguments if isinstance(argument, Name)]
        is_joined = call.function in ("polygon", "segment", "ray", "line")
        if is_joined and len(corners) == len(call.arguments):
            sides = shapes_in([value_of(call, values, statement.places)])
            ends = zip(corners, [*corners[1:], corners[0]], strict=True)
            yield from zip((a + b for a, b in ends), sides, strict=False)
    yield from ((name, value) for name, value in values.items() if isinstance(value, Shape))


def renamed(step: Step, names: Mapping[str, str]) -> Step:
    """A step with another name for each object that it mentions."""
    rule = step.rule
    if isinstance(rule, Choice) and rule.reference:
        rule = replace(rule, reference=names[rule.reference])
    elif isinstance(rule, Freedom):
        rule = Freedom(tuple(tuple(names[name] for name in pair) for pair in rule.meetings))
    inputs = tuple(names[name] for name in step.inputs)
    return replace(step, id=names[step.id], inputs=inputs, rule=rule)


def _cited(reason: str, names: Mapping[str, str]) -> str:
    """Until objects have their final names, a reason has them in braces."""
    return re.sub(r"\{([^{}]+)\}", lambda cited: names.get(cited[1], cited[1]), reason)


def with_users_names(construction: Construction) -> Construction:
    """Objects that the statement names are called so, and the others are numbered in order."""
    names = {name: name for name in construction.given}
    stated = list(_named_shapes(construction.statement)) if construction.statement else []
    scale = ROUGHLY * construction.scale
    for wanted, shape in stated:
        unnamed = (name for name in construction.shown if name not in names)
        name = next((n for n in unnamed if covers(construction.objects[n], shape, scale)), None)
        if name and wanted not in names.values():
            names[name] = wanted
    taken = {*reserved_names(construction.given), *(name for name, _ in stated)}
    if construction.statement:  # its letters may name what is never marked, such as an arm's end
        taken |= {*re.sub(r'".*"|#.*', "", construction.statement.text)}
    others = [step for step in construction.steps if step.id not in names]
    for step in sorted(others, key=lambda step: step.is_implied):
        names[step.id] = next(name_supply(step.op, taken))
        taken.add(names[step.id])
    return replace(
        construction,
        steps=tuple(renamed(step, names) for step in construction.steps),
        objects={names[name]: shape for name, shape in construction.objects.items()},
        parts=tuple(
            Part(
                part.tool,
                tuple(names[name] for name in part.inputs),
                names[part.result],
                _cited(part.reason, names),
            )
            for part in construction.parts
        ),
    )
