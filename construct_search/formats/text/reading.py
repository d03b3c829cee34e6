"""Reads a problem in words as a statement."""

import cmath
import contextlib
import math
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import lark

from construct_search.formats.text.expressions import condition, relation_named, typed
from construct_search.formats.text.figures import DECLARABLE, LONE_CIRCLE, lone_point
from construct_search.formats.text.syntax import located, parse, place_of
from construct_search.geometry.shapes import Circle, Curve, Point, Straight
from construct_search.model.layout import laid_out
from construct_search.model.problem import TOOLS
from construct_search.model.statement import (
    Call,
    Condition,
    Definition,
    Expression,
    Handle,
    Name,
    NoSuchFigure,
    Statement,
    evaluate,
    value_of,
)
from construct_search.model.suggestions import suggestion
from construct_search.model.vocabulary import Polygon
from puzzle_io import InputError

JITTER = 4.0  # pixels; it keeps chance coincidences out of the usual figure
MAX_UNKNOWNS = 12
MAX_CONDITIONS = 64
_ROLES = {"given": "given", "let": "let", "find": "unknown"}


def _typical_on(curve: Curve, number: int) -> complex:
    """Successive points spread out along a curve, by about the golden ratio."""
    share = (0.37 + 0.38 * number) % 1
    if isinstance(curve, Circle):
        return curve.center + curve.radius * cmath.rect(1, math.tau * share)
    return curve.a + (0.15 + 0.7 * share) * (curve.b - curve.a)


@dataclass
class _Reader:
    text: str
    scope: dict[str, type] = field(default_factory=dict)
    definitions: list[Definition] = field(default_factory=list)
    goals: list[tuple[Expression, ...]] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    assumptions: list[Condition] = field(default_factory=list)
    places: dict[str, complex] = field(default_factory=dict)
    groups: list[list[str]] = field(default_factory=list)
    pinned: set[str] = field(default_factory=set)
    tools: tuple[str, ...] = TOOLS
    title: str = ""
    rng: random.Random = field(default_factory=lambda: random.Random(0))

    def statement(self) -> Statement:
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
        )

    def define(
        self, token: lark.Token, name: str, role: Any, value: Expression, kind: type
    ) -> None:
        if name in self.scope:
            raise located(token, f"{name} is already defined")
        if role == "given" and kind is float:
            raise located(token, "a number cannot be given; use `let`")
        self.scope[str(name)] = kind
        self.definitions.append(Definition(str(name), role, value))

    def number(self, node: lark.Tree) -> float:
        try:
            return value_of(typed(node, {}, float).expression, {}, {})  # type: ignore[return-value]
        except NoSuchFigure as why:
            raise InputError(str(why)) from None

    def stated_places(self, position: lark.Tree, is_circle: bool, count: int) -> list[complex]:
        _, *nodes = position.children
        wanted = ["pair", "radius"] if is_circle else ["pair"] * count
        if [node.data if node.data == "pair" else "radius" for node in nodes] != wanted:
            form = ", ".join("(x, y)" if part == "pair" else part for part in wanted)
            raise located(position, f"expected {form}")
        places = [complex(*map(self.number, n.children)) for n in nodes if n.data == "pair"]
        return [*places, places[0] + self.number(nodes[1])] if is_circle else places

    def handles(
        self, names: Sequence[str], typical: Sequence[complex], position: lark.Tree | None
    ) -> list[Handle]:
        """The handles of one declared figure, at their stated places or near typical ones."""
        if position:
            places = self.stated_places(position, typical is LONE_CIRCLE, len(typical))
            self.pinned.update(names)
        else:
            jitters = [self.rng.uniform(-JITTER, JITTER) for _ in range(2 * len(typical))]
            places = [at + complex(*jitters[2 * k : 2 * k + 2]) for k, at in enumerate(typical)]
        self.places.update(zip(names, places, strict=True))
        self.groups.append(list(names))
        return [Handle(name) for name in names]

    def point_on(self, host: Expression, name: lark.Token, position: lark.Tree | None) -> Call:
        typical = lone_point(len(self.places))
        with contextlib.suppress(NoSuchFigure):  # the layout will look for a figure that has it
            so_far = Statement(tuple(self.definitions), ())
            curve = value_of(host, evaluate(so_far, self.places).values, self.places)
            typical = _typical_on(curve, len(self.places))  # type: ignore[arg-type]
        return Call("nearest", (host, *self.handles([str(name)], [typical], position)))

    def declare_corners(
        self, role: str, kind: str, word: lark.Token, position: lark.Tree | None
    ) -> None:
        """`triangle ABC` names its corners and its sides. It may take in points that exist."""
        figure, names = DECLARABLE[kind], re.findall(r"\w[\d'’′]*", word)
        if len(names) != figure.count:
            example = "ABCD"[: figure.count]
            raise located(word, f"name a {kind} by its {figure.count} points, as in {example}")
        free = dict(zip(names, figure.typical, strict=False))
        is_plain = len(free) == len(names) and kind != "rectangle"
        new = {n: at for n, at in free.items() if not (is_plain and self.scope.get(n) is Point)}
        self.handles(list(new), list(new.values()), position)
        points = [Name(name) for name in names]
        for name, corner in zip(names, figure.corners(points, [*map(Handle, free)]), strict=True):
            is_arm = kind == "angle" and name != names[1]  # it can be named, but is not given
            if name in new or not is_plain:
                self.define(
                    word, name, "let" if is_arm and role == "given" else role, corner, Point
                )
        sides = list(zip(points, [*points[1:], points[0]], strict=True))[: len(names) // 2 * 3 - 2]
        if figure.count == 3:
            a, b, c = points
            sides = [(b, a), (b, c)] if kind == "angle" else [(a, b), (b, c), (c, a)]
        for a, b in sides:
            side = Call(figure.sides, (a, b), place_of(word))
            if is_plain and self.scope.get(a.name + b.name) is Straight:
                continue
            self.define(
                word, a.name + b.name, "given" if role == "given" else "let", side, Straight
            )
        if kind in ("triangle", "quadrilateral"):
            shape = Condition("convex", (Call("polygon", tuple(points), place_of(word)),))
            (self.conditions if role == "unknown" else self.assumptions).append(shape)

    def declare(
        self, keyword: lark.Token, kind_word: lark.Token, name: lark.Token, *more: Any
    ) -> None:
        role, kind, (predicate, position) = _ROLES[keyword.lower()], kind_word.lower(), more
        if kind not in (known := ["point", "circle", *DECLARABLE]):
            raise located(
                kind_word, f"unknown figure {str(kind_word)!r}; {suggestion(kind, known)}"
            )
        is_hosted = (
            predicate and role != "unknown" and relation_named(predicate.children[0]) == "on"
        )
        if is_hosted and kind != "point":
            raise located(predicate, "only a point can be on something")
        if is_hosted:
            host = typed(predicate.children[1], self.scope, Curve).expression
            self.define(name, name, role, self.point_on(host, name, position), Point)
            return
        if kind == "point":
            (handle,) = self.handles([str(name)], [lone_point(len(self.places))], position)
            self.define(name, name, role, handle, Point)
        elif kind == "circle" or (kind == "line" and name.islower()):  # with no point of its own
            typical = LONE_CIRCLE if kind == "circle" else DECLARABLE[kind].typical
            handles = self.handles([f"{name} 1", f"{name} 2"], typical, position)
            curve = Call(kind, tuple(handles), place_of(name))
            self.define(name, name, role, curve, Circle if kind == "circle" else Straight)
        else:
            self.declare_corners(role, kind, name, position)
        if predicate:
            subject = lark.Tree("name", [name], meta=_span_of(name))
            stated = condition(subject, predicate, self.scope, self.text)
            (self.conditions if role == "unknown" else self.assumptions).append(stated)

    def read(self, statement: lark.Tree) -> None:
        parts: list[Any] = statement.children
        match statement.data:
            case "title":
                self.title = parts[0][1:-1]
            case "tools":
                if wrong := [tool for tool in parts if tool.lower() not in TOOLS]:
                    advice = suggestion(wrong[0], TOOLS)
                    raise located(wrong[0], f"unknown tool {str(wrong[0])!r}; {advice}")
                self.tools = tuple(tool.lower() for tool in parts)
            case "declare":
                self.declare(*parts)
            case "define":
                keyword, name, _, node = parts
                self.define(name, name, keyword.lower(), *typed(node, self.scope))
            case "where" | "assume":
                stated = [condition(*part.children, self.scope, self.text) for part in parts]
                (self.conditions if statement.data == "where" else self.assumptions).extend(stated)
            case "goal":
                wanted = Point | Straight | Circle | Polygon
                self.goals.append(tuple(typed(p, self.scope, wanted).expression for p in parts))


def _span_of(token: lark.Token) -> lark.tree.Meta:
    span = lark.tree.Meta()
    span.line, span.column, span.start_pos = token.line, token.column, token.start_pos  # type: ignore[assignment]
    return span


def _read(text: str) -> _Reader:
    reader = _Reader(text)
    for statement in parse(text):
        reader.read(statement)
    unknowns = reader.statement().unknowns
    if unknowns and not reader.goals:
        reader.goals.append(tuple(map(Name, unknowns)))
    if not reader.goals:
        raise InputError("goals: at least one goal is needed, such as `goal midpoint(A, B)`")
    for what, count, limit in (
        ("unknowns", len(unknowns), MAX_UNKNOWNS),
        ("conditions", len(reader.conditions) + len(reader.assumptions), MAX_CONDITIONS),
    ):
        if count > limit:
            raise InputError(f"{count} {what} are past the limit of {limit}")
    return reader


def from_text(text: str) -> Statement:
    """A problem in the text language, with its usual figure as `problem`."""
    reader = _read(text)
    statement = laid_out(reader.statement(), reader.groups)
    statement.problem  # noqa: B018  (refuses what is past a problem's limits)
    return statement
