"""Steps in plain English."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from construct_search.geometry.shapes import Point, Shape, Straight
from construct_search.model.construction import Construction, by_moves
from construct_search.model.replay import SAME_PLACE
from construct_search.model.steps import Part, Step, fresh_names
from construct_search.model.tools import NAMED_TOOLS


def sentence(step: Step) -> str:
    """One step."""
    match step.op, step.inputs:
        case "line" | "circle", points:
            return NAMED_TOOLS[step.op].words.format(*points, id=step.id)
        case "intersect", (f, g):
            return f"Mark {step.id}, where {f} meets {g}."
        case _, (curve,):
            return f"Pick a point {step.id} on {curve}."
    return f"Pick a point {step.id} in the plane."


def paragraph(stage: Sequence[Step]) -> str:
    """Some steps. Both crossings of two curves share a sentence."""
    sentences: list[str] = []
    for key, group in itertools.groupby(stage, lambda step: step.op == "intersect" and step.inputs):
        steps = list(group)
        if key:
            steps = [replace(steps[0], id=" and ".join(step.id for step in steps))]
        sentences += map(sentence, steps)
    return " ".join(sentences)


def _is_on(point: Shape, base: Shape) -> bool:
    match point, base:
        case Point(at), Straight(_, a, b):
            return abs(Straight("line", a, b).foot(at) - at) < SAME_PLACE * abs(b - a)
    return False


def _named(part: Part, objects: Mapping[str, Shape]) -> str:
    tool, (first, second, *_) = NAMED_TOOLS[part.tool], part.inputs
    is_on_line = tool.words_on_line and _is_on(objects[first], objects[second])
    return (tool.words_on_line if is_on_line else tool.words).format(*part.inputs, id=part.result)


def heading(construction: Construction, number: int) -> str:
    """A named step, with the points that are marked for it and the goal's that are marked after."""
    part, steps = construction.parts[number], construction.chapters[number]
    told = {*construction.reaching, *(name for some in construction.parts for name in some.inputs)}
    end = [step.id for step in steps].index(part.result)
    before, after = ([s for s in some if s.id in told] for some in (steps[:end], steps[end + 1 :]))
    named = _named(part, construction.objects)
    return " ".join([paragraph(before), named, paragraph(after)]).strip()


def numbered_moves(construction: Construction) -> Iterator[list[tuple[list[Step], str]]]:
    """Each named step's moves, with their words from 1a; or all the moves together, from 1."""
    for number, steps in enumerate(construction.chapters or [construction.steps], 1):
        stages = by_moves(steps)
        if not construction.parts:
            labels: Iterable[object] = itertools.count(1)
        elif len(stages) > 1:
            labels = (f"{number}{letter.lower()}" for letter in fresh_names("", ()))
        else:
            labels = [number]
        yield [(s, f"{label}. {paragraph(s)}") for s, label in zip(stages, labels, strict=False)]


def numbered_steps(construction: Construction) -> list[str]:
    """One line for each move. A named step has one of its own, with its moves indented below."""
    lines = []
    for k, moves in enumerate(numbered_moves(construction)):
        texts = [text for _, text in moves]
        if construction.parts and len(texts) > 1:
            texts = [f"{k + 1}. {heading(construction, k)}", *(f"     {text}" for text in texts)]
        lines += texts
    return lines
