"""Finds unknown points as a class does, where the lines and arcs of two conditions cross."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from construct_search.geometry.shapes import Point, Straight, cross
from construct_search.model.expressions import Call, Expression, Name, rational
from construct_search.model.replay import BrokenStep
from construct_search.model.statement import Condition, names_in
from construct_search.textbook import methods
from construct_search.textbook.classroom import Classroom


class Locus(NamedTuple):
    """A curve that an unknown point is on."""

    draw: Callable[[], str]
    condition: str = ""  # which it stands for, in the user's words
    start: Expression | None = None  # a point on it if it is straight, or else its centre
    radius: Expression | None = None


def _both_ways(
    conditions: Sequence[Condition],
) -> Iterator[tuple[str, Expression, Expression, str]]:
    for relation, operands, text in conditions:
        if len(operands) == 2:
            yield relation, operands[0], operands[1], text
            yield from [(relation, operands[1], operands[0], text)] * (relation != "on")
        elif relation == "between":
            yield "on", operands[0], Call("segment", operands[1:]), text


def _other_end(call: Expression, function: str, point: Name) -> Expression | None:
    if isinstance(call, Call) and call.function == function and point in call.arguments:
        return call.arguments[call.arguments[0] == point]
    return None


class _Loci:
    def __init__(self, room: Classroom, point: Name, pending: Sequence[str]) -> None:
        self.room, self.work, self.point, self.pending = room, room.work, point, pending
        self.at = room.value(point).at
        self.facts = [
            (relation, self._plain(x), self._plain(y), text)
            for relation, x, y, text in _both_ways(room.statement.conditions)
        ]

    def _plain(self, expression: Expression) -> Expression:
        """A side of the unknown figure is its line."""
        expression = self.room.spelled_out(expression)
        is_side = isinstance(expression, Call) and expression.function == "segment"
        return Call("line", expression.arguments) if is_side else expression  # type: ignore[union-attr]

    def is_known(self, *expressions: Expression | None) -> bool:
        known = [expression for expression in expressions if expression is not None]
        names = names_in(self.room.statement, known)
        return len(known) == len(expressions) and names.isdisjoint(self.pending)

    def _stated(self, length: Expression) -> Expression:
        """A length that is said to equal a stated one is taken from the ruler too."""
        ends = {*length.arguments} if isinstance(length, Call) else None
        for relation, x, y, _ in self.facts:
            is_same = isinstance(x, Call) and x.function == "distance" and {*x.arguments} == ends
            if relation == "=" and is_same and self.room.centimetres(y):
                return y
        return length

    def _by_distance(self, x: Expression, y: Expression, text: str) -> Iterator[Locus]:
        room, start, length = self.room, _other_end(x, "distance", self.point), self._stated(y)
        if start is None or not self.is_known(start):
            return
        other, is_point = (
            _other_end(y, "distance", self.point),
            isinstance(room.value(start), Point),
        )
        if self.is_known(length) and is_point:
            yield Locus(lambda: room.arc(room.made(start), length), text, start, length)
        elif self.is_known(length):
            line = room.value(Call("parallel", (self.point, start)))
            yield Locus(lambda: room.offset(room.made(start), length, line), text)
        elif other and self.is_known(other) and is_point == isinstance(room.value(other), Point):
            if is_point:
                yield Locus(
                    partial(room.made, Call("perpendicular_bisector", (start, other))), text
                )
            else:
                yield Locus(partial(self._bisector, start, other), text)

    def _bisector(self, f: Expression, g: Expression) -> str:
        lines = self.room.made(f), self.room.made(g)
        vertex = self.work.at(methods.meeting(self.work, *lines))
        return methods.bisector(self.work, *lines, Straight("line", vertex, self.at))

    def _arm(self, start: Expression, vertex: Expression, degrees: Expression) -> str:
        room = self.room
        origin = room.value(vertex).at
        if cross(room.value(start).at - origin, self.at - origin) > 0:  # clockwise on the page
            degrees = Call("-", (Fraction(0), degrees))
        return room.arm(
            room.made(start), room.made(vertex), degrees, Straight("ray", origin, self.at)
        )

    def _angles(self) -> Iterator[tuple[Sequence[Expression], Expression, str]]:
        """The corners and the size of each stated angle, and of a triangle's third one."""
        stated = []
        for relation, x, y, text in self.facts:
            match relation, x, y:
                case "=", Call("cosine_at", corners), Call("cos", (degrees,)):
                    stated.append((corners, degrees, text))
                case "=", Call("cosine_at", corners), Call("cosine_at", others) if self.is_known(
                    *others
                ):
                    stated.append((corners, Call("angle_size", others), text))
        yield from stated
        for (first, x, _), (second, y, text) in itertools.combinations(stated, 2):
            if {*first} == {*second} and first[1] != second[1]:
                (third,) = {*first} - {first[1], second[1]}
                rest = Call("-", (Fraction(180), Call("+", (x, y))))
                yield (
                    (first[1], third, second[1]),
                    rest,
                    f"the third angle makes 180° with the two stated, so {text}",
                )

    def _by_angles(self) -> Iterator[Locus]:
        semicircles = []
        for (a, vertex, b), degrees, text in self._angles():
            start = b if a == self.point else a
            if self.point in (a, b) and self.is_known(start, vertex):
                yield Locus(partial(self._arm, start, vertex, degrees), text, vertex)
            elif vertex == self.point and degrees == 90 and self.is_known(a, b):
                circle = Call("circle", (Call("midpoint", (a, b)), a))
                semicircles.append(Locus(partial(self.room.made, circle), text))
        yield from semicircles

    def _by_sum(self, straight: Locus) -> Iterator[Locus]:
        """Laying the sum off along the line leaves a point as far from the unknown as the other."""
        for relation, x, y, text in self.facts:
            if (
                relation == "="
                and isinstance(x, Call)
                and x.function in ("+", "-")
                and self.is_known(y)
            ):
                ends = [_other_end(term, "distance", self.point) for term in x.arguments]
                if self.is_known(*ends) and straight.start in ends:
                    other = ends[ends[0] == straight.start]
                    assert other is not None
                    is_backwards = x.function == "-" and other == ends[0]
                    yield Locus(partial(self._folded, straight, other, y, is_backwards), text)

    def _folded(
        self, straight: Locus, other: Expression, length: Expression, is_backwards: bool
    ) -> str:
        room, start = self.room, straight.start
        assert start is not None
        reach = Call("-", (Fraction(0), length)) if is_backwards else length
        at = room.value(Call("towards", (start, self.point, reach))).at
        end = room.laid_off(room.made(start), straight.draw(), length, at)
        return methods.perpendicular_bisector(self.work, end, room.made(other))

    def _all(self) -> Iterator[Locus]:
        made = self.room.made
        match self.room.expressions[self.point.name]:
            case Call("square_corner", (a, b, _)) if self.is_known(a, b):
                yield Locus(partial(made, Call("perpendicular", (b, Call("line", (a, b))))), "", b)
        for relation, x, y, text in self.facts:
            start = _other_end(x, "line", self.point)
            if relation == "on" and x == self.point and self.is_known(y):
                yield Locus(partial(made, y), text)
            elif relation in ("parallel", "perpendicular") and self.is_known(start, y):
                yield Locus(partial(made, Call(relation, (start, y))), text, start)  # type: ignore[arg-type]
        yield from self._by_angles()
        for relation, x, y, text in self.facts:
            yield from self._by_distance(x, y, text) if relation == "=" else ()

    def _outright(self) -> Expression | None:
        """An expression for the point, where a condition or its definition is one."""
        own = self.room.expressions[self.point.name]
        if isinstance(own, Call) and own.function != "square_corner" and self.is_known(own):
            return own
        for relation, x, y, _ in self.facts:
            if relation == "=" and x == self.point and self.is_known(y):
                return y
            ratio = rational(y, self.room.statement.lets)
            if relation == "=" and isinstance(x, Call) and x.function == "/" and ratio:
                a, b = (_other_end(term, "distance", self.point) for term in x.arguments)
                if a and b and self.is_known(a, b):
                    return Call("divide", (a, b, ratio / (1 + ratio)))
        return None

    def found(self) -> str:
        """Raises `BrokenStep` where the known points give no two loci."""
        room, work = self.room, self.work
        if expression := self._outright():
            if not work.page.covers(room.value(expression), Point(self.at)):
                raise BrokenStep("the point is elsewhere")
            return room.made(expression)
        loci: list[Locus] = []
        for locus in self._all():  # an equation is read both ways, and so comes twice
            if not locus.condition or locus.condition not in (known.condition for known in loci):
                loci.append(locus)
        if len(loci) == 1 and not loci[0].radius:
            loci += self._by_sum(loci[0])
        if len(loci) < 2:
            raise BrokenStep("it has no two loci yet")
        first, second = loci[:2]
        line = first.draw()
        if isinstance(work[line], Straight) and second.start and second.radius:
            centre = room.made(second.start)
            if centre in work.points_on(line):
                return room.laid_off(centre, line, second.radius, self.at)
        return work.mark(line, second.draw(), self.at)


def find_unknowns(room: Classroom) -> str:
    """Constructs every unknown point, and says why the conditions are met."""
    pending = list(room.statement.unknowns)
    if not all(isinstance(room.value(Name(name)), Point) for name in pending):
        raise BrokenStep("only points are found by loci")
    found = []
    while pending:
        for name in pending:
            with contextlib.suppress(BrokenStep):
                found.append(_Loci(room, Name(name), pending).found())
                pending.remove(name)
                break
        else:
            raise BrokenStep("no unknown has two loci")
    return _why(room, found)


def _why(room: Classroom, found: Sequence[str]) -> str:
    stated = [condition.text for condition in room.statement.conditions if condition.text]
    last = next((step for step in room.work.page.steps if step.id == found[-1]), None)
    if reason := room.work.reasons.get(found[-1]):
        return reason
    if not last or not stated:
        return ""
    curves = [name for name in last.inputs if name in room.work.page.shown]
    where = " and ".join(f"{{{name}}}" for name in curves)
    facts = " and ".join(filter(None, [", ".join(stated[:-1]), stated[-1]]))
    return f"{{{found[-1]}}} lies on {where}, and every line and arc was drawn to fit, so {facts}."
