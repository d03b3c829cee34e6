"""Carries a construction over to one tool. A curve of the other tool is only imagined."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from construct_search.drafting.pen import Node, Pen
from construct_search.drafting.writing import steps_of
from construct_search.geometry.crossings import covers
from construct_search.geometry.shapes import Point
from construct_search.model.construction import Construction
from construct_search.model.problem import TOOLS
from construct_search.model.replay import BrokenStep
from construct_search.model.steps import Choice, ChoiceKind, Step

MAX_SHORTCUT_POINTS = 40


class Imagined(NamedTuple):
    """A line through two points, or a circle about the first through the second."""

    a: Node
    b: Node


class Crossing(NamedTuple):
    """Which crossing is wanted: where it is in this figure, and its rule for the others."""

    at: complex
    kind: ChoiceKind | None = None
    reference: Node | None = None

    def of(self, pen: Pen, f: Node, g: Node) -> Node:
        """This crossing, of two curves that are drawn."""
        if self.reference is None:
            return min(pen.both(f, g), key=lambda point: abs(point.at - self.at))
        choose = {"other": pen.other, "nearer": pen.nearer, "farther": pen.farther}[str(self.kind)]
        return choose(f, g, self.reference)


class Tool(Protocol):
    """What one tool must do in place of the other. Each method may raise `BrokenStep`."""

    pen: Pen
    name: str

    def meet(self, f: Imagined, g: Imagined | Node, crossing: Crossing) -> Node: ...

    def point_on(self, curve: Imagined, at: complex) -> Node: ...

    def midpoint(self, a: Node, b: Node) -> Node: ...


def _midpoints(tool: Tool, points: Sequence[Node], at: complex) -> Iterator[Callable[[], Node]]:
    """One tool halves a segment much more easily than it copies the other's way of doing so."""
    for a, b in itertools.combinations(points[:MAX_SHORTCUT_POINTS], 2):
        if covers(Point((a.at + b.at) / 2), Point(at), tool.pen.scale):
            yield partial(tool.midpoint, a, b)


def _made(tool: Tool, step: Step, made: dict[str, Node | Imagined]) -> Node | Imagined:
    pen = tool.pen
    if any(name not in made for name in step.inputs):
        raise BrokenStep("an input could not be made")
    inputs = [made[name] for name in step.inputs]
    drawn = [node for node in inputs if isinstance(node, Node)]
    imagined = [curve for curve in inputs if isinstance(curve, Imagined)]
    if step.op in TOOLS:
        draw = pen.line if step.op == "line" else pen.circle
        return draw(*drawn) if step.op == tool.name else Imagined(*drawn)
    if step.op == "free_point":
        return tool.point_on(imagined[0], step.at) if imagined else pen.free_point(step.at, *drawn)
    crossing = Crossing(step.at)
    if isinstance(step.rule, Choice):
        reference = made.get(step.rule.reference)
        crossing = Crossing(
            step.at, step.rule.kind, reference if isinstance(reference, Node) else None
        )
    if not imagined:
        return crossing.of(pen, *drawn)
    return tool.meet(imagined[0], drawn[0] if drawn else imagined[1], crossing)


def translated(construction: Construction, tool: Tool) -> tuple[Step, ...]:
    """The same objects by one tool. Raises `BrokenStep` where a goal needs the other."""
    pen = tool.pen
    made: dict[str, Node | Imagined] = dict(pen.given)
    for step in construction.steps:
        with contextlib.suppress(BrokenStep):  # a later shortcut may do without it
            if step.op != "intersect":
                made[step.id] = _made(tool, step, made)
                continue
            points = [node for node in made.values() if isinstance(node, Node) and node.is_point]
            ways = [partial(_made, tool, step, made), *_midpoints(tool, points, step.at)]
            made[step.id] = pen.cheapest(ways)  # type: ignore[arg-type]
    results = [made.get(name) for name in construction.reaching]
    if not all(isinstance(result, Node) for result in results):
        raise BrokenStep(f"the {tool.name} tool alone doesn't reach the goal")
    return steps_of(pen, results)  # type: ignore[arg-type]
