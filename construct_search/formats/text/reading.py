"""Reads a problem in words as a statement."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import lark

from construct_search.formats.text.anchoring import anchor
from construct_search.formats.text.declarations import Declaration, corners_in, declare
from construct_search.formats.text.draft import Draft, Sentence
from construct_search.formats.text.expressions import condition, figure_kind, typed
from construct_search.formats.text.shorthands import SEVERAL
from construct_search.formats.text.syntax import (
    children_of,
    located,
    name_node,
    parse,
    predicate_node,
)
from construct_search.formats.text.units import with_units
from construct_search.geometry.shapes import Circle, Point, Straight
from construct_search.model.expressions import Call, Expression, Name
from construct_search.model.layout import laid_out
from construct_search.model.problem import TOOLS
from construct_search.model.statement import Role, Statement, names_in
from construct_search.model.suggestions import suggestion
from construct_search.model.vocabulary import Polygon
from puzzle_io import InputError

MAX_UNKNOWNS = 12
MAX_CONDITIONS = 64
MAX_HANDLES = 192
_ROLES: dict[str, Role] = {"given": "given", "let": "let", "find": "unknown"}


def _is_new(draft: Draft, word: lark.Token) -> bool:
    return word not in draft.scope and not draft.scope.keys() >= {*corners_in(word)}


def _implied_given(draft: Draft, subject: lark.Tree, predicate: lark.Tree) -> bool:
    """`AB = 7 cm`, `angle ABC = 60°` and `A = (1, 2)` declare what nothing else does."""
    word, value = children_of(subject)[-1], children_of(predicate)[-1]
    if subject.data not in ("name", "figure") or children_of(predicate)[0] != "=":
        return False
    if not _is_new(draft, word) or draft.sought >= {*corners_in(word)} - draft.scope.keys():
        return False
    if subject.data == "figure":
        kind = figure_kind(children_of(subject)[1])
    else:
        kind = "point" if value.data == "pair" else "segment"
    declare(draft, Declaration("given", kind, word, predicate))
    return True


def _state(draft: Draft, role: Role | None, conditions: Sequence[lark.Tree]) -> None:
    for subject, predicate in (children_of(node) for node in conditions):
        if role == "unknown" or not _implied_given(draft, subject, predicate):
            draft.sentences.append(Sentence(role, subject, predicate))


def _define(draft: Draft, role: Role, name: lark.Token, sign: lark.Token, node: lark.Tree) -> None:
    if node.data == "pair":
        declare(draft, Declaration(role, "point", name, predicate_node(sign, node)))
        return
    value = typed(node, draft.scope)
    if role == "given" and value.kind is float and len(corners_in(name)) == 2:
        declare(draft, Declaration(role, "segment", name, predicate_node(sign, node)))
    else:
        draft.define(name, name, role, *value)


def _angle_goal(draft: Draft, word: lark.Token, size: lark.Tree) -> None:
    """`goal angle ABC = 75°` stands on a given ray BC, on either side."""
    if len(corners := corners_in(word)) != 3:
        raise located(word, "name an angle by its 3 points, as in ABC")
    first, vertex, last = corners
    known = first if first in draft.scope else last
    if known not in draft.scope or vertex not in draft.scope:
        declare(draft, Declaration("given", "ray", word.update(value=vertex + known)))
    degrees = typed(size, draft.scope, float).expression
    draft.has_stated_angle |= isinstance(degrees, Fraction)
    for turn in (degrees, Call("-", (Fraction(0), degrees))):
        draft.goals.append((Call("angle", (Name(known), Name(vertex), turn)),))


def _goal(draft: Draft, items: lark.Tree, sign: Any, value: Any, clause: lark.Tree | None) -> None:
    """A figure with corners that are new is to be found."""
    wanted: list[Expression] = []
    for item in children_of(items):
        if item.data == "figure":
            adjective, kind, word = children_of(item)
            if figure_kind(kind) == "angle" and value:
                _angle_goal(draft, word, value)
                return
            if _is_new(draft, word):
                declare(draft, Declaration("unknown", figure_kind(kind), word, adjective=adjective))
        shape = typed(item, draft.scope, Point | Straight | Circle | Polygon).expression
        is_several = isinstance(shape, Call) and shape.function == SEVERAL
        wanted += shape.arguments if is_several else [shape]  # type: ignore[union-attr]
    if value:
        last = children_of(items)[-1]
        subject = name_node(children_of(last)[-1]) if last.data == "figure" else last
        draft.sentences.append(Sentence(None, subject, predicate_node(sign, value)))
    if clause and any(detail.data != "condition" for detail in children_of(clause)):
        raise located(clause, "a goal circle is written as circle(centre, radius)")
    _state(draft, None, children_of(clause) if clause else ())
    draft.goals.append(tuple(wanted))


def _declaration(role: Role, parts: Sequence[Any]) -> Declaration:
    adjective, kind, name, predicate, position, clause = parts
    if predicate and predicate.data == "pair":
        predicate = predicate_node(name.update(value="="), predicate)
    return Declaration(role, kind.lower(), name, predicate, position, clause, adjective)


def _read(draft: Draft, statement: lark.Tree) -> None:
    parts = children_of(statement)
    match statement.data:
        case "title":
            draft.title = parts[0][1:-1]
        case "tools":
            for tool in (tool for tool in parts if tool.lower() not in TOOLS):
                raise located(tool, f"unknown tool {str(tool)!r}; {suggestion(tool, TOOLS)}")
            draft.tools = tuple(tool.lower() for tool in parts)
        case "declare":
            declare(draft, _declaration(_ROLES[parts[0].lower()], parts[1:]))
        case "define":
            _define(draft, _ROLES[parts[0].lower()], *parts[1:])
        case "where":
            _state(draft, "unknown", parts)
        case "assume":
            _state(draft, "given", parts)
        case "fact":
            _state(draft, None, parts)
        case "goal":
            _goal(draft, *parts)


def _sought_corners(statements: Sequence[lark.Tree]) -> set[str]:
    """The corners of figures that are to be found, which a measure may mention beforehand."""
    words = [children_of(s)[3] for s in statements if s.data == "declare"]
    goals = (s for s in statements if s.data == "goal")
    words += [
        children_of(i)[-1]
        for g in goals
        for i in children_of(children_of(g)[0])
        if i.data == "figure"
    ]
    return {corner for word in words for corner in corners_in(word)}


def _is_fixed_cosine(expression: Expression) -> bool:
    return (
        isinstance(expression, Call)
        and expression.function == "cos"
        and isinstance(expression.arguments[0], Fraction)
    )


def _has_degrees(statement: lark.Tree) -> bool:
    units = statement.scan_values(lambda token: getattr(token, "type", "") == "UNIT")
    return statement.data in ("goal", "define") and any(unit[0] in "°ºdD" for unit in units)


def _add_conditions(draft: Draft) -> None:
    """They are read last, so that they may stand anywhere. With no unknown, all are assumptions."""
    statement = draft.statement()
    for role, subject, predicate in draft.sentences:
        stated = condition(subject, predicate, draft.scope, draft.text)
        is_of_unknown = not names_in(statement, stated.operands).isdisjoint(statement.unknowns)
        if role == "given" and is_of_unknown:
            raise located(subject, "an assumption is about the givens; use `where` for an unknown")
        is_condition = is_of_unknown or (role == "unknown" and statement.unknowns)
        draft.has_stated_angle |= bool(is_condition) and any(map(_is_fixed_cosine, stated.operands))
        draft.require("unknown" if is_condition else "given", stated)


def _check_limits(draft: Draft) -> None:
    for what, count, limit in (
        ("unknowns", len(draft.statement().unknowns), MAX_UNKNOWNS),
        ("conditions", len(draft.sentences), MAX_CONDITIONS),
        ("free points", len(draft.places), MAX_HANDLES),
    ):
        if count > limit:
            raise InputError(f"{count} {what} are past the limit of {limit}")


def from_text(text: str) -> Statement:
    """A problem in the text language, with its usual figure as `problem`."""
    statements = parse(text)
    draft = Draft(text, sought=_sought_corners(statements))
    draft.has_stated_angle = any(map(_has_degrees, statements))
    for statement in statements:
        _read(draft, statement)
        _check_limits(draft)
    _add_conditions(draft)
    if not draft.goals:
        drawn = [Call("polygon", tuple(map(Name, c))) for _, c in draft.figures if len(c) > 2]
        draft.goals += filter(None, [(*drawn, *map(Name, draft.statement().unknowns))])
    if not draft.goals:
        raise InputError("goals: at least one goal is needed, such as `goal midpoint(A, B)`")
    for kind, corners in draft.figures:
        anchor(draft, kind, corners)
    stated = draft.statement() if draft.is_in_pixels else with_units(draft.statement())
    return laid_out(stated, draft.groups)
