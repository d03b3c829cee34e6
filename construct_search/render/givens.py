"""The givens of a problem in English, told from their shapes so that any source will do."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from construct_search.geometry.crossings import covers, passes_through
from construct_search.geometry.shapes import Circle, Point, Shape, Straight, anchors, dot, kind_of
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.model.construction import Construction
from construct_search.model.expressions import Call, Expression
from construct_search.render.extents import places_in
from construct_search.render.handles import handles_in
from construct_search.render.phrases import Phraser, polygon_noun
from construct_search.render.words import listed

Sides = dict[frozenset[str], str]  # the names of segments, by the names of their ends


def _quadrilateral_noun(a: complex, b: complex, c: complex, d: complex) -> str:
    size = abs(c - a)
    if abs(a + c - b - d) > SAME_PLACE * size:
        return "quadrilateral"
    is_upright = abs(dot(b - a, d - a)) < SAME_PLACE * size**2
    if abs(abs(b - a) - abs(d - a)) < SAME_PLACE * size:
        return "square" if is_upright else "rhombus"
    return "rectangle" if is_upright else "parallelogram"


def _walk(start: str, corners: Sequence[str], sides: Sides) -> list[str]:
    """Goes from corner to corner along the sides, for as long as there is a new one to go to."""
    ring = [start]
    while ahead := [c for c in corners if c not in ring and frozenset((ring[-1], c)) in sides]:
        ring.append(ahead[0])
        if len(ring) > 2 and frozenset((ring[-1], start)) in sides:
            return ring
    return []


def _sides(construction: Construction) -> Sides:
    places, scale, sides = places_in(construction.given), construction.scale, Sides()
    for name, shape in construction.given.items():
        ends = [Point(at) for at in anchors(shape)] if kind_of(shape) == "segment" else []
        corners = [n for n, at in places.items() if any(covers(Point(at), e, scale) for e in ends)]
        if len(corners) == 2:
            sides[frozenset(corners)] = name
    return sides


def _polygons(construction: Construction) -> Iterator[tuple[str, list[str]]]:
    """Each polygon, with the names of its corners and its sides."""
    places, sides = places_in(construction.given), _sides(construction)
    for start in places:
        if ring := _walk(start, list(places), sides):
            own = [sides.pop(frozenset(ends)) for ends in itertools.pairwise([*ring, start])]
            corners = [places[name] for name in ring]
            noun = _quadrilateral_noun(*corners) if len(ring) == 4 else polygon_noun(len(ring))
            yield f"the {noun} {''.join(ring)}", [*ring, *own]


def _is_spelt_out(point: str, construction: Construction) -> bool:
    """Whether a straight through a point has that in its name, as AB has A."""
    at, scale = places_in(construction.given)[point], construction.scale
    return any(
        isinstance(shape, Straight) and point in name and passes_through(shape, at, scale)
        for name, shape in construction.given.items()
    )


def _origins(construction: Construction) -> dict[str, str]:
    """The point that each ray starts from, unless the ray's name tells."""
    given, scale = construction.given, construction.scale
    return {
        name: point
        for name, shape in given.items()
        for point in places_in(given)
        if kind_of(shape) == "ray" and point not in name
        if covers(given[point], Point(*anchors(shape)), scale)
    }


def _whereabouts(name: str, point: Point, construction: Construction) -> str:
    given, scale = construction.given, construction.scale
    for other, shape in given.items():
        if isinstance(shape, Circle) and covers(Point(shape.center), point, scale):
            return f"the centre {name} of {other}"
    hosts = [other for other, shape in given.items() if passes_through(shape, point.at, scale)]
    return f"the point {name} on {listed(hosts)}" if hosts else ""


def _is_derived(expression: Expression) -> bool:
    """Whether it says more of an object than its kind and what it lies on."""
    plain = ("center", "segment", "ray", "line")
    is_plain = not isinstance(expression, Call) or expression.function in plain
    return not is_plain and not handles_in(expression)


def _definitions(construction: Construction) -> dict[str, str]:
    """None for a picture, whose relations are told as what was assumed."""
    if not (statement := construction.statement) or construction.assumed:
        return {}
    phrase = Phraser(statement)
    derived = [(name, e) for name, role, e in statement.definitions if role == "given"]
    return {name: f"{name} ({phrase(e)})" for name, e in derived if _is_derived(e)}


def by_kind(shapes: Mapping[str, Shape], article: str = "the") -> list[str]:
    """Such as "the points A and B" and "the line m". A plural takes no "a"."""
    names: dict[str, list[str]] = {}
    for name, shape in shapes.items():
        names.setdefault(kind_of(shape), []).append(name)
    plural = "" if article == "a" else f"{article} "
    return [
        f"{plural}{kind}s {listed(some)}" if some[1:] else f"{article} {kind} {some[0]}"
        for kind, some in names.items()
    ]


def givens_in_words(construction: Construction) -> str:
    """Polygons first, then the objects that need no more than a name, and then the others."""
    polygons, defined = [*_polygons(construction)], _definitions(construction)
    told = {name for _, names in polygons for name in names}
    origins = _origins(construction)
    told |= {*origins.values()}
    plain, described = {}, []
    for name, shape in construction.given.items():
        if name in told or (isinstance(shape, Point) and _is_spelt_out(name, construction)):
            continue
        place = _whereabouts(name, shape, construction) if isinstance(shape, Point) else ""
        place = f"the ray {name} from {origins[name]}" if name in origins else place
        if words := defined.get(name, place):
            described.append(words)
        else:
            plain[name] = shape
    return listed([*(words for words, _ in polygons), *by_kind(plain), *described])
