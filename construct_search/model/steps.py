"""The steps of a construction."""

import itertools
import string
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

Operation = Literal["line", "circle", "ruler", "protractor", "intersect", "free_point"]
# The steps that draw, and the kind of curve that each draws.
MOVES = {"line": "line", "circle": "circle", "ruler": "circle", "protractor": "line"}
ChoiceKind = Literal["first", "second", "other", "nearer", "farther", "only"]
Firmness = Literal["fixed", "either", "tentative"]


@dataclass(frozen=True)
class Choice:
    """Which of two crossings to take, in any figure.

    "other", "nearer" and "farther" go by the point `reference`. "only" is the one within a
    segment or a ray. "first" is further along the line, or for two circles lies to the right of
    the way from the first centre to the second. With "either", the other would do as well. With
    "tentative", it is taken in those figures where this one leads to no solution.
    """

    kind: ChoiceKind
    reference: str = ""
    firmness: Firmness = "fixed"


@dataclass(frozen=True)
class Freedom:
    """A free point may be anywhere, provided that these pairs of curves then meet."""

    meetings: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Step:
    """One new object, named `id`.

    `inputs` names a line's two points, a circle's centre and a point on it, the two curves
    of an intersection, or the curve (if any) that a free point is on. A point has its `at`
    in one figure, and its `rule` for the others.

    A ruler's step is the circle about its input with a radius of `measure` centimetres. A
    protractor's is the line through its first input, `measure` degrees anticlockwise from its
    second. An implied step is one that a compass which keeps its width spares the pupil.
    """

    id: str
    op: Operation
    inputs: tuple[str, ...]
    at: complex = 0j
    rule: Choice | Freedom | None = None
    measure: Fraction = Fraction(0)
    is_implied: bool = False


@dataclass(frozen=True)
class Part:
    """A named step of a textbook's construction. Its own steps end with the one named `result`."""

    tool: str
    inputs: tuple[str, ...]
    result: str
    reason: str = ""  # why it works, where there is more to say than the tool's own reason


def count_moves(steps: Sequence[Step]) -> int:
    """Lines and circles cost one move each. Points are free."""
    return sum(step.op in MOVES for step in steps)


def ancestry(steps: Sequence[Step], names: Collection[str]) -> list[Step]:
    """The steps that some objects rest on, their own included, in order."""
    needed = set(names)
    for step in reversed(steps):
        if step.id in needed:
            needed.update(step.inputs)
    return [step for step in steps if step.id in needed]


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
    return fresh_names(MOVES[op][0] if op in MOVES else "", taken)
