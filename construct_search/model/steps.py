"""The steps of a construction, and their JSON form."""

import itertools
import string
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from construct_search.model.problem import TOOLS, expect, pair, require_known
from construct_search.model.tools import NAMED_TOOLS
from puzzle_io import InputError
from puzzle_io.documents import position

Operation = Literal["line", "circle", "intersect", "free_point"]
MAX_STEPS = 2000


@dataclass(frozen=True)
class Step:
    """One new object, named `id`.

    `inputs` names a line's two points, a circle's centre and a point on it, the two curves
    of an intersection, or the curve (if any) that a free point is on. A point has its `at`.
    """

    id: str
    op: Operation
    inputs: tuple[str, ...]
    at: complex = 0j


@dataclass(frozen=True)
class Part:
    """A named step of a textbook's construction. Its own steps end with the one named `result`."""

    tool: str
    inputs: tuple[str, ...]
    result: str


def count_moves(steps: Sequence[Step]) -> int:
    """Lines and circles cost one move each. Points are free."""
    return sum(step.op in TOOLS for step in steps)


def fresh_names(prefix: str, taken: Collection[str]) -> Iterator[str]:
    """`c1, c2, ...` for a prefix, or `A, B, ..., A1, ...` for none, skipping those taken."""
    numbered = (f"{prefix}{n}" for n in itertools.count(1))
    letters = (f"{c}{n or ''}" for n in itertools.count() for c in string.ascii_uppercase)
    return (name for name in (numbered if prefix else letters) if name not in taken)


def reserved_names(given: Collection[str]) -> frozenset[str]:
    """What no step may be called. A ray "VA" uses up A too."""
    return frozenset({*given, *"".join(given)})


def name_supply(op: str, taken: Collection[str]) -> Iterator[str]:
    """Fresh names for the results of one kind of step."""
    return fresh_names(op[0] if op in TOOLS else "", taken)


def step_to_json(step: Step) -> dict[str, Any]:
    """A step as the answer format spells it."""
    head = {"id": step.id, "op": step.op}
    match step.op:
        case "line":
            return head | {"through": list(step.inputs)}
        case "circle":
            return head | {"center": step.inputs[0], "through": step.inputs[1]}
        case "intersect":
            return head | {"of": list(step.inputs), "at": pair(step.at)}
        case "free_point":
            return head | {"on": step.inputs[0] if step.inputs else None, "at": pair(step.at)}


def _step_from_json(entry: Any, where: str) -> Step:
    op = expect(entry, dict, where, "an object with `id` and `op`").get("op")
    require_known(where, "op", [op], (*TOOLS, "intersect", "free_point"))
    if op == "free_point":
        inputs = [] if entry.get("on") is None else [entry["on"]]
    elif op == "circle":
        inputs = [entry.get("center"), entry.get("through")]
    else:
        key = "through" if op == "line" else "of"
        inputs = entry.get(key)
        if not isinstance(inputs, list) or len(inputs) != 2:
            raise InputError(f"{where}.{key}: expected two names")
    name, *names = (expect(n, str, where, "names as strings") for n in (entry.get("id"), *inputs))
    at = 0j if op in TOOLS else position(entry.get("at"), f"{where}.at")
    return Step(name, op, tuple(names), at)


def steps_from_json(entries: Any) -> tuple[Step, ...]:
    """The `steps` of an answer."""
    if len(expect(entries, list, "steps", "a list of steps")) > MAX_STEPS:
        raise InputError(f"steps: {len(entries)} are past the limit of {MAX_STEPS}")
    return tuple(_step_from_json(entry, f"steps[{k}]") for k, entry in enumerate(entries))


def part_to_json(part: Part) -> dict[str, Any]:
    """A part as the answer format spells it."""
    return {"tool": part.tool, "of": list(part.inputs), "id": part.result}


def parts_from_json(entries: Any, steps: Sequence[Step]) -> tuple[Part, ...]:
    """The `parts` of an answer."""
    parts, later = [], iter(step.id for step in steps)
    for k, entry in enumerate(expect(entries, list, "parts", "a list of parts")):
        tool = expect(entry, dict, where := f"parts[{k}]", "an object").get("tool")
        require_known(where, "tool", [tool], list(NAMED_TOOLS))
        inputs = expect(entry.get("of"), list, f"{where}.of", "a list of names")
        if [type(name) for name in inputs] != [str] * (count := len(NAMED_TOOLS[tool].inputs)):
            raise InputError(f"{where}.of: expected {count} names")
        if entry.get("id") not in later:
            raise InputError(f"{where}.id: expected the name of a step after the last part's")
        parts.append(Part(tool, tuple(inputs), entry["id"]))
    return tuple(parts)
