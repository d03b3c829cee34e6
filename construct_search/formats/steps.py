"""Steps, their rules and named steps as JSON."""

import typing
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from construct_search.formats.problems import expect, pair
from construct_search.model.steps import MOVES, Choice, ChoiceKind, Firmness, Freedom, Part, Step
from construct_search.model.suggestions import require_known
from construct_search.model.tools import PART_TOOLS
from puzzle_io import InputError
from puzzle_io.documents import number, position

MAX_STEPS = 6000
FINEST = 10**6  # parts of a centimetre or a degree, by which a float becomes exact again


def _rule_to_json(rule: Choice | Freedom) -> dict[str, Any]:
    if isinstance(rule, Freedom):
        return {"meetings": [list(curves) for curves in rule.meetings]}
    reference = {"point": rule.reference} if rule.reference else {}
    return {"take": rule.kind, **reference, "firmness": rule.firmness}


def _rule_from_json(op: str, entry: Any, where: str) -> Choice | Freedom:
    expect(entry, dict, where, "an object")
    if op == "free_point":
        meetings = expect(entry.get("meetings"), list, where, "a list of `meetings`")
        if not all(isinstance(m, list) and [*map(type, m)] == [str, str] for m in meetings):
            raise InputError(f"{where}.meetings: expected pairs of names")
        return Freedom(tuple(map(tuple, meetings)))
    if op != "intersect":
        raise InputError(f"{where}: only a point has a rule")
    kind, firmness = entry.get("take"), entry.get("firmness", "fixed")
    require_known(where, "take", [kind], typing.get_args(ChoiceKind))
    require_known(where, "firmness", [firmness], typing.get_args(Firmness))
    if kind in ("first", "second", "only"):
        return Choice(kind, "", firmness)
    return Choice(kind, expect(entry.get("point") or None, str, where, "a `point`"), firmness)


def step_to_json(step: Step) -> dict[str, Any]:
    """A step as the answer format spells it."""
    head = {"id": step.id, "op": step.op} | ({"implied": True} if step.is_implied else {})
    rule = {"rule": _rule_to_json(step.rule)} if step.rule else {}
    match step.op:
        case "line":
            return head | {"through": list(step.inputs)}
        case "circle":
            return head | {"center": step.inputs[0], "through": step.inputs[1]}
        case "ruler":
            return head | {"center": step.inputs[0], "cm": float(step.measure)}
        case "protractor":
            return head | {"arm": list(step.inputs), "degrees": float(step.measure)}
        case "intersect":
            return head | {"of": list(step.inputs), "at": pair(step.at)} | rule
        case "free_point":
            host = step.inputs[0] if step.inputs else None
            return head | {"on": host, "at": pair(step.at)} | rule


def _measure(op: str, entry: Any, where: str) -> Fraction:
    if not (key := {"ruler": "cm", "protractor": "degrees"}.get(op)):
        return Fraction(0)
    measure = Fraction(number(entry.get(key), f"{where}.{key}")).limit_denominator(FINEST)
    if op == "ruler" and measure <= 0:
        raise InputError(f"{where}.cm: a length must be greater than zero")
    return measure


def _step_from_json(entry: Any, where: str) -> Step:
    op = expect(entry, dict, where, "an object with `id` and `op`").get("op")
    require_known(where, "op", [op], (*MOVES, "intersect", "free_point"))
    if op == "free_point":
        inputs = [] if entry.get("on") is None else [entry["on"]]
    elif op == "circle":
        inputs = [entry.get("center"), entry.get("through")]
    elif op == "ruler":
        inputs = [entry.get("center")]
    else:
        key = {"line": "through", "protractor": "arm"}.get(op, "of")
        inputs = entry.get(key)
        if not isinstance(inputs, list) or len(inputs) != 2:
            raise InputError(f"{where}.{key}: expected two names")
    name, *names = (expect(n, str, where, "names as strings") for n in (entry.get("id"), *inputs))
    at = 0j if op in MOVES else position(entry.get("at"), f"{where}.at")
    rule = _rule_from_json(op, entry["rule"], f"{where}.rule") if entry.get("rule") else None
    return Step(
        name, op, tuple(names), at, rule, _measure(op, entry, where), bool(entry.get("implied"))
    )


def steps_from_json(entries: Any) -> tuple[Step, ...]:
    """The `steps` of an answer."""
    if len(expect(entries, list, "steps", "a list of steps")) > MAX_STEPS:
        raise InputError(f"steps: {len(entries)} are past the limit of {MAX_STEPS}")
    return tuple(_step_from_json(entry, f"steps[{k}]") for k, entry in enumerate(entries))


def part_to_json(part: Part) -> dict[str, Any]:
    """A part as the answer format spells it."""
    reason = {"reason": part.reason} if part.reason else {}
    return {"tool": part.tool, "of": list(part.inputs), "id": part.result} | reason


def parts_from_json(entries: Any, steps: Sequence[Step]) -> tuple[Part, ...]:
    """The `parts` of an answer."""
    parts, later = [], iter(step.id for step in steps)
    for k, entry in enumerate(expect(entries, list, "parts", "a list of parts")):
        tool = expect(entry, dict, where := f"parts[{k}]", "an object").get("tool")
        require_known(where, "tool", [tool], list(PART_TOOLS))
        inputs = expect(entry.get("of"), list, f"{where}.of", "a list of names")
        if [type(name) for name in inputs] != [str] * (count := len(PART_TOOLS[tool].inputs)):
            raise InputError(f"{where}.of: expected {count} names")
        if entry.get("id") not in later:
            raise InputError(f"{where}.id: expected the name of a step after the last part's")
        reason = expect(entry.get("reason", ""), str, f"{where}.reason", "a string")
        parts.append(Part(tool, tuple(inputs), entry["id"], reason))
    return tuple(parts)
