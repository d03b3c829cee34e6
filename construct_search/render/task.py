"""What a guide says of its problem: the title, the givens, the aim, and what was assumed."""

import itertools
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from construct_search.geometry.crossings import covers, passes_through
from construct_search.geometry.shapes import Circle, Point, Shape, Straight, dot, kind_of
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.model.construction import Construction
from construct_search.model.statement import Call, Expression, Name, Statement, parts
from construct_search.render.extents import places_in
from construct_search.render.handles import handles_in
from construct_search.render.phrases import Phraser, polygon_noun
from construct_search.render.words import conclusion, listed

LONGEST_WORDS = 320  # characters, past which a picture says it better
_TOOLS = {"line": "a straightedge", "circle": "a compass"}


class Task(NamedTuple):
    title: str
    words: str
    needs_picture: bool  # the words point to the goal in a picture, and don't define it
    tools: str
    answer: str
    notes: tuple[str, ...]
    centimetre: float | None = None  # in the figure's own lengths, where some are stated


def _quadrilateral_noun(a: complex, b: complex, c: complex, d: complex) -> str:
    size = abs(c - a)
    if abs(a + c - b - d) > SAME_PLACE * size:
        return "quadrilateral"
    is_upright = abs(dot(b - a, d - a)) < SAME_PLACE * size**2
    if abs(abs(b - a) - abs(d - a)) < SAME_PLACE * size:
        return "square" if is_upright else "rhombus"
    return "rectangle" if is_upright else "parallelogram"


def _figures(given: Mapping[str, Shape]) -> Iterator[tuple[str, list[str]]]:
    """Each polygon or segment whose sides are named after its corners, with all those names."""
    places = places_in(given)
    segments = {name for name, shape in given.items() if kind_of(shape) == "segment"}
    sides = {(a, b) for a, b in itertools.permutations(places, 2) if a + b in segments}
    following, unused = dict(sorted(sides)), set(sides)
    for start in places:
        ring = [start]
        while (after := following.get(ring[-1], start)) not in ring:
            ring.append(after)
        own = set(zip(ring, [*ring[1:], start], strict=True))
        if len(ring) > 2 and own <= unused:
            unused -= own
            corners = [places[name] for name in ring]
            noun = _quadrilateral_noun(*corners) if len(ring) == 4 else polygon_noun(len(ring))
            yield f"the {noun} {''.join(ring)}", [*ring, *(a + b for a, b in own)]
    for a, b in sorted(unused):
        yield f"the segment {a}{b}", [a, b, a + b]


def _lone(name: str, construction: Construction) -> str:
    given, scale = construction.given, construction.scale
    if not isinstance(point := given[name], Point):
        return f"the {kind_of(point)} {name}"
    for other, shape in given.items():
        if isinstance(shape, Circle) and covers(Point(shape.center), point, scale):
            return f"the centre {name} of {other}"
    hosts = [other for other, shape in given.items() if passes_through(shape, point.at, scale)]
    return f"the point {name} on {listed(hosts)}" if hosts else f"the point {name}"


def _is_derived(expression: Expression) -> bool:
    """Whether it says more of an object than its kind and what it lies on."""
    is_plain = not isinstance(expression, Call) or expression.function in ("center", "ray", "line")
    return not is_plain and not handles_in(expression)


def _givens(construction: Construction) -> str:
    given, statement = construction.given, construction.statement
    figures = [*_figures(given)]
    told = {name for _, names in figures for name in names}
    told |= {a for a in places_in(given) for name in given if _is_ray_from(a, name, given)}
    others = {name: _lone(name, construction) for name in given if name not in told}
    stated = []
    if statement:
        phrase, stated = Phraser(statement), [c.text for c in statement.assumptions if c.text]
        for name, _, expression in statement.definitions:
            if name in others and _is_derived(expression):
                others[name] = f"{name} ({phrase(expression)})"
    proviso = f", with {listed(stated)}" if stated else ""
    return listed([*(words for words, _ in figures), *others.values()]) + proviso


def _is_ray_from(point: str, name: str, given: Mapping[str, Shape]) -> bool:
    return isinstance(given[name], Straight) and name != point and point in name


def _aim(statement: Statement) -> str:
    """The first goal, then the conditions and the definitions that it needs."""
    goal, phrase = statement.goals[0], Phraser(statement)
    operands = [operand for condition in statement.conditions for operand in condition.operands]
    needed = {p.name for e in (*goal, *operands) for p in parts(e) if isinstance(p, Name)}
    definitions: list[str] = []
    for name, role, expression in reversed(statement.definitions):
        if name in needed and role == "let" and isinstance(expression, Call):
            needed |= {part.name for part in parts(expression) if isinstance(part, Name)}
            definitions.insert(0, f"{name} is {phrase(expression)}")
    stated = [condition.text for condition in statement.conditions if condition.text]
    words = listed([phrase(expression) for expression in goal])
    words += f" so that {listed(stated)}" if stated else ""
    return words + (f", where {listed(definitions)}" if definitions else "")


def _counted(shapes: list[Shape]) -> str:
    kinds = [kind_of(shape) for shape in shapes]
    return listed([kind + "s" * (kinds.count(kind) > 1) for kind in dict.fromkeys(kinds)])


def task_of(construction: Construction, untitled: str) -> Task:
    """A problem without a title is called `untitled`."""
    statement, assumed = construction.statement, construction.assumed
    aim = _aim(statement) if statement else ""
    if needs_picture := not 0 < len(aim) <= LONGEST_WORDS:
        aim = f"the {_counted([*construction.goal]) or 'figure'} drawn in blue"
    if len(givens := _givens(construction)) > LONGEST_WORDS:
        givens = "the figure drawn in black"
    used = {step.op for step in construction.steps}
    return Task(
        title=construction.title or untitled,
        words=f"Given {givens}, construct {aim}.",
        needs_picture=needs_picture,
        tools=listed([words for tool, words in _TOOLS.items() if tool in used]) or "a pencil",
        answer=conclusion(construction),
        notes=(f"Assumed: {'; '.join(assumed)}.",) if assumed else (),
    )
