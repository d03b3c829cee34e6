"""Everything that the pictures of a construction draw, and how each thing looks when.

The step pictures, the sheets and the player all draw from this one list.
"""

import functools
import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from construct_search.geometry.crossings import covers
from construct_search.geometry.shapes import Circle, Point, Shape, Straight, anchors, kind_of
from construct_search.model.construction import Construction
from construct_search.render.diagram import GIVEN, GOAL, Arc, Piece
from construct_search.render.extents import Extent, extents_of, pieces_of, places_in
from construct_search.render.marks import Mark, marks_of
from construct_search.render.measures import Stated, measures_of

GOAL_RING = 0.5  # in ems: a goal point is ringed, so that it stands out without colour
MOST_NAMES = 40  # of steps in a finished figure; any more would hide it
_HALVING = ("midpoint", "perpendicular_bisector")


class Look(NamedTuple):
    colour: str
    width: float  # in pixels, beside names of the usual size
    ink: str  # of its name
    dashed: bool = False


# In the order of painting. The goal differs from the rest in width as well as in colour.
LOOKS = {
    "compass": Look("#eb9a66", 0.9, "", dashed=True),
    "unreached": Look("#6f8bea", 1.8, "", dashed=True),
    "helper": Look("#7d848b", 1.0, "#555b61"),
    "answer": Look("#7d848b", 1.0, GOAL),
    "given": Look(GIVEN, 1.7, GIVEN),
    "mark": Look("#30343a", 1.1, ""),
    "new": Look("#d9480f", 1.8, "#b93a06"),
    "goal": Look(GOAL, 3.6, GOAL),
}


class Element(NamedTuple):
    """Some pieces, with a key of LOOKS, or none, for before, during and after one step."""

    pieces: tuple[Piece, ...]
    step: int  # -1 for what is there from the start
    looks: tuple[str, str, str]
    name: str = ""
    is_always_named: bool = False  # and not only where the words mention it


@dataclass(frozen=True)
class Draft:
    """What is decided once of a construction's drawing, whatever the figure and its size."""

    construction: Construction

    @functools.cached_property
    def notable(self) -> frozenset[str]:
        """The objects that matter beyond the step that made them."""
        parts, steps = self.construction.parts, self.construction.steps
        names = {*self.construction.given, *self.construction.reaching}
        for part in parts:
            names |= {*part.inputs, part.result}
        is_plain = not parts and len(steps) <= MOST_NAMES
        return (
            frozenset(self.construction.objects if is_plain else names) - self.construction.implied
        )

    def sides_among(self, names: Collection[str]) -> frozenset[str]:
        """The names that two points among `names` spell out already, as A and B do AB."""
        corners = places_in(self.construction.objects).keys() & names
        return frozenset(a + b for a in corners for b in corners)

    @functools.cached_property
    def sides(self) -> frozenset[str]:
        """Those of the givens, which are never shown."""
        return self.sides_among(self.construction.given)

    @functools.cached_property
    def extents(self) -> dict[str, Extent]:
        return extents_of(self.construction, self.notable)

    @functools.cached_property
    def steps(self) -> list[int]:
        """The step that makes each object, and then each of the goal's."""
        names, first = list(self.construction.objects), len(self.construction.given)
        reaching = [names.index(name) for name in self.construction.reaching]
        reaching = [len(names) - 1 if k < first else k for k in reaching]  # a given side is last
        return [max(k - first, -1) for k in (*range(len(names)), *reaching)]

    @functools.cached_property
    def marks(self) -> list[Mark | Stated]:
        construction = self.construction
        index = {name: k for k, name in enumerate(construction.objects)}
        shapes = _as_drawn(
            construction.objects, self._pieces(construction.objects, 0), construction.goal
        )
        stated = [*range(len(construction.given)), *range(len(index), len(shapes))]
        results = [index[part.result] for part in construction.parts if part.tool != "line"]
        halved = [part.inputs for part in construction.parts if part.tool in _HALVING]
        pairs = [*halved, *itertools.combinations(places_in(construction.given), 2)]
        spans = [
            *((k,) for k in stated if kind_of(shapes[k]) == "segment"),
            *((index[a], index[b]) for a, b in pairs if shapes[index[a]] != shapes[index[b]]),
        ]
        marks = marks_of(shapes, {*stated, *results}, spans, construction.scale)
        if not construction.statement:
            return [*marks]
        points = [index[name] for name in places_in(construction.shown)]
        anchoring = {k: shapes[k] for k in (*points, *stated)}
        return [*marks, *measures_of(construction.statement, construction.goal, anchoring)]

    @functools.cached_property
    def corners(self) -> list[bool]:
        """Which of the goal's objects are only the ends of its segments, and need no ring."""
        goal, scale = self.construction.goal, self.construction.scale
        ends = [Point(at) for shape in goal if kind_of(shape) == "segment" for at in anchors(shape)]
        return [any(covers(end, shape, scale) for end in ends) for shape in goal]

    @functools.cached_property
    def bare_elements(self) -> list[Element]:
        """The construction's own figure, less all whose size depends on the picture's."""
        return self.elements(self.construction.objects, self.construction.goal, 0)

    def _pieces(self, objects: Mapping[str, Shape], em: float) -> dict[str, tuple[Piece, ...]]:
        places = places_in(objects)
        return {
            name: pieces_of(shape, self.extents.get(name, Extent()), places, em)
            for name, shape in objects.items()
        }

    def _object(self, name: str, step: int, pieces: tuple[Piece, ...]) -> Element:
        is_point, is_notable = isinstance(pieces[0], Point), name in self.notable
        if step < 0:
            is_named = name not in self.sides
            return Element(pieces, step, ("", "", "given"), name if is_named else "", is_named)
        if name in self.construction.reaching:
            return Element(pieces, step, ("", "new", "answer"), name, is_point)
        after = "" if is_point and not is_notable else "helper"
        return Element(pieces, step, ("", "new", after), name, is_point and is_notable)

    def elements(
        self, objects: Mapping[str, Shape], goal: Sequence[Shape], em: float
    ) -> list[Element]:
        """The drawing of one figure, in which a name is `em` high."""
        pieces, elements = self._pieces(objects, em), []
        for step, (name, shape) in zip(self.steps, objects.items(), strict=False):
            if name in self.construction.implied:
                continue
            elements += [
                self._object(name, step, pieces[name]),
                *_compass(shape, pieces[name], step),
            ]
        for step, shape, is_corner in zip(
            self.steps[len(objects) :], goal, self.corners, strict=True
        ):
            if is_corner:
                continue
            drawn = Circle(shape.at, GOAL_RING * em) if isinstance(shape, Point) else shape
            elements.append(Element((drawn,), step, ("unreached", "goal", "goal")))
        shapes = _as_drawn(objects, pieces, goal)
        for mark in self.marks:
            step = max(self.steps[k] for k in mark.objects)
            elements.append(Element(mark.pieces(shapes, em), step, ("", "mark", "mark")))
        return elements


def _as_drawn(
    objects: Mapping[str, Shape], pieces: Mapping[str, tuple[Piece, ...]], goal: Sequence[Shape]
) -> list[Shape]:
    """The objects, with each line cut to its extent, and then the goal."""
    stretches = {name: some[0] for name, some in pieces.items() if isinstance(some[0], Straight)}
    return [*{**objects, **stretches}.values(), *goal]


def _compass(shape: Shape, pieces: Sequence[Piece], step: int) -> Iterator[Element]:
    """While some arcs are new, their whole circle and its radius show how the compass was set."""
    if isinstance(arc := pieces[0], Arc):
        radius = Straight("segment", arc.center, arc.middle)
        yield Element((shape, radius), step, ("", "compass", ""))
