"""The formulas by which a construction follows when its points are dragged.

They are the statement and the steps' own rules, traced. The page only evaluates them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from construct_search.geometry.crossings import distance_to_cover
from construct_search.geometry.shapes import Circle, Curve, Point, Shape, Straight, kind_of, mapped
from construct_search.geometry.tracing import Tape
from construct_search.model.construction import Construction
from construct_search.model.expressions import value_of
from construct_search.model.relations import Measure
from construct_search.model.replay import carry_out, curves_of
from construct_search.model.statement import Statement, evaluate
from construct_search.model.steps import Choice, Step
from construct_search.model.vocabulary import Value
from construct_search.render.diagram import Arc, Inscription, Piece, box_of
from construct_search.render.handles import givens_alone, handles_in, host_in
from construct_search.verification.trials import COLLAPSED

Json = object
HIT = 1e-6  # of the figure's scale: far below a pixel, and above the rounding in a thin figure


def place_rows(tape: Tape, at: complex) -> list[int]:
    """The rows of a place's x and y."""
    return [tape.place_of(part) for part in tape.parts_of(at)]


def piece_rows(tape: Tape, piece: Piece) -> list[Json]:
    """A piece as its kind and some places. A circle's second is its radius, along x."""
    match piece:
        case Point(at):
            places = [at]
        case Straight(_, a, b):
            places = [a, b]
        case Circle(center, radius):
            places = [center, radius]
        case Arc(center, middle, end):
            return ["arc", *(place_rows(tape, at) for at in (center, middle, end))]
        case Inscription(at, along):
            return ["words", *(place_rows(tape, place) for place in (at, at + along))]
    return [kind_of(piece), *(place_rows(tape, at) for at in places)]


class Motion(NamedTuple):
    objects: Mapping[str, Shape]  # traced, like the two below
    goal: Sequence[Shape]
    focus: Circle
    for_page: Json = None  # nothing where the figure cannot move


@dataclass
class _Tracer:
    construction: Construction
    tape: Tape
    grips: list[dict[str, Json]] = field(default_factory=list)
    switches: list[int] = field(default_factory=list)
    places: dict[str, complex] = field(default_factory=dict)

    def rows(self, numbers: Iterable[float]) -> list[int]:
        return [place_rows(self.tape, number)[0] for number in numbers]

    def compared(self) -> list[int]:
        """The rows of the comparisons since the last call."""
        rows, self.tape.conditions = self.tape.conditions, []
        return rows

    def measures(self, measures: Sequence[Measure]) -> dict[str, list[int]]:
        return {
            "equalities": self.rows(x for measure in measures for x in measure.equalities),
            "margins": self.compared() + self.rows(x for m in measures for x in m.margins),
        }

    def grip(self, name: str, at: complex, host: Curve | None, step: int) -> complex:
        """A movable place, in coordinates from `a` to `b` that carry it along with its curve."""
        if isinstance(host, Straight):
            a, b = host.a, host.b
        else:
            middle = box_of(self.construction.given.values()).middle
            host_or_plane = host or Circle(middle, self.construction.scale)
            a, b = host_or_plane.center, host_or_plane.center + host_or_plane.radius
        held = self.tape.variable((at - self.tape.now(a)) / self.tape.now(b - a))
        place = a + held * (b - a)
        shown = host.nearest(place) if host else place
        rows = {"held": held, "shown": shown, "a": a, "b": b}
        self.grips.append(
            {"name": name, "step": step, "host": kind_of(host) if host else "plane"}
            | {key: place_rows(self.tape, number) for key, number in rows.items()}
        )
        return place

    def givens(self, statement: Statement) -> dict[str, Value]:
        values: dict[str, Value] = {}
        self.places.update(statement.places)
        for name, _, expression in statement.definitions:
            host = None
            if declared := host_in(expression):
                host = cast(Curve, value_of(declared, values, self.places))
            for handle in handles_in(expression):
                if handle not in statement.pinned:
                    self.places[handle] = self.grip(handle, statement.places[handle], host, -1)
            values[name] = value_of(expression, values, self.places)
        return values

    def step(self, number: int, step: Step, objects: dict[str, Shape]) -> dict[str, Json]:
        """Adds a step's object, and returns what it needs in order to exist."""
        place, flip = 0j, 1.0
        if step.op == "free_point":
            place = self.grip(step.id, step.at, next(iter(curves_of(step, objects)), None), number)
        elif isinstance(step.rule, Choice) and step.rule.firmness == "tentative":
            flip = self.tape.variable(1).real
            self.switches += self.rows([flip])
        made = carry_out(step, objects, self.construction.scale, place, flip)
        objects[step.id] = made.shape
        self.compared()
        cause = "do not meet" if step.op == "intersect" else "are the same point"
        fault = f"{step.id} can't be made: {' and '.join(step.inputs)} {cause}"
        is_hidden = self.construction.implied.intersection([step.id, *step.inputs])
        return {
            "margins": self.rows([made.margin, *(room for _, room in made.clearances)]),
            "fault": "a length can't be carried over" if is_hidden else fault,
        }

    def apart(self, found: Mapping[str, Shape], given: Mapping[str, Shape]) -> Measure:
        """An unknown that coincides with a given, or with another, is no solution."""
        scale, others, gaps = self.construction.scale, [*given.values()], []
        for shape in found.values():
            alike = [other for other in others if kind_of(other) == kind_of(shape)]
            gaps += [distance_to_cover(shape, other, scale) for other in alike]
            others.append(shape)
        return Measure(margins=tuple(gap - COLLAPSED * scale for gap in gaps))

    def focus(self, usual: Circle, handles: Sequence[complex]) -> Circle:
        """The region in view moves and grows with the handles."""
        middle = sum(handles) / len(handles)
        spread = sum(abs(at - middle) for at in handles) + self.construction.scale / 4
        growth = spread / self.tape.now(spread).real
        offset = usual.center - self.tape.now(middle)
        return Circle(middle + growth * offset, growth * usual.radius)


def motion_of(construction: Construction, focus: Circle, tape: Tape) -> Motion:
    """The goal comes back as variables, which the page fills with the alternative it reaches."""
    statement, tracer = construction.statement, _Tracer(construction, tape)
    if not statement or not statement.is_family:
        return Motion(construction.objects, construction.goal, focus)
    values = tracer.givens(known := givens_alone(statement))
    figure = evaluate(known, tracer.places, bound=values)
    givens = tracer.measures(figure.assumptions) | {"rows": len(tape.rows)}
    objects = dict(figure.given)
    steps = [tracer.step(k, step, objects) for k, step in enumerate(construction.steps)]
    found = {name: objects[made] for name, made in construction.found.items()}
    figure = evaluate(statement, tracer.places, bound=values | found)
    kinds = [*map(kind_of, construction.goal)]
    for_page = {
        "givens": givens,
        "steps": steps,
        "conditions": tracer.measures([*figure.conditions, tracer.apart(found, figure.given)]),
        "objects": [piece_rows(tape, shape) for shape in objects.values()],
        "goals": [
            [piece_rows(tape, shape) for shape in goal]
            for goal in figure.goals
            if [*map(kind_of, goal)] == kinds
        ],
        "rows": len(tape.rows),
    }
    goal = [mapped(shape, tape.variable) for shape in construction.goal]
    for_page |= {
        "goal": [piece_rows(tape, shape) for shape in goal],
        "grips": tracer.grips,
        "switches": tracer.switches,
        "hasUnknowns": bool(found),
        "hit": HIT * construction.scale,
    }
    handles = [tracer.places[name] for name in statement.given_handles]
    return Motion(objects, goal, tracer.focus(focus, handles), for_page)
