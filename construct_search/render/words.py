"""Steps in plain English."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from construct_search.geometry.crossings import covers
from construct_search.geometry.shapes import Circle, Point, Shape, Straight, kind_of
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.model.construction import Construction, by_moves
from construct_search.model.steps import Choice, Freedom, Step, fresh_names
from construct_search.model.tools import NAMED_TOOLS, PART_TOOLS

_UNITS = {"ruler": " cm", "protractor": "°"}
_POLYGONS = {3: "triangle", 4: "quadrilateral", 5: "pentagon", 6: "hexagon", 8: "octagon"}


def listed(names: Sequence[str]) -> str:
    """As in `A`, `A and B`, and `A, B and C`."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _centre_of(name: str, construction: Construction) -> str:
    circle = construction.objects[name]
    assert isinstance(circle, Circle)
    named = (n for n, shape in construction.shown.items() if shape == Point(circle.center))
    return next(named, f"the centre of {name}")


def _by_side(step: Step, construction: Construction, is_first: bool) -> str:
    line = next((n for n in step.inputs if isinstance(construction.objects[n], Straight)), None)
    if line is None:
        start, end = (_centre_of(circle, construction) for circle in step.inputs)
        return f"on the {'right' if is_first else 'left'} as you go from {start} to {end}"
    shape = construction.objects[line]
    assert isinstance(shape, Straight)
    points = {s.at: n for n, s in reversed([*construction.shown.items()]) if isinstance(s, Point)}
    ends = [points.get(shape.a), points.get(shape.b)][:: 1 if is_first else -1]
    if all(ends):
        return f"further in the direction from {ends[0]} to {ends[1]}"
    if shape.kind == "ray":
        return f"{'further along' if is_first else 'nearer to the start of'} {line}"
    return f"further {'forwards' if is_first else 'backwards'} along {line}"


def _which(step: Step, construction: Construction) -> str:
    """The words that pick one of two crossings."""
    if not isinstance(choice := step.rule, Choice) or choice.kind == "only":
        return ""
    if choice.firmness == "either":
        return " (either crossing)"
    words = {
        "other": f"other than {choice.reference}",
        "nearer": f"nearer to {choice.reference}",
        "farther": f"farther from {choice.reference}",
    }.get(choice.kind) or _by_side(step, construction, choice.kind == "first")
    fallback = " (or the other crossing, if this one leads to no solution)"
    return f", {words}{fallback * (choice.firmness == 'tentative')}"


def _proviso(step: Step) -> str:
    meetings = step.rule.meetings if isinstance(step.rule, Freedom) else ()
    provisos = [f"{f} will meet {g}" for f, g in meetings]
    return f", placed so that {listed(provisos)}" if provisos else ""


def _measure(step: Step) -> str:
    return f"{float(abs(step.measure)):g}{_UNITS[step.op]}"


def _extended(step: Step, construction: Construction) -> str:
    line, scale = construction.objects[step.id], construction.scale
    pieces = (n for n, shape in construction.given.items() if kind_of(shape) in ("segment", "ray"))
    return next((name for name in pieces if covers(line, construction.given[name], scale)), "")


def sentence(step: Step, construction: Construction) -> str:
    """One step, with the rule for any choice in it."""
    match step.op, step.inputs:
        case "line", _ if side := _extended(step, construction):
            return f"Extend {side} to the line {step.id}."
        case "line" | "circle", points:
            return NAMED_TOOLS[step.op].words.format(*points, id=step.id)
        case "ruler" | "protractor", points:
            return PART_TOOLS[step.op].words.format(*points, id=step.id, measure=_measure(step))
        case "intersect", (f, g):
            return f"Mark {step.id}, where {f} meets {g}{_which(step, construction)}."
        case _, (curve,):
            return f"Pick any point {step.id} on {curve}{_proviso(step)}."
    return f"Pick any point {step.id} in the plane{_proviso(step)}."


def paragraph(stage: Sequence[Step], construction: Construction) -> str:
    """Some steps. Both crossings of two curves share a sentence, where their order is free."""
    sentences: list[str] = []
    stage = [step for step in stage if not step.is_implied]
    for key, group in itertools.groupby(stage, lambda step: step.op == "intersect" and step.inputs):
        steps = list(group)
        rule = steps[0].rule
        if key and len(steps) > 1 and (not isinstance(rule, Choice) or rule.firmness == "either"):
            steps = [replace(steps[0], id=listed([step.id for step in steps]), rule=None)]
        sentences += (sentence(step, construction) for step in steps)
    return " ".join(sentences)


def polygon_noun(corners: int) -> str:
    """What a polygon with so many corners is called."""
    return _POLYGONS.get(corners, "polygon")


def _by_corners(construction: Construction) -> str:
    """A goal that is one segment or polygon, with or without its corners, by their names."""
    sides = [s for s in construction.goal if isinstance(s, Straight) and s.kind == "segment"]
    ends = [Point(side.a) for side in sides] + [Point(side.b) for side in sides]
    shown, scale = construction.shown, construction.scale
    names = [next((n for n in shown if covers(shown[n], end, scale)), "") for end in ends]
    starts, stops = names[: len(sides)], names[len(sides) :]
    pairs = zip(construction.reaching, construction.goal, strict=True)
    if not sides or not all(names) or any(s not in sides and n not in names for n, s in pairs):
        return ""
    if len(sides) == 1:
        return f"the segment {''.join(names)}"
    is_closed = stops == [*starts[1:], starts[0]]
    return f"the {polygon_noun(len(sides))} {''.join(starts)}" if is_closed else ""


def conclusion(construction: Construction) -> str:
    """Says which objects are the answer."""
    names = list(dict.fromkeys(construction.reaching))
    if figure := _by_corners(construction):
        return f"The answer is {figure}."
    if len(names) == 1:
        return f"The answer is the {kind_of(construction.objects[names[0]])} {names[0]}."
    return f"The answer is {listed(names)}." if names else ""


def _is_on(point: Shape, base: Shape) -> bool:
    match point, base:
        case Point(at), Straight(_, a, b):
            return abs(Straight("line", a, b).foot(at) - at) < SAME_PLACE * abs(b - a)
    return False


def _filled(template: str, construction: Construction, number: int) -> str:
    part = construction.parts[number]
    measured = [step for step in construction.chapters[number] if step.op in _UNITS]
    measure = _measure(measured[0]) if measured else ""
    return template.format(*part.inputs, id=part.result, measure=measure)


def _named(construction: Construction, number: int) -> str:
    part, objects = construction.parts[number], construction.objects
    if part.tool == "line":
        return sentence(Step(part.result, "line", part.inputs), construction)
    tool = PART_TOOLS[part.tool]
    is_on_line = tool.words_on_line and _is_on(*(objects[name] for name in part.inputs))
    return _filled(tool.words_on_line if is_on_line else tool.words, construction, number)


def reason(construction: Construction, number: int) -> str:
    """Why a named step works. The last says why the goal is met, where that is known."""
    part = construction.parts[number]
    return part.reason or _filled(PART_TOOLS[part.tool].reason, construction, number)


def heading(construction: Construction, number: int) -> str:
    """A named step, with the points that are marked for it and the goal's that are marked after."""
    part, steps = construction.parts[number], construction.chapters[number]
    told = {*construction.reaching, *(name for some in construction.parts for name in some.inputs)}
    end = [step.id for step in steps].index(part.result)
    if len(by_moves(steps)) == 1:  # no lines below will tell of them
        told |= {step.id for step in steps}
    before, after = ([s for s in some if s.id in told] for some in (steps[:end], steps[end + 1 :]))
    named = _named(construction, number)
    return " ".join(
        [paragraph(before, construction), named, paragraph(after, construction)]
    ).strip()


def numbered_moves(construction: Construction) -> Iterator[list[tuple[list[Step], str]]]:
    """Each named step's moves, with their words from 1a; or all the moves together, from 1."""
    for number, steps in enumerate(construction.chapters or [construction.steps], 1):
        stages = by_moves(steps)
        if construction.parts and len(stages) == 1:
            yield [(stages[0], f"{number}. {heading(construction, number - 1)}")]
            continue
        if not construction.parts:
            labels: Iterable[object] = itertools.count(1)
        else:
            labels = (f"{number}{letter.lower()}" for letter in fresh_names("", ()))
        yield [
            (s, f"{label}. {paragraph(s, construction)}")
            for s, label in zip(stages, labels, strict=False)
        ]


def numbered_steps(construction: Construction) -> list[str]:
    """What was assumed, a line for each move, and which objects are the answer.

    A named step has a line of its own, with its moves and its reason indented below.
    """
    lines = [f"Assumed: {'; '.join(construction.assumed)}."] if construction.assumed else []
    for k, moves in enumerate(numbered_moves(construction)):
        texts = [text for _, text in moves]
        if construction.parts and len(texts) > 1:
            texts = [f"{k + 1}. {heading(construction, k)}", *(f"     {text}" for text in texts)]
        lines += texts
        lines += [f"     Why: {reason(construction, k)}"] if construction.parts else []
    return [*lines, *filter(None, [conclusion(construction)])]
