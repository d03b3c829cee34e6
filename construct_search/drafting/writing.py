"""Turns what a pen has planned into steps."""

from collections.abc import Iterable, Iterator
from typing import cast

from construct_search.drafting.pen import Key, Node, Pen
from construct_search.geometry.crossings import chord
from construct_search.geometry.shapes import dot
from construct_search.model.steps import Choice, Operation, Step, name_supply, reserved_names


def _needs(node: Node) -> tuple[Node, ...]:
    return (*node.inputs, node.reference) if node.reference else node.inputs


def ancestry(results: Iterable[Node]) -> Iterator[Node]:
    """The made objects that some results rest on, once each, and each after its own inputs."""
    seen: set[Key] = set()
    stack = [(node, False) for node in reversed([*results])]
    while stack:
        node, is_ready = stack.pop()
        if node.op is None or node.key in seen:
            continue
        if is_ready:
            seen.add(node.key)
            yield node
        else:
            stack += [(node, True), *((needed, False) for needed in reversed(_needs(node)))]


def steps_of(pen: Pen, results: Iterable[Node]) -> tuple[Step, ...]:
    """The steps that make some results, with the rule of each choice that has one."""
    supplies = {op: name_supply(op, reserved_names(pen.given)) for op in ("line", "circle", "")}
    names = {node: name for name, node in pen.given.items()}
    written: dict[Key, Node] = {}
    steps = []

    def as_written(node: Node) -> Node:
        """An extended side takes over from the side, which may be too short in other figures."""
        return written.get(node.key, node)

    def rule_of(node: Node) -> Choice | None:
        if node.choice and node.reference:
            return Choice(node.choice, names[as_written(node.reference)])
        if not node.choice:
            return None
        middle, half, _ = chord(*(as_written(curve).curve for curve in node.inputs))
        return Choice("first" if dot(node.at - middle, half) > 0 else "second")

    for node in ancestry(results):
        assert node.op
        names[node], written[node.key] = next(supplies["" if node.is_point else node.op]), node
        inputs = tuple(names[as_written(needed)] for needed in node.inputs)
        steps.append(
            Step(
                names[node],
                cast(Operation, node.op),
                inputs,
                node.at if node.is_point else 0j,
                rule_of(node),
            )
        )
    return tuple(steps)
