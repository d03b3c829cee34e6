"""Says a relation in English, and writes it in the text language."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from construct_search.infer.equations import Relation
from construct_search.infer.terms import Term


class Phrase(NamedTuple):
    words: str
    formula: str


def _alike(template: str) -> Phrase:
    return Phrase(template, template)


TERMS = {
    "center": Phrase("the centre of {0}", "center({0})"),
    "anchor": _alike("{0}"),
    "crossing": Phrase("the crossing of {0} and {1}", "intersection({0}, {1})"),
    "midpoint": Phrase("the midpoint of {pair}", "midpoint({0}, {1})"),
    "centroid": Phrase("the centroid of {all}", "centroid({all})"),
    "foot": Phrase("the foot of {0} on {1}", "foot({0}, {1})"),
    "reflect": Phrase("the mirror image of {0} in {1}", "reflect({0}, {1})"),
    "join": Phrase("the line through {0} and {1}", "line({0}, {1})"),
    "length": Phrase("the distance from {0} to {1}", "distance({0}, {1})"),
    "area": Phrase("the area of {run}", "area(polygon({all}))"),
    "radius": Phrase("the radius of {0}", "radius({0})"),
    "distance": Phrase("the distance from {0} to {1}", "distance({0}, {1})"),
    "clearance": Phrase("the distance from {0} to {1}", "distance({0}, {1})"),
}
FORMS = {
    "on": Phrase("{0} is on {1}", "{0} on {1}"),
    "touches": _alike("{0} touches {1}"),
    "same": Phrase("{0} is {1}", "{0} = {1}"),
    "ratio": _alike("{0} = {1}{2}"),
    "midpoint": Phrase("{0} is the midpoint of {span}", "{0} = midpoint({1}, {2})"),
    "opposite": Phrase("{2} is the midpoint of {ends}", "{0} = reflect({1}, {2})"),
    "divides": Phrase("{0} is {3} of the way from {1} to {2}", "{0} = divide({1}, {2}, {3})"),
    "rotated": Phrase("{0} is {1} turned by {3}° about {2}", "{0} = rotate({1}, {2}, {3})"),
    "halves": Phrase("{0} halves {3}", "{1} = {2}"),
    "parallel": Phrase("{0} and {1} are parallel", "{0} parallel {1}"),
    "perpendicular": Phrase("{0} and {1} are perpendicular", "{0} perpendicular {1}"),
    "angle": Phrase("{0} and {1} make {2}°", "{1} parallel turn({0}, {2})"),
    "equal angles": Phrase(
        "the angle from {0} to {1} equals that from {2} to {3}",
        "{1} parallel turn_like({0}, {2}, {3})",
    ),
    "multiple angle": Phrase(
        "the angle from {0} to {1} is {4} times that from {2} to {3}",
        "{1} parallel turn_like({0}, {2}, {3}, {4})",
    ),
    "sum 1 of 1": _alike("{0} + {1} = {2}"),
    "sum 1 of 2": _alike("{0} + {1} = {2} + {3}"),
    "sum 2 of 1": _alike("{0}^2 + {1}^2 = {2}^2"),
    "sum 2 of 2": _alike("{0}^2 + {1}^2 = {2}^2 + {3}^2"),
    "sum 0 of 2": _alike("{0} * {1} = {2} * {3}"),
    "sum -1 of 1": _alike("1 / {0} + 1 / {1} = 1 / {2}"),
    "sum -1 of 2": _alike("1 / {0} + 1 / {1} = 1 / {2} + 1 / {3}"),
}


def _is_letter(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Z]\d*'*", name))


def _pair(parts: Sequence[str]) -> str:
    return "".join(sorted(parts)) if all(map(_is_letter, parts)) else " and ".join(parts)


def _said(root: Term | str, names: Sequence[str]) -> str:
    if isinstance(root, str):
        return root
    if not root.parts:
        return names[root.item]
    parts = [_said(part, names) for part in root.parts]
    if root.kind in ("length", "join") and all(map(_is_letter, parts)):
        return _pair(parts)
    return TERMS[root.kind].words.format(
        *parts, pair=_pair(parts), all=", ".join(parts), run="".join(parts)
    )


def in_words(relation: Relation, names: Sequence[str]) -> str:
    parts = [_said(operand, names) for operand in relation.operands]
    return FORMS[relation.form].words.format(*parts, span=_pair(parts[1:3]), ends=_pair(parts[:2]))


# Given a curve and a point of its carrier, whether the curve would have to be extended to it.
FallsShort = Callable[[Term, Term], bool]


def as_condition(relation: Relation, names: Sequence[str], falls_short: FallsShort) -> str:
    """A relation in the text language, whose segments and rays end where they are drawn to."""

    def reaching(curve: Term, point: Term) -> str:
        return f"extend({written(curve)})" if falls_short(curve, point) else written(curve)

    def written(root: Term | str) -> str:
        if isinstance(root, str) or not root.parts:
            return _said(root, names)
        if root.kind == "crossing":
            parts = [reaching(part, root) for part in root.parts]
        else:
            parts = [written(part) for part in root.parts]
        if root.kind == "length" and all(map(_is_letter, parts)) and _pair(parts) not in names:
            return _pair(parts)
        return TERMS[root.kind].formula.format(*parts, all=", ".join(parts))

    operands = [written(operand) for operand in relation.operands]
    match relation.form, relation.operands:
        case "on", (Term() as point, Term() as curve):
            operands[1] = reaching(curve, point)
        case "touches", (Term() as line, _) if relation.terms[0].kind == "distance":
            operands[0] = reaching(line, Term("foot", relation.terms[0].parts))
    return FORMS[relation.form].formula.format(*operands)
