"""Writes an explained diagram in the text language."""

import cmath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from construct_search.geometry.shapes import Circle, Point, Shape, Straight, dot, kind_of
from construct_search.infer.equations import Relation, Salience, mentioned
from construct_search.infer.layout import Layout
from construct_search.infer.terms import Term, item, term
from construct_search.infer.weighing.explaining import Explanation
from construct_search.infer.wording import as_condition, in_words


class Passage(NamedTuple):
    """The lines for the givens or for one goal, and what they assume, in words."""

    lines: list[str]
    assumed: list[str]


class Writer:
    """Declares the points first. A curve is then made of its points, where it has enough."""

    def __init__(
        self, layout: Layout, explanation: Explanation, decimals: int, spare: Iterator[str]
    ) -> None:
        self.layout, self.explanation, self.items = layout, explanation, layout.items
        self.shapes = layout.shapes(explanation.vector)
        self.names = [thing.name for thing in self.items]
        self._decimals, self._spare = decimals, spare
        self._unstated: list[Relation] = []
        self._sought_lines: set[int] = set()  # those that no two points define
        self.written: dict[str, Shape] = {}

    def _number(self, value: float) -> str:
        return f"{round(value, self._decimals) + 0.0!r}".removesuffix(".0")

    def _pair(self, at: complex) -> str:
        return f"({self._number(at.real)}, {self._number(at.imag)})"

    def _place(self, shape: Shape) -> str:
        match shape:
            case Point(at):
                return self._pair(at)
            case Circle(center, radius):
                return f"{self._pair(center)}, {self._number(radius)}"
        return f"{self._pair(shape.a)}, {self._pair(shape.b)}"

    def _at(self, point: int) -> complex:
        shape = self.shapes[point]
        assert isinstance(shape, Point)
        return shape.at

    def _declared(self, k: int) -> str:
        shape, role = self.shapes[k], self.items[k].role
        keyword = {"given": "given", "implied": "let"}.get(role, "find")
        kind = "line" if isinstance(shape, Straight) else kind_of(shape)
        position = f"{'near' if keyword == 'find' else 'at'} {self._place(shape)}"
        return f"{keyword} {kind} {self.names[k]} {position}"

    def _points(self, form: str, target: Term) -> list[int]:
        """The items that are on a curve, or the same as a point, by a relation not yet stated."""
        subjects = (
            r.operands[0] for r in self._unstated if (r.form, r.operands[1]) == (form, target)
        )
        return [point.item for point in subjects if isinstance(point, Term) and not point.parts]

    def _defined(self, k: int, function: str, points: Sequence[int], *more: str) -> str:
        """A curve through some points, which states that they are on it."""
        stated = {("on", (item(p), item(k))) for p in points}
        stated.add(("same", (item(points[0]), term("center", item(k)))))
        self._unstated = [r for r in self._unstated if (r.form, r.operands) not in stated]
        arguments = ", ".join([*(self.names[p] for p in points), *more])
        keyword = "given" if self.items[k].role == "given" else "let"
        return f"{keyword} {self.names[k]} = {function}({arguments})"

    def _fixed_ends(self, k: int) -> list[int]:
        is_fixed, owner = self.explanation.is_fixed, self.layout.owner
        return [
            p for p in self.items[k].ends if self.items[p].is_known or is_fixed[owner == p].all()
        ]

    def _circle(self, k: int, shape: Circle) -> Iterator[str]:
        centres, rim = self._points("same", term("center", item(k))), self._points("on", item(k))
        if centres and rim:
            yield self._defined(k, "circle", [centres[0], rim[0]])
        elif (
            centres
            and self.items[k].is_known
            and sum(k in mentioned(r) for r in self._unstated) == 1
        ):
            yield self._defined(k, "circle", centres, self._number(shape.radius))
        else:
            yield self._declared(k)

    def _turned(self, k: int, line: Straight) -> str:
        """A line's direction, where it is at a stated angle to a given. That states the angle."""
        for relation in (r for r in self._unstated if r.form == "angle"):
            first, second, degrees = relation.operands
            for mine, base, sign in ((second, first, 1), (first, second, -1)):
                if mine == item(k) and isinstance(base, Term) and not base.parts:
                    shape = self.shapes[base.item]
                    if self.items[base.item].is_known and isinstance(shape, Straight):
                        self._unstated.remove(relation)
                        way = shape.direction * cmath.rect(1, -sign * relation.value)
                        back = " + 180" * (dot(way, line.direction) < 0)
                        return f"turn({self.names[base.item]}, {'-' * (sign < 0)}{degrees}{back})"
        return ""

    def _straight(self, k: int, shape: Straight) -> Iterator[str]:
        ends, is_known = self._fixed_ends(k), self.items[k].is_known
        on = sorted(self._points("on", item(k)), key=lambda p: shape.along(self._at(p)))
        is_ray = shape.kind == "ray" and bool(ends)
        if is_ray and on and on[-1] not in ends and shape.along(self._at(on[-1])) > 0:
            ends.append(on[-1])
        if len(ends) == 2:
            yield self._defined(k, shape.kind, ends)
        elif len(on) > 1 and not (is_known and ends):
            yield self._defined(k, "line", [on[0], on[-1]])
        elif is_known and ends:
            yield f"let point {(far := next(self._spare))} at {self._pair(shape.b)}"
            yield self._defined(k, shape.kind, ends, far)
        elif on and not is_known and (direction := self._turned(k, shape)):
            yield self._defined(k, "ray_along" if is_ray else "parallel", ends or on, direction)
        else:
            yield from self._on_its_own(k, shape)

    def _on_its_own(self, k: int, line: Straight) -> Iterator[str]:
        """Only a name in lower case declares a line without its points."""
        name, is_known = self.names[k], self.items[k].is_known
        if is_known and not name.islower():
            ends = next(self._spare), next(self._spare)
            for end, at in zip(ends, (line.a, line.b), strict=True):
                yield f"let point {end} at {self._pair(at)}"
            yield f"given {name} = line({', '.join(ends)})"
            return
        self.names[k] = name if name.islower() else next(self._spare).lower()
        self._sought_lines.add(k)
        yield self._declared(k)

    def _falls_short(self, curve: Term, point: Term) -> bool:
        shape = None if curve.parts or curve.item in self._sought_lines else self.shapes[curve.item]
        if not isinstance(shape, Straight):
            return False
        at = self.layout.outside(
            self.layout.values([point], self.explanation.vector[None]).at[0, 0]
        )
        low, high = shape.extent
        margin = self.layout.diagram.tolerance  # so that an end itself is never missed by rounding
        return not low + margin < shape.along(at) < high - margin

    def _condition(self, relation: Relation) -> str:
        return as_condition(relation, self.names, self._falls_short)

    def _passage(
        self, some: Sequence[int], relations: Sequence[Relation], keyword: str, defining: int = 0
    ) -> Passage:
        self._unstated = list(relations[defining:])
        self.written |= {self.items[k].name: self.shapes[k] for k in some}
        defined = {relation.operands[0] for relation in relations[:defining]}
        points = [k for k in some if isinstance(self.shapes[k], Point) and item(k) not in defined]
        lines = [self._declared(k) for k in points]
        lines += [f"let {self._condition(relation)}" for relation in relations[:defining]]
        for k in some:
            if isinstance(shape := self.shapes[k], Circle):
                lines += self._circle(k, shape)
            elif isinstance(shape, Straight):
                lines += self._straight(k, shape)
        lines += [f"{keyword} {self._condition(relation)}" for relation in self._unstated]
        ends = {(item(p), item(k)) for k in some for p in self.items[k].ends}
        names = [thing.name for thing in self.items]
        return Passage(lines, [in_words(r, names) for r in relations if r.operands not in ends])

    def _used(self, relations: Sequence[Relation], role: str) -> set[int]:
        some = {k for k, thing in enumerate(self.items) if thing.role == role}
        some = some.union(*map(mentioned, relations))
        return some.union(*map(self._fixed_ends, some))

    def givens(self, of_goals: Sequence[Relation]) -> Passage:
        """Without the crossings of givens that no relation speaks of."""
        of_givens = self.explanation.of_givens
        found = [r for r in of_givens if r.salience != Salience.JOINED]
        used = {k for r in (*found, *of_goals) for k in mentioned(r) if k < len(self.items)}
        used = {k for k in used | self._used([], "given") if self.items[k].is_known}
        return self._passage(sorted(used), [r for r in of_givens if mentioned(r) <= used], "assume")

    def _wanted(self, k: int) -> str:
        shape, ends = self.shapes[k], self._fixed_ends(k)
        if kind_of(shape) == "ray" and ends and k in self._sought_lines:
            return f"ray_along({self.names[ends[0]]}, {self.names[k]})"
        return self.names[k]

    def goal(self) -> Passage:
        relations = self.explanation.of_goal
        sought = [k for k in sorted(self._used(relations, "goal")) if not self.items[k].is_known]
        lines, assumed = self._passage(sought, relations, "where", self.explanation.defining)
        wanted = [self._wanted(k) for k in sought if self.items[k].role == "goal"]
        return Passage([*lines, f"goal {', '.join(wanted)}"], assumed)
