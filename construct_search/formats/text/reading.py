"""Reads a problem in words as a statement."""

from typing import Any

import lark

from construct_search.formats.text.declarations import declare
from construct_search.formats.text.draft import Draft
from construct_search.formats.text.expressions import condition, typed
from construct_search.formats.text.syntax import located, parse
from construct_search.geometry.shapes import Circle, Point, Straight
from construct_search.model.layout import laid_out
from construct_search.model.problem import TOOLS
from construct_search.model.statement import Name, Role, Statement
from construct_search.model.suggestions import suggestion
from construct_search.model.vocabulary import Polygon
from puzzle_io import InputError

MAX_UNKNOWNS = 12
MAX_CONDITIONS = 64
MAX_HANDLES = 192
_ROLES: dict[str, Role] = {"given": "given", "let": "let", "find": "unknown"}


def _read(draft: Draft, statement: lark.Tree) -> None:
    parts: list[Any] = statement.children
    match statement.data:
        case "title":
            draft.title = parts[0][1:-1]
        case "tools":
            for tool in (tool for tool in parts if tool.lower() not in TOOLS):
                raise located(tool, f"unknown tool {str(tool)!r}; {suggestion(tool, TOOLS)}")
            draft.tools = tuple(tool.lower() for tool in parts)
        case "declare":
            declare(draft, _ROLES[parts[0].lower()], *parts[1:])
        case "define":
            keyword, name, _, node = parts
            draft.define(name, name, _ROLES[keyword.lower()], *typed(node, draft.scope))
        case "where" | "assume":
            for subject, predicate in (part.children for part in parts):
                stated = condition(subject, predicate, draft.scope, draft.text)
                draft.require("unknown" if statement.data == "where" else "given", stated)
        case "goal":
            wanted = Point | Straight | Circle | Polygon
            draft.goals.append(tuple(typed(part, draft.scope, wanted).expression for part in parts))


def _check_limits(draft: Draft) -> None:
    for what, count, limit in (
        ("unknowns", len(draft.statement().unknowns), MAX_UNKNOWNS),
        ("conditions", len(draft.conditions) + len(draft.assumptions), MAX_CONDITIONS),
        ("free points", len(draft.places), MAX_HANDLES),
    ):
        if count > limit:
            raise InputError(f"{count} {what} are past the limit of {limit}")


def from_text(text: str) -> Statement:
    """A problem in the text language, with its usual figure as `problem`."""
    draft = Draft(text)
    for statement in parse(text):
        _read(draft, statement)
        _check_limits(draft)
    if not draft.goals and (unknowns := draft.statement().unknowns):
        draft.goals.append(tuple(map(Name, unknowns)))
    if not draft.goals:
        raise InputError("goals: at least one goal is needed, such as `goal midpoint(A, B)`")
    return laid_out(draft.statement(), draft.groups)
