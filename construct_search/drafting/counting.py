"""A pen to which each named tool is one move, and the opening of its plans into steps."""

from collections.abc import Sequence

from construct_search.drafting import euclid
from construct_search.drafting.pen import Node, Pen
from construct_search.drafting.writing import ancestry, steps_of
from construct_search.geometry.shapes import Straight
from construct_search.model.replay import BrokenStep
from construct_search.model.steps import Part, Step


class ToolPen(Pen):
    """Its nodes may have a named tool as their `op`."""

    def named(self, tool: str, inputs: Sequence[Node], opened: Node) -> Node:
        moves = self.bit(opened.key)
        for node in inputs:
            moves |= node.moves
        return self.keep(Node(opened.shape, opened.key, tool, tuple(inputs), moves))


def _opened(pen: Pen, use: Node, inputs: Sequence[Node]) -> Node:
    match use.op, inputs:
        case "free_point", hosts:
            return pen.free_point(use.at, *hosts)
        case "intersect", (f, g):
            return pen.meet(f, g, use.at)
        case "line" | "circle", (a, b):
            return pen.line(a, b) if use.op == "line" else pen.circle(a, b)
        case "angle_bisector", (vertex, a, b) if a.is_point:
            return euclid.angle_bisector(pen, a, vertex, b)
        case "angle_bisector", (_, f, g) if isinstance(use.shape, Straight):
            return euclid.bisector_of_lines(pen, f, g, use.shape)
    return getattr(euclid, str(use.op))(pen, *inputs)


def opened(planned: Pen, results: Sequence[Node]) -> tuple[tuple[Step, ...], tuple[Part, ...]]:
    """The lines and circles that make some results, and the named tools that they amount to."""
    pen = Pen({name: node.shape for name, node in planned.given.items()}, planned.scale)
    given = {planned.given[name]: node for name, node in pen.given.items()}
    uses, made = [*ancestry(results)], dict[object, Node]()

    def inputs_of(use: Node) -> list[Node]:
        return [given.get(node) or made[node.key] for node in use.inputs]

    for use in uses:
        made[use.key] = pen.draw(_opened(pen, use, inputs_of(use)))
    steps = steps_of(pen, made.values())
    names = {node.key: step.id for node, step in zip(ancestry(made.values()), steps, strict=True)}
    given_names = {node: name for name, node in planned.given.items()}
    order, parts = {step.id: k for k, step in enumerate(steps)}, []
    for use in (use for use in uses if not use.is_point):
        inputs = tuple(given_names.get(node) or names[made[node.key].key] for node in use.inputs)
        part = Part(str(use.op), inputs, names[made[use.key].key])
        if any(order.get(name, -1) > order[part.result] for name in inputs):
            raise BrokenStep("a tool's result is drawn before its inputs, inside another tool")
        parts.append(part)
    return steps, tuple(sorted(parts, key=lambda part: order[part.result]))
