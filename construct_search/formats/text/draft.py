"""A statement while its text is being read."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import lark

from construct_search.formats.text.syntax import located
from construct_search.model.expressions import Expression, Handle
from construct_search.model.problem import TOOLS
from construct_search.model.statement import Condition, Definition, Role, Statement

JITTER = 4.0  # pixels; it keeps chance coincidences out of the usual figure


class Sentence(NamedTuple):
    """A condition as it was written, of the unknowns, of the givens, or of whichever it names."""

    role: Role | None
    subject: lark.Tree
    predicate: lark.Tree


@dataclass
class Draft:
    text: str
    sought: set[str] = field(default_factory=set)  # corners that the text declares somewhere
    sentences: list[Sentence] = field(default_factory=list)
    figures: list[tuple[str, list[str]]] = field(default_factory=list)  # to find: kinds, corners
    has_stated_angle: bool = False
    is_in_pixels: bool = False  # it places something with `at`, so its bare lengths are pixels
    scope: dict[str, type] = field(default_factory=dict)  # the kind of each name
    definitions: list[Definition] = field(default_factory=list)
    goals: list[tuple[Expression, ...]] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    assumptions: list[Condition] = field(default_factory=list)
    places: dict[str, complex] = field(default_factory=dict)
    groups: list[list[str]] = field(default_factory=list)  # the handles of each declared figure
    pinned: set[str] = field(default_factory=set)
    tools: tuple[str, ...] = TOOLS
    title: str = ""
    rng: random.Random = field(default_factory=lambda: random.Random(0))

    def statement(self) -> Statement:
        """What has been read so far, with its handles at typical places."""
        return Statement(
            tuple(self.definitions),
            tuple(self.goals),
            tuple(self.conditions),
            tuple(self.assumptions),
            self.places,
            pinned=frozenset(self.pinned),
            tools=self.tools,
            title=self.title,
            text=self.text,
            has_stated_angle=self.has_stated_angle,
        )

    def define(
        self, token: lark.Token, name: str, role: Role, value: Expression, kind: type
    ) -> None:
        if name in self.scope:
            raise located(token, f"{name} is already defined")
        if role == "given" and kind is float:
            raise located(token, "a number cannot be given; use `let`")
        self.scope[str(name)] = kind
        self.definitions.append(Definition(str(name), role, value))

    def require(self, role: Role, condition: Condition) -> None:
        """Adds what is said of an unknown to the conditions, and the rest to the assumptions."""
        (self.conditions if role == "unknown" else self.assumptions).append(condition)

    def handles(
        self, names: Sequence[str], places: Sequence[complex], is_stated: bool
    ) -> list[Handle]:
        """The handles of one declared figure, at its stated places or near its typical ones."""

        def jittered(at: complex) -> complex:
            return at + complex(*(self.rng.uniform(-JITTER, JITTER) for _ in "xy"))

        self.places.update(zip(names, places if is_stated else map(jittered, places), strict=True))
        self.pinned.update(names if is_stated else ())
        self.groups.append(list(names))
        return [Handle(name) for name in names]
