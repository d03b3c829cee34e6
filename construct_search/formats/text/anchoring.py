"""Gives a figure that is stated only by its own lengths and angles somewhere to stand.

Its first corner becomes a given point, and its base lies along a given ray.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from construct_search.formats.text.draft import Draft
from construct_search.formats.text.figures import DECLARABLE
from construct_search.model.expressions import Call, Expression, Handle, Name
from construct_search.model.statement import Condition, Definition, names_in
from construct_search.model.steps import fresh_names

_OWN_LAYOUT = ("quadrilateral", "parallelogram", "rectangle")
_ARITHMETIC = ("+", "-", "*", "/", "^", "sqrt")


def _terms(expression: Expression) -> Iterator[Expression]:
    if isinstance(expression, Call) and expression.function in _ARITHMETIC:
        for argument in expression.arguments:
            yield from _terms(argument)
    else:
        yield expression


def _measures(draft: Draft, condition: Condition) -> Iterator[set[str]]:
    """The objects in each length or angle of a condition, or else in all of it."""
    statement = draft.statement()
    terms = [term for operand in condition.operands for term in _terms(operand)]
    kinds = {getattr(term, "function", None) for term in terms if not isinstance(term, Fraction)}
    is_numeric = kinds <= {"distance", "radius", "area", "cosine_at", "angle_size", "cos", "cm"}
    for group in [[term] for term in terms] if is_numeric else [terms]:
        yield {n for n in names_in(statement, group) if n not in statement.lets}


def _base(draft: Draft, corners: Sequence[str], fixed: Sequence[str]) -> tuple[str, str]:
    """The stated side with most stated angles at its ends, and then the odd one out."""
    calls = [o for c in draft.conditions for o in c.operands if isinstance(o, Call)]
    own = {*map(Name, corners)}
    pairs = [
        [{*o.arguments} for o in c.operands if isinstance(o, Call) and o.function == "distance"]
        for c in draft.conditions
    ]
    pairs = [[ends for ends in some if ends <= own] for some in pairs]
    stated = [some[0] for some in pairs if len(some) == 1]
    equal = [ends for some in pairs if len(some) == 2 for ends in some]
    vertices = [call.arguments[1] for call in calls if call.function == "cosine_at"]
    free = [name for name in corners if name in draft.places]
    sides = [(a, b) for a in free for b in free if a != b and {*fixed} <= {a}]

    def merit(side: tuple[str, str]) -> tuple[bool, int, int]:
        ends = {*map(Name, side)}
        return ends in stated, sum(vertex in ends for vertex in vertices), ends not in equal

    return max(sides if len(free) == len(corners) else [(corners[0], corners[1])], key=merit)


def anchor(draft: Draft, kind: str, corners: Sequence[str]) -> None:
    """Stands a figure on a ray, if nothing ties it to more of the others than one corner."""
    unknowns = {*draft.statement().unknowns}
    own, fixed = unknowns & {*corners}, [name for name in corners if name not in unknowns]
    groups = [names for condition in draft.conditions for names in _measures(draft, condition)]
    if len(fixed) > 1 or any(names & own and not names <= {*corners} for names in groups):
        return
    start, end = _base(draft, corners, fixed)
    if fixed and start not in fixed:
        return
    typical = DECLARABLE[kind if kind in _OWN_LAYOUT else "triangle"].typical
    shift = draft.places.get(start, typical[0]) - typical[0] if fixed else 0j
    others = [name for name in corners if name not in (start, end) and name in draft.places]
    for name, at in zip([start, end, *others], typical, strict=False):
        draft.places.update({name: at + shift} if name in own else {})
    ray = "base" if "base" not in draft.scope else next(fresh_names("base", draft.scope))
    (far,) = draft.handles([f"{ray} 2"], [typical[0] + shift + abs(typical[1] - typical[0])], False)
    draft.places[far.name] = complex(draft.places[far.name].real, (typical[0] + shift).imag)
    place = [definition.name for definition in draft.definitions].index(start)
    if not fixed:
        draft.definitions[place] = Definition(start, "given", Handle(start))
    draft.definitions.insert(place + 1, Definition(ray, "given", Call("ray", (Name(start), far))))
    draft.conditions.append(Condition("on", (Name(end), Name(ray))))
